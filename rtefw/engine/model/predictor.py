"""A fitted learner, speaking in labels or scores instead of class numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtefw.engine.features.extraction import Columns
from rtefw.errors import RtefwError
from rtefw.plugin import Floats, Learner, Pair


@dataclass(frozen=True)
class Judgements:
    predicted: NDArray[Any]
    """A label or a score for each pair. A score is NaN where a word is unknown."""
    probabilities: Floats | None = None
    """For labels: a row for each pair, and a column for each of the model's labels."""
    confidence: Floats | None = None
    """For labels: the probability of the predicted one."""


@dataclass(frozen=True)
class Predictor:
    learner: Learner
    labels: tuple[str, ...]
    """Empty for scores."""
    scale: tuple[float, float] | None = None
    """For scores: the lowest and highest in training."""

    def judge(self, features: Floats) -> Judgements:
        if not len(features):
            nothing = np.empty(0)
            return (
                Judgements(nothing, np.empty((0, len(self.labels))), nothing)
                if self.labels
                else Judgements(nothing)
            )
        estimate = self.learner.predict(features)
        if not self.labels:
            return Judgements(np.asarray(estimate.values, float))
        if estimate.probabilities is None or estimate.probabilities.shape != (
            len(features),
            len(self.labels),
        ):
            raise RtefwError(
                f"The learner '{self.learner.name}' must give a probability for each row and class."
            )
        confidence = estimate.probabilities[np.arange(len(features)), estimate.values]
        return Judgements(np.array(self.labels)[estimate.values], estimate.probabilities, confidence)


def feature_matrix(
    columns: Columns, labels: Iterable[str], learner: Learner, pairs: Sequence[Pair]
) -> Floats:
    """The named features side by side, refused if they hold unknown values that the learner cannot take."""
    chosen = {label: columns[label] for label in labels}
    if not learner.accepts_unknown:
        for label, values in chosen.items():
            if (unknown := np.isnan(values).any(axis=1)).any():
                raise RtefwError(
                    f"{pairs[int(unknown.argmax())].place}: '{label}' cannot judge this pair, and "
                    f"'{learner.name}' takes no unknown values. Drop the feature or change the learner."
                )
    return np.hstack(list(chosen.values()))
