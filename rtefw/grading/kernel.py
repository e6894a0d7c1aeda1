"""The active learner's kernel: which answers the model is likely to misjudge in the same way."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rtefw.grading.wording import NgramVectors
from rtefw.plugin import Floats, Grams

# The variance of the model's error that is shared by: all answers, those that it rates alike, those with
# similar features, those worded alike, and those with the same cues.
_OFFSET, _SLOPE, _FEATURES, _WORDING, _CUES = 2.0, 0.4, 12.0, 10.0, 20.0
_MOST_CUES = 300
_MARKS_FOR_HALF_WEIGHT = 5
# Credit hangs on what an answer says more often than on what it avoids.
_NEGATIVE_CUE_WEIGHT = 0.2


class Embeddings(NamedTuple):
    """Answers as the kernel sees them. It is the likeness of their n-grams plus a dot product."""

    ngrams: NgramVectors
    dense: Floats
    """Shape (answers, 2 + features + cues)."""

    def covariance(self, others: Self) -> Floats:
        """Shape (answers, others)."""
        return _WORDING * self.ngrams.likeness(others.ngrams) + self.dense @ others.dense.T

    def variances(self) -> Floats:
        """Shape (answers,)."""
        return _WORDING * self.ngrams.grams.own_likeness() + np.square(self.dense).sum(axis=1)


@dataclass(frozen=True)
class Kernel:
    feature_means: Floats
    feature_scales: Floats
    """Infinite for a feature that is constant or unknown, which then counts for nothing."""
    cues: NDArray[np.uint32]
    """The hashes of the n-grams that best tell the marks apart."""
    cue_weights: Floats

    @classmethod
    def fit(cls, ngrams: NgramVectors, features: Floats, shares: Floats) -> Self:
        """From marked answers: `features` (answers, features), and `shares` (answers,) of the points."""
        if not len(shares):
            columns = features.shape[1]
            return cls(np.zeros(columns), np.full(columns, np.inf), np.zeros(1, np.uint32), np.zeros(1))
        deviations = features.std(axis=0)
        scales = np.where(deviations > 1e-6, deviations, np.inf)
        return cls(features.mean(axis=0), scales, *_select_cues(ngrams.grams, shares))

    def embed(self, ngrams: NgramVectors, features: Floats, ratings: Floats) -> Embeddings:
        """`ratings` (answers,) are the probits of the model's probabilities of full credit."""
        bounded = np.nan_to_num(np.tanh((features - self.feature_means) / self.feature_scales))
        columns = [
            np.full(len(ratings), np.sqrt(_OFFSET)),
            np.sqrt(_SLOPE) * ratings,
            np.sqrt(_FEATURES / features.shape[1]) * bounded,
            np.sqrt(_CUES * self.cue_weights) * ngrams.grams.incidence(self.cues).toarray(),
        ]
        return Embeddings(ngrams, np.column_stack(columns))


def _select_cues(grams: Grams, shares: Floats) -> tuple[NDArray[np.uint32], Floats]:
    """N-grams, weighted by about the odds that each one alone explains the marks rather than chance."""
    vocabulary, marks = grams.vocabulary(), len(shares)
    incidence, centred = grams.incidence(vocabulary), shares - shares.mean()
    counts, covariance = incidence.sum(axis=0), centred @ incidence
    r_squared = covariance**2 / (counts * (1 - counts / marks) + 1) / (centred @ centred + 0.1)
    odds = np.expm1(np.minimum(marks * r_squared / 2, 15)) * np.where(covariance > 0, 1, _NEGATIVE_CUE_WEIGHT)
    best = np.sort(np.argsort(-odds, kind="stable")[:_MOST_CUES])
    shrinkage = marks / (marks + _MARKS_FOR_HALF_WEIGHT)
    return vocabulary[best], shrinkage * odds[best] / (odds[best].sum() + 1)
