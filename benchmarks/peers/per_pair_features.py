"""The first step of the peer's experiment: RTE-8's XML to SKLL's feature files, a pair at a time.

    python -m peers.per_pair_features XML_FOLDER WAYS OUT_FOLDER

It borrows rtefw's tokenizer, so that both sides learn from the same values. Like careful code, it analyses
each distinct text once, and gives spaCy all of them together.
"""

import csv
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import spacy

from peers.plain_strings import string_features
from rtefw_plugins.analyzers.english import English

KEPT_LABELS = {2: {"correct"}, 3: {"correct", "contradictory"}}

Arcs = set[tuple[str, str, str]]


class Example(NamedTuple):
    id: str
    split: str
    label: str
    question: str
    answer: str
    reference: str


@cache
def words(text: str) -> list[str]:
    [document] = English(drop_stop_words=True).analyze([text])
    return list(document.words)


def closest(answer: str, references: list[str]) -> str:
    own = set(words(answer))
    return max(references, key=lambda it: len(own & set(words(it))) / max(len(own | set(words(it))), 1))


def read_examples(folder: Path, ways: int) -> Iterator[Example]:
    def text_of(element: ElementTree.Element) -> str:
        return " ".join((element.text or "").split())

    for file in sorted(folder.glob("*/*.xml")):
        root = ElementTree.parse(file).getroot()
        question = text_of(root.find("questionText"))
        references = list(map(text_of, root.iter("referenceAnswer")))
        for element in root.iter("studentAnswer"):
            label, answer = element.get("accuracy"), text_of(element)
            label = label if ways == 5 or label in KEPT_LABELS[ways] else "incorrect"
            yield Example(
                element.get("id"), file.parent.name, label, question, answer, closest(answer, references)
            )


def parse(texts: list[str]) -> dict[str, Arcs]:
    def is_word(token: spacy.tokens.Token) -> bool:
        return not all(unicodedata.category(character)[0] == "P" for character in token.text)

    documents = spacy.load("en_core_web_sm", exclude=["ner"]).pipe(texts)
    return {
        text: {
            (it.head.lemma_.lower(), it.lemma_.lower(), it.dep_)
            for it in document
            if it.dep_ not in ("ROOT", "punct") and is_word(it) and is_word(it.head)
        }
        for text, document in zip(texts, documents, strict=True)
    }


def features(example: Example, arcs: dict[str, Arcs]) -> dict[str, float]:
    t, h = arcs[example.question] | arcs[example.answer], arcs[example.reference]
    bare_t, bare_h = ({arc[:2] for arc in side} for side in (t, h))
    return string_features(words(example.question) + words(example.answer), words(example.reference)) | {
        "subtree-overlap": len(bare_t & bare_h) / len(bare_h) if h else 0,
        "labelled-subtree-overlap": len(t & h) / len(h) if h else 0,
    }


def main(folder: Path, ways: int, out: Path) -> None:
    examples = list(read_examples(folder, ways))
    arcs = parse(sorted({text for it in examples for text in (it.question, it.answer, it.reference)}))
    rows = [features(example, arcs) for example in examples]
    values = np.array([list(row.values()) for row in rows])
    is_train = np.array([it.split == "train" for it in examples])
    # To [-1, 1], as LIBSVM's guide advises. SKLL has no such scaling.
    low, span = values[is_train].min(axis=0), np.ptp(values[is_train], axis=0)
    values = np.divide(2 * (values - low) - span, span, out=np.zeros_like(values), where=span > 0)
    for name, chosen in (("train", is_train), ("test", ~is_train)):
        with (out / f"{name}.csv").open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "y", *rows[0]])
            writer.writerows(
                [examples[row].id, examples[row].label, *values[row].tolist()]
                for row in np.flatnonzero(chosen)
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
