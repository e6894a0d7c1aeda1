"""One-against-one RBF machines: LIBSVM trains them, and they are kept and applied as arrays."""

from itertools import combinations

import numpy as np

from rtefw.plugin import Floats, Integers, State

_KERNEL_VALUES_AT_ONCE = 2**20
_CERTAIN = 1e3


def train(features: Floats, target: Integers, classes: int, c: float, gamma: float) -> State:
    """The support vectors, and their weights and a bias for each pair of classes."""
    from sklearn.svm import SVC

    fitted = SVC(C=c, gamma=gamma).fit(features, target)
    # For two classes scikit-learn flips LIBSVM's signs.
    sign = -1 if len(fitted.classes_) == 2 else 1
    owner = target[fitted.support_]
    position = {label: index for index, label in enumerate(fitted.classes_)}
    intercepts = iter(sign * fitted.intercept_)
    pairs = list(combinations(range(classes), 2))
    weights, bias = np.zeros((len(owner), len(pairs))), np.zeros(len(pairs))
    for column, (first, second) in enumerate(pairs):
        if first in position and second in position:
            weights[owner == first, column] = sign * fitted.dual_coef_[position[second] - 1, owner == first]
            weights[owner == second, column] = sign * fitted.dual_coef_[position[first], owner == second]
            bias[column] = next(intercepts)
        else:
            # A class that a fold lacks loses to any that it has.
            bias[column] = _CERTAIN if first in position else -_CERTAIN
    return {"vectors": fitted.support_vectors_, "weights": weights, "bias": bias, "gamma": gamma}


def margins(machines: State, features: Floats) -> Floats:
    """For each row and pair of classes, a value that is positive in favour of the first."""
    vectors, gamma = machines["vectors"], machines["gamma"]
    lengths = (vectors**2).sum(axis=1)
    blocks = []
    for rows in np.array_split(features, len(features) * len(vectors) // _KERNEL_VALUES_AT_ONCE + 1):
        exponents = 2 * rows @ vectors.T - lengths - (rows**2).sum(axis=1, keepdims=True)
        blocks.append(np.exp(gamma * exponents) @ machines["weights"])
    return np.vstack(blocks) + machines["bias"]


def vote(margins: Floats, classes: int) -> Integers:
    """The class that wins the most pairs. As in LIBSVM, a tie goes to the first."""
    first, second = _members(classes)
    return ((margins > 0) @ first + (margins <= 0) @ second).argmax(axis=1)


def probabilities(margins: Floats, classes: int, sharpness: float) -> Floats:
    """A sigmoid of each margin, coupled across pairs by the rule of Price, Knerr, Personnaz and Dreyfus."""
    first, second = _members(classes)
    odds = np.exp((sharpness * margins).clip(-30, 30))
    unscaled = 1 / (1 + (1 / odds) @ first + odds @ second)
    return unscaled / unscaled.sum(axis=1, keepdims=True)


def best_sharpness(margins: Floats, target: Integers, classes: int) -> float:
    """The slope of the sigmoid that gives held-out margins the least log loss."""
    slopes = np.geomspace(0.05, 20, 61).round(3)
    rows = np.arange(len(target))
    likelihoods = [np.log(probabilities(margins, classes, slope)[rows, target]).sum() for slope in slopes]
    return float(slopes[np.argmax(likelihoods)])


def _members(classes: int) -> tuple[Floats, Floats]:
    """For each pair of classes, its first and its second as one-hot rows."""
    first, second = np.triu_indices(classes, 1)
    return np.eye(classes)[first], np.eye(classes)[second]
