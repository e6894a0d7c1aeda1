"""Calibration: whether a system is right as often as its confidence says."""

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Floats, Integers

BINS = 10
BINNING = f"confidence of the predicted label, in {BINS} bins of equal width"
_SHARES = 20


class Calibration:
    """The confidence of each prediction, beside whether it is right."""

    def __init__(self, confidence: Floats, is_right: NDArray[np.bool_], groups: Integers) -> None:
        self._confidence, self._is_right = confidence, is_right
        self._bins = np.minimum((confidence * BINS).astype(np.intp), BINS - 1)
        self._sizes = np.bincount(groups)
        self._gaps = np.zeros((len(self._sizes), BINS))
        np.add.at(self._gaps, (groups, self._bins), is_right - confidence)

    def __call__(self, weights: Floats) -> dict[str, Floats]:
        """Expected calibration error, as a `Scorer`: the mean over the pairs of their bin's gap."""
        return {"ece": abs(weights @ self._gaps).sum(axis=1) / (weights @ self._sizes)}

    def error_by_chance(self) -> float:
        """About what a perfectly calibrated system would score on as many independent pairs."""
        variances = np.bincount(self._bins, self._confidence * (1 - self._confidence))
        return float(np.sqrt(2 / np.pi * variances.clip(0)).sum() / len(self._bins))

    def reliability(self) -> list[tuple[float, float, int]]:
        """The mean confidence, the accuracy and the size of each bin that is not empty."""
        bins = (self._bins == number for number in np.unique(self._bins))
        return [
            (self._confidence[rows].mean(), self._is_right[rows].mean(), int(rows.sum())) for rows in bins
        ]

    def agreement(self) -> list[tuple[float, float, float]]:
        """For every 5% of the pairs, surest first: the share so far, its lowest confidence and its accuracy.

        No threshold can separate pairs of equal confidence, so a share takes in all of them.
        """
        order = np.argsort(-self._confidence, kind="stable")
        falling, hits = self._confidence[order], self._is_right[order].cumsum()
        wanted = -(-np.arange(1, _SHARES + 1) * len(order) // _SHARES)
        counts = np.unique(np.searchsorted(-falling, -falling[wanted - 1], side="right"))
        return [(count / len(order), falling[count - 1], hits[count - 1] / count) for count in counts]
