"""What the predictions of any answer model mean in terms of the five labels and their credit."""

import math

import numpy as np

from rtefw.errors import RtefwError
from rtefw.evaluation.target import LABELS
from rtefw.model.model import Model
from rtefw.model.predictor import Judgements
from rtefw.plugin import Floats

FIVE = LABELS[5]
CORRECT, PARTIAL, CONTRADICTORY, IRRELEVANT, NON_DOMAIN = FIVE
SHARES = np.array([1, 0.5, 0])
"""The levels of credit: all, half and none. The last three labels share the last level."""
NO_CREDIT = 2

# A score model gives no probabilities. Its error is taken to be normal, and this share of its scale.
_SCORE_ERROR = 0.2


def check_gives_credit(model: Model) -> None:
    if model.target.task == "score" and model.predictor.scale:
        return
    if CORRECT in model.labels and set(model.labels) <= {*FIVE, "incorrect"}:
        return
    predicts = f"the labels {', '.join(model.labels)}" if model.labels else "similarities"
    raise RtefwError(
        f"This model predicts {predicts}, which say nothing of credit. Grade with `default`, with `light`, "
        "or with a model of a recipe that has `task: entailment` or `task: score`."
    )


def beliefs(model: Model, judgements: Judgements) -> Floats:
    """For each answer, the probability of each of the five labels. `incorrect` counts as `irrelevant`."""
    five = np.zeros((len(judgements.predicted), len(FIVE)))
    if judgements.probabilities is None:
        shares = scaled_scores(model, judgements)
        below_all, below_half = (_normal_share((cut - shares) / _SCORE_ERROR) for cut in (0.75, 0.25))
        five[:, 0], five[:, 1] = 1 - below_all, below_all - below_half
        five[:, FIVE.index(IRRELEVANT)] = below_half
    else:
        for label, column in zip(model.labels, judgements.probabilities.T, strict=True):
            five[:, FIVE.index(label if label in FIVE else IRRELEVANT)] += column
    return five


def scaled_scores(model: Model, judgements: Judgements) -> Floats:
    low, high = model.predictor.scale or (0, 1)
    return np.clip((judgements.predicted - low) / (high - low), 0, 1)


def levels(five: Floats) -> Floats:
    """The probabilities of all, half and none of the points."""
    return np.add.reduceat(five, np.arange(len(SHARES)), axis=1)


def _normal_share(deviations: Floats) -> Floats:
    return np.array([math.erfc(-it / math.sqrt(2)) / 2 for it in deviations.tolist()])
