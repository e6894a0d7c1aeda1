"""What the predictions of any answer model mean in terms of the five labels and their credit."""

import math
from collections.abc import Sequence

import numpy as np

from rtefw.engine.model.model import Model
from rtefw.engine.model.predictor import Judgements
from rtefw.engine.target import LABELS
from rtefw.errors import RtefwError
from rtefw.plugin import Floats, Integers

FIVE = LABELS[5]
CORRECT, PARTIAL, CONTRADICTORY, IRRELEVANT, NON_DOMAIN = FIVE
SHARES = (1.0, 0.5, 0.0)
"""The levels of credit: all, half and none. The last three labels share the last level."""
ALL_CREDIT, HALF_CREDIT, NO_CREDIT = range(len(SHARES))

# A score model gives no probabilities. Its error is taken to be normal, and this share of its scale.
_SCORE_ERROR = 0.2


def check_gives_credit(model: Model) -> None:
    if model.target.task == "score" and len(set(model.predictor.scale or ())) == 2:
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
        low, high = model.predictor.scale or (0, 1)
        shares = (judgements.predicted - low) / (high - low)
        below_all, below_half = (_normal_share((cut - shares) / _SCORE_ERROR) for cut in (0.75, 0.25))
        five[:, 0], five[:, 1] = 1 - below_all, below_all - below_half
        five[:, FIVE.index(IRRELEVANT)] = below_half
    else:
        for label, column in zip(model.labels, judgements.probabilities.T, strict=True):
            five[:, FIVE.index(label if label in FIVE else IRRELEVANT)] += column
    return five


def levels(five: Floats) -> Floats:
    """The probabilities of all, half and none of the points."""
    return np.add.reduceat(five, np.arange(len(SHARES)), axis=1)


def awarded(chances: Floats) -> Integers:
    """All the points where that is likelier than not; otherwise half or none, whichever is likelier."""
    lesser = np.where(chances[:, HALF_CREDIT] > chances[:, NO_CREDIT], HALF_CREDIT, NO_CREDIT)
    return np.where(chances[:, ALL_CREDIT] > 0.5, ALL_CREDIT, lesser)


def label_of(level: int, five: Sequence[float]) -> str:
    """The likeliest label that earns this level of credit."""
    if level < NO_CREDIT:
        return FIVE[level]
    return FIVE[max(range(NO_CREDIT, len(FIVE)), key=lambda it: (five[it], FIVE[it] == IRRELEVANT))]


def _normal_share(deviations: Floats) -> Floats:
    return np.array([math.erfc(-it / math.sqrt(2)) / 2 for it in deviations.tolist()])
