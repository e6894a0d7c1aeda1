"""Features that slide H along T."""

from collections import defaultdict
from itertools import islice

import numpy as np

from rtefw.plugin import Batch, Extractor, Floats

# Windows are cut about this many characters at a time, so that long texts need little memory.
_CHARACTERS_AT_ONCE = 2**22
# A window costs the square of its width, so wide ones are spaced out.
_WIDTH_UNIT = 500


class MinSubstring(Extractor):
    """Lowest Jaro-Winkler similarity between H and a window of T as long as H.

    A window starts at every character or, where H has 500n characters, at every n²-th, which keeps the time
    linear. A T shorter than H is its own only window.
    """

    name = "min-substring"
    groups = ("strings",)
    requires = ("rapidfuzz",)

    def extract(self, batch: Batch) -> Floats:
        return batch.shared(_extremes)[:, 0]


class MaxSubstring(Extractor):
    """Highest Jaro-Winkler similarity between H and a window of T as long as H.

    A window starts at every character or, where H has 500n characters, at every n²-th, which keeps the time
    linear. A T shorter than H is its own only window.
    """

    name = "max-substring"
    groups = ("strings",)
    requires = ("rapidfuzz",)

    def extract(self, batch: Batch) -> Floats:
        return batch.shared(_extremes)[:, 1]


def _extremes(batch: Batch) -> Floats:
    """The lowest and highest similarity for each row, or 0 and 0 where H is empty."""
    rows_by_question = defaultdict(list)
    texts, hypotheses = batch.documents
    for row, (question, hypothesis) in enumerate(zip(batch.questions, hypotheses, strict=True)):
        if hypothesis.text:
            rows_by_question[question, hypothesis.text].append(row)
    extremes = np.zeros((len(batch), 2))
    for (_, h), rows in rows_by_question.items():
        extremes[rows] = _slide(h, [texts[row].text for row in rows])
    return extremes


def _slide(h: str, texts: list[str]) -> Floats:
    from rapidfuzz import distance, process

    width = len(h)
    step = max(width // _WIDTH_UNIT, 1) ** 2
    # The windows that lie within the question are the same for all its answers, and are scored once.
    shared = max(distance.Prefix.similarity(min(texts), max(texts)) - width, 0) // step
    spans = [
        range(0, shared * step, step),
        *(range(shared * step, max(len(text) - width, 0) + 1, step) for text in texts),
    ]
    windows = (t[at : at + width] for t, span in zip([texts[0], *texts], spans, strict=True) for at in span)
    blocks = []
    while block := list(islice(windows, _CHARACTERS_AT_ONCE // width + 1)):
        blocks.append(process.cdist([h], block, scorer=distance.JaroWinkler.similarity, dtype=np.float64)[0])
    scores = np.concatenate(blocks)
    starts = np.cumsum([len(span) for span in spans[:-1]])
    lowest = np.minimum.reduceat(scores, starts).clip(max=scores[:shared].min(initial=1))
    highest = np.maximum.reduceat(scores, starts).clip(min=scores[:shared].max(initial=0))
    return np.column_stack([lowest, highest])
