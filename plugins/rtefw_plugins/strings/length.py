"""Features on the lengths of T and H, in words."""

import numpy as np

from rtefw.plugin import Batch, Extractor, Floats
from rtefw_plugins.strings.arithmetic import ratio, reciprocal


class LengthRatio(Extractor):
    """Length of T over that of H, in words.

    len T / len H
    """

    name = "length-ratio"
    groups = ("strings", "length")

    def extract(self, batch: Batch) -> Floats:
        t, h = batch.shared(_lengths)
        return ratio(t, h)


class LengthDifference(Extractor):
    """Reciprocal of the difference in length, in words.

    1 / |len T - len H|, and 2 when they are equal.
    """

    name = "length-difference"
    groups = ("strings", "length")

    def extract(self, batch: Batch) -> Floats:
        t, h = batch.shared(_lengths)
        return reciprocal(abs(t - h))


def _lengths(batch: Batch) -> Floats:
    return np.array([[len(document.words) for document in side] for side in batch.documents], float)
