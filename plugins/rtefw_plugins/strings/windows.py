"""Features that slide H along T."""

from collections import defaultdict

import numpy as np

from rtefw.plugin import Batch, Extractor, Floats

# Windows are cut about this many characters at a time, so that long texts need little memory.
_CHARACTERS_AT_ONCE = 2**22


class MinSubstring(Extractor):
    """Lowest Jaro-Winkler similarity between H and a window of T as long as H.

    A window starts at every character. A T shorter than H is its own only window.
    """

    name = "min-substring"
    groups = ("strings",)
    requires = ("rapidfuzz",)

    def extract(self, batch: Batch) -> Floats:
        return batch.shared(_extremes)[:, 0]


class MaxSubstring(Extractor):
    """Highest Jaro-Winkler similarity between H and a window of T as long as H.

    A window starts at every character. A T shorter than H is its own only window.
    """

    name = "max-substring"
    groups = ("strings",)
    requires = ("rapidfuzz",)

    def extract(self, batch: Batch) -> Floats:
        return batch.shared(_extremes)[:, 1]


def _extremes(batch: Batch) -> Floats:
    """The lowest and highest similarity for each row, or 0 and 0 where H is empty."""
    from rapidfuzz.distance import Prefix

    rows_by_question: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, (question, text, hypothesis) in enumerate(zip(batch.questions, *batch.documents, strict=True)):
        if hypothesis.text:
            rows_by_question[question, hypothesis.text][text.text].append(row)
    extremes = np.zeros((len(batch), 2))
    for (_, h), rows_by_text in rows_by_question.items():
        # The windows that lie within the question are the same for all its answers.
        first, last = min(rows_by_text), max(rows_by_text)
        shared = max(Prefix.similarity(first, last) - len(h) + 1, 0)
        in_opening = _slide(h, first, 0, shared)
        for t, rows in rows_by_text.items():
            found = in_opening + _slide(h, t, shared, max(len(t) - len(h) + 1, 1))
            extremes[rows] = min(found), max(found)
    return extremes


def _slide(h: str, t: str, first: int, stop: int) -> list[float]:
    """Similarities that include the lowest and highest of the windows starting in `range(first, stop)`."""
    from rapidfuzz import distance, process

    width = len(h)
    step = max(_CHARACTERS_AT_ONCE // width, 1)
    found = []
    for block in range(first, stop, step):
        windows = [t[start : start + width] for start in range(block, min(block + step, stop))]
        scores = process.cdist([h], windows, scorer=distance.JaroWinkler.similarity, dtype=np.float64)
        found += [scores.min(), scores.max()]
    return found
