"""The wrong answers that several students share."""

from collections.abc import Collection

import numpy as np

from rtefw.grading.sheet import Sheet
from rtefw.grading.wording import Shapes, wordings

_MOST_LISTED = 5
# Looser than the groups that are marked as one: the same mistake comes in many wordings.
_LEAST_CLOSENESS = 0.5
# Every pair is compared, so only this many of the commonest texts are.
_MOST_COMPARED = 1000


class Mistakes:
    def __init__(self, sheet: Sheet) -> None:
        self._texts = sorted(filter(None, sheet.texts), key=lambda it: -sheet.counts[it])[:_MOST_COMPARED]
        self._students = np.array([sheet.counts[text] for text in self._texts], int)
        shapes = Shapes.of(wordings(self._texts, sheet.question, sheet.analyzer))
        self._are_close = shapes.closeness(shapes) >= _LEAST_CLOSENESS

    def among(self, wrong: Collection[str]) -> list[list[str]]:
        """The sets of like texts that most students gave, each led by the text that the others are like."""
        left = np.array([text in wrong for text in self._texts], bool)
        found: list[list[str]] = []
        while left.any() and len(found) < _MOST_LISTED:
            reach = left * (self._are_close @ (left * self._students))
            if reach.max() < 2:
                break
            leader = int(reach.argmax())
            members = np.flatnonzero(left & self._are_close[leader])
            found.append([self._texts[it] for it in sorted(members, key=lambda it: it != leader)])
            left[members] = False
        return found
