"""The wrong answers that several students share."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rtefw.grading.sheet import Sheet
from rtefw.grading.wording import NgramVectors, wordings
from rtefw.plugin import Integers

_MOST_LISTED = 5
# Looser than the groups that are marked as one: the same mistake comes in many wordings.
_LEAST_CLOSENESS = 0.5
# Every pair is compared, so only this many of the commonest texts are.
_MOST_COMPARED = 1000
_FIGURES_AND_SIGNS = re.compile(r"\d+|[-+*/^<>=]")


@dataclass(frozen=True)
class Mistakes:
    texts: list[str]
    students: Integers
    """Shape (texts,): how many gave each."""
    are_close: NDArray[np.bool_]
    """Shape (texts, texts)."""

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        texts = sorted(filter(None, sheet.texts), key=lambda text: -sheet.counts[text])[:_MOST_COMPARED]
        students = np.array([sheet.counts[text] for text in texts], int)
        ngrams = NgramVectors.of(wordings(texts, sheet.question, sheet.analyzer))
        are_close = ngrams.closeness(ngrams) >= _LEAST_CLOSENESS
        if not sheet.rubric.is_plain:
            # `32 km/h` is worded like `60 km/h`, but is another mistake.
            figures = np.array([hash(tuple(_FIGURES_AND_SIGNS.findall(text))) for text in texts], np.int64)
            are_close &= np.equal.outer(figures, figures)
        return cls(texts, students, are_close)

    def among(self, wrong: Collection[str]) -> list[list[str]]:
        """Clusters of wrong texts, chosen greedily by their number of students. Each has its centre first."""
        left = np.array([text in wrong for text in self.texts], bool)
        found: list[list[str]] = []
        while left.any() and len(found) < _MOST_LISTED:
            reach = left * (self.are_close @ (left * self.students))
            if reach.max() < 2:
                break
            centre = int(reach.argmax())
            members = np.flatnonzero(left & self.are_close[centre])
            found.append([self.texts[row] for row in sorted(members, key=lambda row: row != centre)])
            left[members] = False
        return found
