"""How the scripts that measure accuracy compare a grader's marks with the true ones."""

import numpy as np

from rtefw.experiment.evaluation.calibration import Calibration
from rtefw.experiment.evaluation.resampling import bootstrap, interval


def true_points(label: object) -> float:
    return {"correct": 1.0, "partially_correct_incomplete": 0.5}.get(label, 0.0)


def with_interval(hits: np.ndarray, questions: np.ndarray) -> str:
    """The mean, and its 95% interval from resampling the questions, which are numbered from 0."""
    sums, sizes = np.bincount(questions, hits), np.bincount(questions)
    means = bootstrap(lambda it: {"": it @ sums / (it @ sizes)}, questions, np.random.default_rng(0))[""]
    low, high = interval(means, len(sizes))
    return f"{hits.mean():.3f} ({low:.3f} to {high:.3f})"


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    return Calibration(confidence, right, np.zeros(len(right), int))(np.ones((1, 1)))["ece"][0]
