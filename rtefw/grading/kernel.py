"""Which answers the model is likely to misjudge in the same way."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rtefw.grading.wording import Shapes
from rtefw.plugin import Floats, Grams

# The variance of the model's error that is shared by: all answers, those that it rates alike, those with
# like features, those worded alike, and those with the same cues.
_OFFSET, _SLOPE, _FEATURES, _WORDING, _CUES = 2.0, 0.4, 12.0, 10.0, 20.0
_MOST_CUES = 300
_MARKS_FOR_HALF_TRUST = 5
# Credit hangs on what an answer says more often than on what it avoids.
_CUE_AGAINST = 0.2


class Traits(NamedTuple):
    shapes: Shapes
    vectors: Floats

    def covariance(self, others: Self) -> Floats:
        return _WORDING * self.shapes.likeness(others.shapes) + self.vectors @ others.vectors.T

    def variances(self) -> Floats:
        return _WORDING * self.shapes.grams.own_likeness() + np.square(self.vectors).sum(axis=1)


@dataclass(frozen=True)
class Kernel:
    centres: Floats
    scales: Floats
    """Of the features. Infinite for one that is constant or unknown, which then counts for nothing."""
    cues: NDArray[np.uint32]
    """The n-grams that best tell the marks apart."""
    cue_weights: Floats

    @classmethod
    def of_marked(cls, shapes: Shapes, features: Floats, shares: Floats) -> Self:
        """The kernel that these answers suggest, given the share of the points that each earned."""
        if not len(shares):
            columns = features.shape[1]
            return cls(np.zeros(columns), np.full(columns, np.inf), np.zeros(1, np.uint32), np.zeros(1))
        deviations = features.std(axis=0)
        scales = np.where(deviations > 1e-6, deviations, np.inf)
        return cls(features.mean(axis=0), scales, *_cues(shapes.grams, shares))

    def traits(self, shapes: Shapes, features: Floats, ratings: Floats) -> Traits:
        """`ratings` are the model's own, as normal deviates."""
        bounded = np.nan_to_num(np.tanh((features - self.centres) / self.scales))
        vectors = [
            np.full(len(ratings), np.sqrt(_OFFSET)),
            np.sqrt(_SLOPE) * ratings,
            np.sqrt(_FEATURES / features.shape[1]) * bounded,
            np.sqrt(_CUES * self.cue_weights) * shapes.grams.incidence(self.cues).toarray(),
        ]
        return Traits(shapes, np.column_stack(vectors))


def _cues(grams: Grams, shares: Floats) -> tuple[NDArray[np.uint32], Floats]:
    """N-grams, weighted by about the odds that each one alone explains the marks rather than chance."""
    vocabulary, marks = grams.vocabulary(), len(shares)
    incidence, centred = grams.incidence(vocabulary), shares - shares.mean()
    counts, agreement = incidence.sum(axis=0), centred @ incidence
    explained = agreement**2 / (counts * (1 - counts / marks) + 1) / (centred @ centred + 0.1)
    odds = np.expm1(np.minimum(marks * explained / 2, 15)) * np.where(agreement > 0, 1, _CUE_AGAINST)
    best = np.sort(np.argsort(-odds, kind="stable")[:_MOST_CUES])
    trust = marks / (marks + _MARKS_FOR_HALF_TRUST)
    return vocabulary[best], trust * odds[best] / (odds[best].sum() + 1)
