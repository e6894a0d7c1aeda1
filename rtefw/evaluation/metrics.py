"""Metrics for many weightings of the groups at once: the whole sample, a resample and a swap are all weights.

A metric that is undefined, such as a correlation with a constant, is NaN.
"""

from collections.abc import Collection
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Floats, Integers


class Scorer(Protocol):
    def __call__(self, weights: Floats) -> dict[str, Floats]:
        """Each metric for each row of `weights`, which has a column for each group."""


class LabelScorer:
    """Accuracy and F1. Macro F1 is over the classes that occur in the gold, less `macro_without`."""

    def __init__(
        self,
        gold: NDArray[Any],
        predicted: NDArray[Any],
        groups: Integers,
        macro_without: Collection[str] = (),
    ) -> None:
        labels, numbers = np.unique(np.concatenate([gold, predicted]), return_inverse=True)
        gold, predicted = np.split(numbers, 2)
        self._in_macro = ~np.isin(labels, list(macro_without))
        self._counts = np.zeros((3, groups.max() + 1, len(labels)))
        np.add.at(self._counts[0], (groups, gold), gold == predicted)
        np.add.at(self._counts[1], (groups, gold), 1)
        np.add.at(self._counts[2], (groups, predicted), 1)

    def __call__(self, weights: Floats) -> dict[str, Floats]:
        hits, support, predicted = weights @ self._counts
        f1 = 2 * hits / np.maximum(support + predicted, 1)
        in_macro = (support > 0) & self._in_macro
        with np.errstate(invalid="ignore"):
            return {
                "accuracy": hits.sum(axis=1) / support.sum(axis=1),
                "macro_f1": (f1 * in_macro).sum(axis=1) / in_macro.sum(axis=1),
                "weighted_f1": (f1 * support).sum(axis=1) / support.sum(axis=1),
            }


class NumberScorer:
    """Correlations, RMSE and quadratic weighted kappa, over the rows whose prediction is known.

    Kappa is 1 - E(g - p)² / E(g - p')², with p' independent of g. On whole marks that is Cohen's kappa with
    quadratic weights, and it needs no rounding of half marks or of predictions.
    """

    def __init__(self, gold: Floats, predicted: Floats, groups: Integers) -> None:
        known = ~np.isnan(predicted)
        self._gold, self._predicted, self._groups = gold[known], predicted[known], groups[known]

    def __call__(self, weights: Floats) -> dict[str, Floats]:
        gold, predicted = self._gold, self._predicted
        if not len(gold):
            return dict.fromkeys(("pearson", "spearman", "rmse", "kappa"), np.full(len(weights), np.nan))
        with np.errstate(invalid="ignore", divide="ignore"):
            shares = weights[:, self._groups]
            shares = shares / shares.sum(axis=1, keepdims=True)
            squared_error = shares @ (gold - predicted) ** 2
            covariance = _covariance(gold, predicted, shares)
            return {
                "pearson": _correlation(gold, predicted, shares),
                "spearman": _correlation(_ranks(gold, shares), _ranks(predicted, shares), shares),
                "rmse": np.sqrt(squared_error),
                "kappa": 2 * covariance / (squared_error + 2 * covariance),
            }


def _centred(values: Floats, shares: Floats) -> Floats:
    centred = values - (shares * values).sum(axis=1, keepdims=True)
    # Rounding leaves dust where the values are constant, and dust would correlate.
    return np.where(abs(centred) > 1e-12 * np.nanmax(abs(values), initial=0), centred, 0)


def _covariance(first: Floats, second: Floats, shares: Floats) -> Floats:
    return (shares * _centred(first, shares) * _centred(second, shares)).sum(axis=1)


def _correlation(first: Floats, second: Floats, shares: Floats) -> Floats:
    first, second = _centred(first, shares), _centred(second, shares)
    spreads = (shares * first**2).sum(axis=1) * (shares * second**2).sum(axis=1)
    return (shares * first * second).sum(axis=1) / np.sqrt(spreads)


def _ranks(values: Floats, shares: Floats) -> Floats:
    """Each value's mid-rank under each weighting, as a share of the whole."""
    order = values.argsort()
    _, starts, tie = np.unique(values[order], return_index=True, return_inverse=True)
    tied = np.add.reduceat(shares[:, order], starts, axis=1)
    return (tied.cumsum(axis=1) - tied / 2)[:, tie[order.argsort()]]
