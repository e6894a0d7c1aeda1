"""The XML of the PASCAL Recognising Textual Entailment challenges."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rtefw.plugin import TRAIN, Member, Pair, Reader, RtefwError, option, suggest
from rtefw_plugins.readers.elements import Node, parse, xml_files

_TWO_WAY = {
    "TRUE": "entailment",
    "YES": "entailment",
    "ENTAILMENT": "entailment",
    "FALSE": "no-entailment",
    "NO": "no-entailment",
    "NO ENTAILMENT": "no-entailment",
    "NONENTAILMENT": "no-entailment",
}
_THREE_WAY = _TWO_WAY | {"NO": "contradiction", "CONTRADICTION": "contradiction", "UNKNOWN": "unknown"}
_CHALLENGE = re.compile(r"rte[-_ ]?(\d)", re.IGNORECASE)
_TEST = re.compile(r"(?<![a-z])test", re.IGNORECASE)


class PascalXml(Reader):
    """Text and hypothesis pairs in the XML of the PASCAL RTE challenges: a file, a folder or a zip.

    A file with `test` in its name, or in a folder named `test`, is the split `test`; any other is `train`.
    The labels are `entailment` and `no-entailment`. In a file that uses UNKNOWN or CONTRADICTION they are
    `entailment`, `contradiction` (also written NO) and `unknown`. Where several challenges are read,
    each id starts with its challenge, as in `rte2-17`.
    """

    name = "pascal-xml"

    challenge: int | None = option(None, "The challenge to read, such as 1, 2 or 3; by default, all.")

    def read(self, path: Path) -> Iterable[Pair]:
        # A dict keyed by a file's pairs drops a second copy of the file, as in a zip beside its folder.
        challenges: dict[str, dict[tuple[Pair, ...], None]] = {}
        for file in xml_files(path):
            corpus = parse(file, "entailment-corpus")
            challenges.setdefault(_challenge(corpus, file), {})[_pairs(corpus, _split(file))] = None
        if self.challenge is not None:
            if (chosen := str(self.challenge)) not in challenges:
                present = ", ".join(sorted(filter(None, challenges))) or "none that is numbered"
                raise RtefwError(
                    f"{path}: challenge {chosen} is not here. Change `challenge`: it has {present}."
                )
            challenges = {chosen: challenges[chosen]}
        return [
            replace(pair, id=f"rte{number}-{pair.id}") if pair.id and len(challenges) > 1 else pair
            for number, files in challenges.items()
            for pairs in files
            for pair in pairs
        ]


def _challenge(corpus: Node, file: Member) -> str:
    named = _CHALLENGE.search(file.path.name) or _CHALLENGE.search(file.path.parent.name)
    return corpus.attribute("challenge") or (named[1] if named else "")


def _split(file: Member) -> str:
    return "test" if _TEST.search(file.path.stem) or file.path.parent.name.lower() == "test" else TRAIN


def _pairs(corpus: Node, split: str) -> tuple[Pair, ...]:
    nodes = corpus.every("pair")
    written = [(node.attribute("entailment") or node.attribute("value")).upper() for node in nodes]
    labels = _THREE_WAY if {"UNKNOWN", "CONTRADICTION"}.intersection(written) else _TWO_WAY
    pairs = []
    for node, label in zip(nodes, written, strict=True):
        if label and label not in labels:
            raise RtefwError(f"{node.place}: there is no label '{label}'. {suggest(label, _THREE_WAY)}")
        if not (hypothesis := node.only("h").content):
            raise RtefwError(f"{node.place}: <h> is blank. Fill it in, or remove the pair.")
        pairs.append(
            Pair(
                text=node.only("t").content,
                references=(hypothesis,),
                id=node.attribute("id"),
                gold=labels.get(label),
                split=split,
                place=node.place,
            )
        )
    return tuple(pairs)
