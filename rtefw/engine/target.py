"""What a model predicts: one of the label sets of entailment, any other labels, or a number."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rtefw.errors import RtefwError, suggest
from rtefw.plugin import Pair, parse_number

Task = Literal["entailment", "classification", "score", "similarity", "words"]

LABELS = {
    2: ("correct", "incorrect"),
    3: ("correct", "contradictory", "incorrect"),
    5: ("correct", "partially_correct_incomplete", "contradictory", "irrelevant", "non_domain"),
}
_SHORT_NAMES = {
    "partial": "partially_correct_incomplete",
    "partially_correct": "partially_correct_incomplete",
    "off_topic": "non_domain",
}


@dataclass(frozen=True)
class Target:
    task: Task
    ways: int | None = None

    @property
    def has_labels(self) -> bool:
        return self.task in ("entailment", "classification")

    @property
    def metrics(self) -> tuple[str, ...]:
        """The names of its metrics, the main one first."""
        if self.has_labels:
            return ("accuracy", "macro_f1", "weighted_f1")
        # A similarity is not on the scale of the ratings, so only correlations mean anything.
        return ("pearson", "spearman", "rmse", "kappa") if self.task == "score" else ("pearson", "spearman")

    def read(self, written: str | float | None, place: str) -> str | float:
        """A gold value as a file has it, in standard form and still as fine as it was given."""
        text = "" if written is None else str(written).strip()
        if not text:
            missing = "label" if self.has_labels else "score"
            raise RtefwError(f"{place}: the {missing} is missing. Fill it in, or remove the pair.")
        if not self.has_labels:
            return parse_number(text, place)
        if self.ways is None:
            return " ".join(text.lower().split())
        label = re.sub(r"[\s-]+", "_", text.lower())
        label = _SHORT_NAMES.get(label, label)
        if label == "incorrect" and self.ways == 5:
            raise RtefwError(f"{place}: 'incorrect' is too coarse for the 5-way task. Set `ways: [2, 3]`.")
        if label not in (known := (*LABELS[5], "incorrect")):
            own = "For other labels set `task: classification`, and for numbers `task: score`."
            raise RtefwError(f"{place}: unknown label '{text}'. {suggest(label, known)} {own}")
        return label

    def coarsen(self, gold: str | float | None) -> str | float | None:
        """A standard gold value as this target has it."""
        return gold if self.ways is None or gold in LABELS[self.ways] else "incorrect"

    def gold_of(self, pairs: Iterable[Pair]) -> NDArray[Any]:
        return np.array([self.coarsen(pair.gold) for pair in pairs])

    def tag(self, name: str) -> str:
        """A name for a file or folder that is particular to this target."""
        return f"{name}-{self.ways}way" if self.ways else name

    def order(self, labels: set[str]) -> list[str]:
        """From correct to irrelevant for entailment, and otherwise alphabetically."""
        return sorted(labels, key=LABELS[self.ways].index if self.ways else None)
