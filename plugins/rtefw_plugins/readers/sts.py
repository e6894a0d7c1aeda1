"""The text files of the Semantic Textual Similarity tasks."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from rtefw.plugin import Member, Pair, Reader, RtefwError, decode_lines, members, parse_number

_INPUT = re.compile(r"STS\.input\.(?:surprise\.)?(.+)\.txt", re.IGNORECASE)


class Sts(Reader):
    """Scored sentence pairs in `STS.input.X.txt` and `STS.gs.X.txt`: a folder, a zip or one input file.

    Each X is a split, less any `surprise.` before it. An input line is two sentences with a tab between,
    and the same line of the other file is their score. A pair has no gold if that line is blank,
    or if there is no such file.
    """

    name = "sts"

    def read(self, path: Path) -> Iterable[Pair]:
        files = list(members(path))
        neighbours = map(Member, path.parent.iterdir()) if files == [Member(path)] else files
        by_name = {(file.path.parent, file.path.name.lower()): file for file in neighbours}
        splits: dict[str, list[Pair]] = {}
        for file in files:
            if not (named := _INPUT.fullmatch(file.path.name)):
                continue
            scores = by_name.get((file.path.parent, file.path.name.lower().replace(".input.", ".gs.", 1)))
            pairs = _pairs(file, scores, split=named[1])
            if (first := splits.setdefault(named[1], pairs)) != pairs:
                raise RtefwError(
                    f"{file}: another set named {named[1]} starts at {first[0].place}. Give only one."
                )
        if not splits:
            raise RtefwError(f"{path}: there is no STS.input.*.txt here. Give the folder or zip with them.")
        return list(chain.from_iterable(splits.values()))


def _pairs(inputs: Member, scores: Member | None, split: str) -> list[Pair]:
    lines = {number: line for number, line in _numbered_lines(inputs).items() if line}
    if not lines:
        raise RtefwError(f"{inputs}: the file is empty. It needs a pair of sentences on each line.")
    golds = _golds(scores, list(lines)) if scores else [None] * len(lines)
    pairs = []
    for (number, line), gold in zip(lines.items(), golds, strict=True):
        place = f"{inputs}, line {number}"
        sentences = [sentence.strip() for sentence in line.split("\t")]
        if len(sentences) != 2:
            raise RtefwError(f"{place}: this is not two sentences with one tab between them. Mend the line.")
        pairs.append(Pair(text=sentences[0], references=(sentences[1],), gold=gold, split=split, place=place))
    return pairs


def _golds(scores: Member, pair_lines: list[int]) -> list[float | None]:
    """A score for each pair: in order if there are as many, or else the one on the pair's own line."""
    lines = _numbered_lines(scores)
    golds = {number: parse_number(line, f"{scores}, line {number}") for number, line in lines.items() if line}
    if len(golds) == len(pair_lines):
        return list(golds.values())
    if pair_lines[-1] != len(lines) or not golds.keys() <= set(pair_lines):
        raise RtefwError(
            f"{scores}: there are {len(golds)} scores for {len(pair_lines)} pairs. "
            "Give each pair a line, blank if it has no score."
        )
    return [golds.get(number) for number in pair_lines]


def _numbered_lines(file: Member) -> dict[int, str]:
    lines = decode_lines(file.read_bytes(), file)
    return {number: line.strip() for number, line in enumerate(lines if lines[-1] else lines[:-1], 1)}
