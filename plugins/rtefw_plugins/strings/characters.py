"""Features on the characters of T and H: the analyzer's words, with a space between each two."""

from collections import defaultdict
from itertools import islice

import numpy as np

from rtefw.plugin import Batch, Document, Floats, PairMetric
from rtefw_plugins.strings.counts import StringFeature, reciprocal

# Windows are cut about this many characters at a time, so that long texts need little memory.
_CHARACTERS_AT_ONCE = 2**22
# A window costs the square of its width, so wide ones are spaced out.
_WIDTH_UNIT = 500
# Below this length, `str`'s own search beats doubling, although its time is quadratic.
_DOUBLING_FROM = 1_500


class LongestCommonSubstring(PairMetric):
    """Longest run of characters in both texts, as a share of the shorter text.

    The run is contiguous: a substring, not a subsequence.
    """

    name = "longest-common-substring"
    groups = ("strings",)

    def compare(self, t: Document, h: Document) -> float:
        shorter, longer = (t.text, h.text) if len(t.text) < len(h.text) else (h.text, t.text)
        # difflib takes 8 times as long on short answers, and quadratic time on long ones.
        longest_run = _run_by_search if len(shorter) < _DOUBLING_FROM else _run_by_doubling
        return longest_run(shorter, longer) / len(shorter) if shorter else 0.0


class _ByRapidfuzz(StringFeature):
    requires = ("rapidfuzz",)


class Levenshtein(_ByRapidfuzz):
    """Reciprocal of the edit distance in characters.

    1 / distance, and 2 at distance zero.
    """

    name = "levenshtein"

    def extract(self, batch: Batch) -> Floats:
        from rapidfuzz import distance, process

        return reciprocal(process.cpdist(*batch.shared(_texts), scorer=distance.Levenshtein.distance))


class JaroWinkler(_ByRapidfuzz):
    """Jaro-Winkler similarity of the two texts.

    It is 0 where either text is empty.
    """

    name = "jaro-winkler"

    def extract(self, batch: Batch) -> Floats:
        from rapidfuzz import distance, process

        t, h = batch.shared(_texts)
        similarity = process.cpdist(t, h, scorer=distance.JaroWinkler.similarity, dtype=np.float64)
        # rapidfuzz counts two empty texts as identical.
        return np.where([bool(text) for text in h], similarity, 0.0)


def _texts(batch: Batch) -> list[list[str]]:
    return [[document.text for document in side] for side in batch.documents]


class MinSubstring(_ByRapidfuzz):
    """Lowest Jaro-Winkler similarity between H and a window of T as long as H.

    A window starts at every character or, where H has 500n characters, at every n²-th, which keeps the time
    linear. A T shorter than H is its own only window.
    """

    name = "min-substring"

    def extract(self, batch: Batch) -> Floats:
        return batch.shared(_extremes)[:, 0]


class MaxSubstring(_ByRapidfuzz):
    """Highest Jaro-Winkler similarity between H and a window of T as long as H.

    A window starts at every character or, where H has 500n characters, at every n²-th, which keeps the time
    linear. A T shorter than H is its own only window.
    """

    name = "max-substring"

    def extract(self, batch: Batch) -> Floats:
        return batch.shared(_extremes)[:, 1]


def _extremes(batch: Batch) -> Floats:
    """(n_rows, 2): the lowest and highest similarity of a window, or zeros where H is empty."""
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
    """(n_texts, 2): the lowest and highest similarity between `h` and a window of each text."""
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


def _run_by_search(shorter: str, longer: str) -> int:
    """Only a run longer than the best so far matters, so a window of that length slides along `shorter`."""
    best, end, last = 0, 1, len(shorter)
    while end <= last:
        half = best // 2
        if shorter[end - half - 1 : end] not in longer:
            # No window that holds this one's second half can match either.
            end += best - half + 1
            continue
        if shorter[end - best - 1 : end] in longer:
            best += 1
        end += 1
    return best


def _run_by_doubling(shorter: str, longer: str) -> int:
    """In n log² n time, by numbering the distinct substrings of one length (Karp, Miller and Rosenberg)."""
    if set(shorter).isdisjoint(longer):
        return 0
    # No common substring can span the separator, -1.
    numbers = np.unique([*map(ord, shorter), -1, *map(ord, longer)], return_inverse=True)[1]
    best = step = 1
    while step:
        # Two substrings of length `best`, `step` apart, identify one of length `best + step`.
        extended = np.unique(numbers[:-step] * len(numbers) + numbers[step:], return_inverse=True)[1]
        if np.isin(extended[: len(shorter)], extended[len(shorter) + 1 :]).any():
            numbers, best, step = extended, best + step, 2 * step
        else:
            step //= 2
    return best
