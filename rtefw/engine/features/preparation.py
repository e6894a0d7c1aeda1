"""How pairs become rows of T and H, and how the rows' values become one value for each pair."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from rtefw.plugin import Analysis, Analyzer, Floats, Integers, Pair
from rtefw.plugin.cleaning import clean

TextRule = Literal["answer", "question+answer"]
ReferenceRule = Literal["max", "mean", "min", "closest", "first"]


@dataclass(frozen=True)
class Preparation:
    analyzer: Analyzer
    parser: Analyzer | None
    text: TextRule
    references: ReferenceRule

    @property
    def analyzers(self) -> list[Analyzer]:
        return [self.analyzer, self.parser] if self.parser else [self.analyzer]

    @property
    def drops_references(self) -> bool:
        return self.references in ("closest", "first")

    def choose_references(self, pairs: Sequence[Pair], analyze: Analysis) -> Sequence[Pair]:
        """The pairs, with only the references that the rule will use."""
        if self.references == "first":
            return [replace(pair, references=pair.references[:1]) for pair in pairs]
        if self.references != "closest":
            return pairs
        texts = list({text for pair in pairs for text in (pair.text, *pair.references)})
        documents = analyze([clean(text) for text in texts])
        words = {text: set(document.words) for text, document in zip(texts, documents, strict=True)}

        def closest(pair: Pair) -> str:
            return max(pair.references, key=lambda reference: _jaccard(words[pair.text], words[reference]))

        return [replace(pair, references=(closest(pair),)) for pair in pairs]

    def combine(self, values: Floats, starts: Integers) -> Floats:
        """From shape (n_references, n_columns) to (n_pairs, n_columns), ignoring NaN.

        `starts` holds the row of each pair's first reference.
        """
        if self.references != "mean":
            return (np.fmin if self.references == "min" else np.fmax).reduceat(values, starts)
        known = np.add.reduceat(1 - np.isnan(values), starts)
        with np.errstate(invalid="ignore"):
            return np.add.reduceat(np.nan_to_num(values), starts) / known


def _jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
