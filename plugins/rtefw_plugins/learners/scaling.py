"""Scalers for (n_rows, n_features) arrays. A scaling is a `centre` and a `factor` for each feature."""

import numpy as np

from rtefw.plugin import Floats, State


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
