"""A fitted learner, with the labels that its class numbers stand for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtefw.engine.features.extraction import Columns
from rtefw.errors import RtefwError
from rtefw.plugin import Estimate, Floats, Learner, Pair


@dataclass(frozen=True)
class Predictions:
    predicted: NDArray[Any]
    """Labels or scores, of shape (n_pairs,). A score is NaN where a word is unknown."""
    probabilities: Floats | None = None
    """For labels: of shape (n_pairs, n_labels), in the order of the model's labels."""
    confidence: Floats | None = None
    """For labels: the probability of the predicted one."""


@dataclass(frozen=True)
class Predictor:
    learner: Learner
    labels: tuple[str, ...]
    """Empty for scores."""
    scale: tuple[float, float] | None = None
    """For scores: the lowest and highest in training."""

    def predict(self, features: Floats) -> Predictions:
        """The predictions for features of shape (n_pairs, n_columns)."""
        shape = len(features), len(self.labels)
        nothing = Estimate(np.empty(0, int), np.empty(shape))  # A learner may fail on a matrix without rows.
        estimate = self.learner.predict(features) if len(features) else nothing
        if not self.labels:
            return Predictions(np.asarray(estimate.values, float))
        if estimate.probabilities is None or estimate.probabilities.shape != shape:
            raise RtefwError(
                f"The learner '{self.learner.name}' must give a probability for each row and class."
            )
        confidence = estimate.probabilities[np.arange(len(features)), estimate.values]
        return Predictions(np.array(self.labels)[estimate.values], estimate.probabilities, confidence)


def feature_matrix(
    columns: Columns, labels: Iterable[str], learner: Learner, pairs: Sequence[Pair]
) -> Floats:
    """The named features side by side: (n_pairs, n_columns). NaN is refused unless the learner takes it."""
    chosen = {label: columns[label] for label in labels}
    if not learner.accepts_unknown:
        for label, values in chosen.items():
            if (unknown := np.isnan(values).any(axis=1)).any():
                raise RtefwError(
                    f"{pairs[int(unknown.argmax())].place}: '{label}' cannot judge this pair, and "
                    f"'{learner.name}' takes no unknown values. Drop the feature or change the learner."
                )
    return np.hstack(list(chosen.values()))
