"""Calibrated probabilities. Logits and probabilities are (n_rows, n_classes), and gold is (n_rows,)."""

import numpy as np

from rtefw.plugin import Floats, Integers

_TEMPERATURES = np.geomspace(0.5, 2, 29).round(3)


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
