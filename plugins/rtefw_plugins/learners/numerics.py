"""Scaling features and calibrating probabilities.

Features are (n_rows, n_features), and a scaling is a `centre` and a `factor` for each feature.
Logits and probabilities are (n_rows, n_classes), and gold is (n_rows,).
"""

import numpy as np

from rtefw.plugin import Floats, Integers, State

_TEMPERATURES = np.geomspace(0.5, 2, 29).round(3)


def to_unit_range(features: Floats) -> State:
    """The scaling that takes each column to [-1, 1], as LIBSVM's `svm-scale` does."""
    low, high = features.min(axis=0), features.max(axis=0)
    return _scaling(features, (low + high) / 2, (high - low) / 2)


def to_unit_variance(features: Floats) -> State:
    return _scaling(features, features.mean(axis=0), features.std(axis=0))


def scale(features: Floats, scaling: State) -> Floats:
    return (features - scaling["centre"]) * scaling["factor"]


def _scaling(features: Floats, centre: Floats, spread: Floats) -> State:
    # A column that was constant in training carries nothing, whatever it holds later.
    varies = np.ptp(features, axis=0) > 0
    return {"centre": centre, "factor": np.divide(1, spread, out=np.zeros_like(spread), where=varies)}


def softmax(logits: Floats) -> Floats:
    """As SciPy's, which grading with a saved model does not import."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def log_loss(probabilities: Floats, gold: Integers) -> float:
    """Summed over the rows."""
    return -np.log(probabilities[np.arange(len(gold)), gold].clip(1e-12)).sum()


def best_temperature(logits: Floats, gold: Integers) -> float:
    """The divisor that gives held-out logits the least log loss."""
    return float(min(_TEMPERATURES, key=lambda divisor: log_loss(softmax(logits / divisor), gold)))
