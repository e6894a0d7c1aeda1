"""Features on the characters of T and H: the analyzer's words, with a space between each two."""

import numpy as np

from rtefw.plugin import Batch, Document, Extractor, Floats, PairMetric
from rtefw_plugins.strings.arithmetic import reciprocal
from rtefw_plugins.strings.common_run import longest_common_run


class LongestCommonSubstring(PairMetric):
    """Longest run of characters in both texts, as a share of the shorter text.

    The run is contiguous: a substring, not a subsequence.
    """

    name = "longest-common-substring"
    groups = ("strings",)

    def compare(self, t: Document, h: Document) -> float:
        shorter, longer = (t.text, h.text) if len(t.text) < len(h.text) else (h.text, t.text)
        return longest_common_run(shorter, longer) / len(shorter) if shorter else 0.0


class Levenshtein(Extractor):
    """Reciprocal of the edit distance in characters.

    1 / distance, and 2 at distance zero.
    """

    name = "levenshtein"
    groups = ("strings",)
    requires = ("rapidfuzz",)

    def extract(self, batch: Batch) -> Floats:
        from rapidfuzz import distance, process

        return reciprocal(process.cpdist(*batch.shared(_texts), scorer=distance.Levenshtein.distance))


class JaroWinkler(Extractor):
    """Jaro-Winkler similarity of the two texts.

    It is 0 where either text is empty.
    """

    name = "jaro-winkler"
    groups = ("strings",)
    requires = ("rapidfuzz",)

    def extract(self, batch: Batch) -> Floats:
        from rapidfuzz import distance, process

        t, h = batch.shared(_texts)
        similarity = process.cpdist(t, h, scorer=distance.JaroWinkler.similarity, dtype=np.float64)
        # rapidfuzz counts two empty texts as identical.
        return np.where([bool(text) for text in h], similarity, 0.0)


def _texts(batch: Batch) -> list[list[str]]:
    return [[document.text for document in side] for side in batch.documents]
