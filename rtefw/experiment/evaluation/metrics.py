"""Metrics under many weightings of the groups at once. A group is a question, or a single pair.

The whole sample has weights of 1, a bootstrap resample has counts, and a permutation has 0 or 1. So each is a
matrix product with sums for each group. A metric that is undefined, such as a correlation with a constant, is
NaN.
"""

from collections.abc import Collection
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Floats, Integers


class Scorer(Protocol):
    def __call__(self, weights: Floats) -> dict[str, Floats]:
        """From weights of shape (n_weightings, n_groups) to each metric, of shape (n_weightings,)."""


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
        # True positives, gold and predictions, for each group and label.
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

    The rows may be those of several `systems` in turn, which know the same pairs. For the correlations each
    system's predictions are first standardised or ranked, so that a weighting can mix them.
    """

    def __init__(self, gold: Floats, predicted: Floats, groups: Integers, systems: int = 1) -> None:
        known = ~np.isnan(predicted)
        self._groups = groups[known]
        gold, predicted = gold[known], predicted[known]
        by_system = np.split(predicted, systems)
        ranks = np.concatenate(list(map(_mid_ranks, by_system)))
        self._gold_ties = np.unique(gold, return_inverse=True)[1]
        self._predicted_ties = np.unique(ranks, return_inverse=True)[1]
        # g is the gold, p the prediction and z its standard score; gp below is the mean of g * p.
        # Centred, so that no digits are lost when a squared mean is taken from a mean square.
        g, p = (values - (np.median(values) if len(values) else 0) for values in (gold, predicted))
        z = np.concatenate(list(map(standard_scores, by_system)))
        terms = [np.ones(len(g)), g, p, z, g * g, z * z, g * p, g * z, (gold - predicted) ** 2]
        self._sums = np.array([np.bincount(self._groups, term, groups.max() + 1) for term in terms])

    def __call__(self, weights: Floats) -> dict[str, Floats]:
        totals = self._sums @ weights.T
        with np.errstate(invalid="ignore", divide="ignore"):
            _, g, p, z, gg, zz, gp, gz, squared_error = totals / totals[0]
            variances = _variance(g, gg) * _variance(z, zz)
            covariance = (gp - g * p) * (variances > 0)
            return {
                "pearson": (gz - g * z) * (variances > 0) / np.sqrt(variances),
                "spearman": np.where(variances > 0, self._spearman(weights), np.nan),
                "rmse": np.sqrt(squared_error),
                "kappa": 2 * covariance / (squared_error + 2 * covariance),
            }

    def _spearman(self, weights: Floats) -> Floats:
        by_group = np.ascontiguousarray(weights.T)
        gold, gold_squares = _weighted_ranks(self._gold_ties, self._groups, by_group)
        predicted, squares = _weighted_ranks(self._predicted_ties, self._groups, by_group)
        products = np.einsum("ij,ij,ij->j", by_group[self._groups], gold, predicted)
        return products / np.sqrt(gold_squares * squares)


def standard_scores(values: Floats) -> Floats:
    """NaN stays NaN, and a constant becomes 0."""
    known = values[~np.isnan(values)]
    return (values - known.mean()) / known.std() if len(np.unique(known)) > 1 else 0 * values


def _mid_ranks(values: Floats) -> Floats:
    _, tie, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (sizes.cumsum() - sizes / 2)[tie]


def _variance(mean: Floats, mean_square: Floats) -> Floats:
    variance = mean_square - mean**2
    # For constant values, rounding errors give a tiny variance, and so a meaningless correlation.
    return variance * (variance > 1e-12 * mean_square)


def _weighted_ranks(ties: Integers, groups: Integers, weights: Floats) -> tuple[Floats, Floats]:
    """Centred mid-ranks, of shape (n_rows, n_weightings), and their weighted sums of squares.

    `ties` numbers each row's value among the distinct ones. `weights` has shape (n_groups, n_weightings).
    """
    from scipy.sparse import coo_array

    shape = ties.max(initial=-1) + 1, len(weights)
    tied = coo_array((np.ones(len(groups)), (ties, groups)), shape) @ weights
    ranks = tied.cumsum(axis=0) - (tied + tied.sum(axis=0)) / 2
    return ranks[ties], np.einsum("ij,ij,ij->j", tied, ranks, ranks)
