"""The paper's classifier, and the search for its C and gamma.

LIBSVM trains the machines through scikit-learn. They are stored and applied as arrays, so that a saved model
holds no pickle. One-against-one has a machine for each of n_pairs = n_classes (n_classes - 1) / 2 pairs.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Literal, Self

import numpy as np

from rtefw.plugin import Estimate, Floats, Integers, Learner, State, Training, in_parallel, option, progress
from rtefw_plugins.learners.numerics import scale, to_unit_range

C_VALUES = tuple(2.0**power for power in range(-5, 16, 2))
GAMMA_VALUES = tuple(2.0**power for power in range(-15, 4, 2))
Cell = tuple[int, int]
"""A position among the values of C, and one among those of gamma."""

_START_C, _START_GAMMA = 8, 0.5
# Good cells lie along a ridge on which C rises as gamma falls, so its two directions count as steps too.
_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))
_CELLS_EXPLORED = 2
# A cell is dropped once it trails the best by this many right labels times √(rows still to be scored).
_ALLOWANCE = 0.45
_KERNEL_VALUES_AT_ONCE = 2**20
_CERTAIN_MARGIN = 1e3


class Svm(Learner):
    """A one-against-one support vector machine with an RBF kernel, on features scaled to [-1, 1].

    C and gamma are chosen by cross-validated accuracy on LIBSVM's grid: C from 2^-5 to 2^15 and gamma from
    2^-15 to 2^3, in steps of 4. The label is the one with most votes. Probabilities come from a sigmoid
    fitted to the held-out margins, so in a close vote the label need not be the most probable one.
    """

    name = "svm"
    predicts = ("labels",)
    requires = ("scikit-learn",)

    search: Literal["fast", "full"] = option(
        "fast", "`full` scores all 110 cells; `fast` drops hopeless ones."
    )
    c: float | None = option(None, "The cost of a training error. By default, searched.", gt=0)
    gamma: float | None = option(None, "The kernel's inverse width. By default, searched.", gt=0)
    sharpness: float | None = option(
        None, "The slope from margins to probabilities. By default, fitted.", gt=0
    )

    def tune(self, training: Training) -> Self:
        if self.c and self.gamma and self.sharpness:
            return self
        c_values = (self.c,) if self.c else C_VALUES
        gamma_values = (self.gamma,) if self.gamma else GAMMA_VALUES
        with progress.task("Searching for C and gamma") as advance:
            search = _GridSearch(training, c_values, gamma_values, advance)
            best = search.fast() if self.search == "fast" else search.full()
        gold = np.concatenate([training.target[held] for _, held in training.splits()])
        sharpness = self.sharpness or _best_sharpness(np.vstack(search.margins[best]), gold, training.classes)
        return replace(self, c=c_values[best[0]], gamma=gamma_values[best[1]], sharpness=sharpness)

    def fit(self, training: Training) -> State:
        assert self.c is not None
        assert self.gamma is not None
        scaling = to_unit_range(training.features)
        features = scale(training.features, scaling)
        trained = _train(features, training.target, training.classes, self.c, self.gamma)
        return {"scaling": scaling, "machines": trained, "classes": training.classes}

    def predict(self, features: Floats) -> Estimate:
        assert self.sharpness is not None
        margins = _margins(self.state["machines"], scale(features, self.state["scaling"]))
        classes = self.state["classes"]
        return Estimate(_vote(margins, classes), _probabilities(margins, classes, self.sharpness))


class _GridSearch:
    """Finds the cell with the best cross-validated accuracy.

    `fast` takes 10 s on Beetle where GridSearchCV takes 334 s, for the same accuracy (docs/benchmarks.md).
    """

    def __init__(
        self,
        training: Training,
        c_values: Sequence[float],
        gamma_values: Sequence[float],
        advance: Callable[[float], None],
    ) -> None:
        self._training, self._splits, self._advance = training, training.splits(), advance
        self._features = scale(training.features, to_unit_range(training.features))
        self._c_values, self._gamma_values = c_values, gamma_values
        self._grid = list(product(range(len(c_values)), range(len(gamma_values))))
        # For each cell, an item for each fold scored so far.
        self._correct: dict[Cell, list[int]] = defaultdict(list)
        self.margins: dict[Cell, list[Floats]] = defaultdict(list)

    def full(self) -> Cell:
        self._score(self._grid, len(self._splits))
        return self._ranked()[0]

    def fast(self) -> Cell:
        """A local search: try the neighbours of the best cells, until those have no untried neighbour."""
        start = _nearest(self._c_values, _START_C), _nearest(self._gamma_values, _START_GAMMA)
        self._score([start], len(self._splits))
        explored: set[Cell] = set()
        while promising := [cell for cell in self._ranked()[:_CELLS_EXPLORED] if cell not in explored]:
            explored.add(best := promising[0])
            neighbours = ((best[0] + c_step, best[1] + gamma_step) for c_step, gamma_step in _STEPS)
            self._race([cell for cell in neighbours if cell in self._grid and cell not in self._correct])
        return self._ranked()[0]

    def _race(self, cells: list[Cell]) -> None:
        """Score the cells fold by fold, dropping each as soon as it is too far behind to catch up."""
        leader = self._correct[self._ranked()[0]]
        for done in range(1, len(self._splits) + 1):
            self._score(cells, done)
            allowance = _ALLOWANCE * math.sqrt(sum(len(held) for _, held in self._splits[done:]))
            cells = [cell for cell in cells if sum(leader[:done]) - sum(self._correct[cell]) <= allowance]

    def _ranked(self) -> list[Cell]:
        """The finished cells, best first. Of equals, the one with the smallest C, then gamma, comes first."""
        finished = [cell for cell, counts in self._correct.items() if len(counts) == len(self._splits)]
        return sorted(finished, key=lambda cell: (-sum(self._correct[cell]), cell))

    def _score(self, cells: Iterable[Cell], folds: int) -> None:
        """Score each cell on those of the first `folds` folds that it has not met yet."""
        # A large C is slowest and goes first, so that the cores finish together.
        cells = sorted(cells, reverse=True)
        trials = [(cell, fold) for cell in cells for fold in range(len(self._correct[cell]), folds)]
        results = in_parallel(self._run_trial, trials, threads=True)
        for (cell, _), (correct, margins) in zip(trials, results, strict=True):
            self._correct[cell].append(correct)
            self.margins[cell].append(margins)
            self._advance(1)

    def _run_trial(self, trial: tuple[Cell, int]) -> tuple[int, Floats]:
        """Train a cell without one fold. Gives the number of right labels on that fold, and its margins."""
        (c_index, gamma_index), fold = trial
        (rows, held), target, classes = self._splits[fold], self._training.target, self._training.classes
        c, gamma = self._c_values[c_index], self._gamma_values[gamma_index]
        machines = _train(self._features[rows], target[rows], classes, c, gamma)
        margins = _margins(machines, self._features[held])
        return (_vote(margins, classes) == target[held]).sum(), margins


def _nearest(values: Sequence[float], wanted: float) -> int:
    return min(range(len(values)), key=lambda index: abs(math.log(values[index] / wanted)))


def _train(features: Floats, target: Integers, classes: int, c: float, gamma: float) -> State:
    """The support `vectors` (n_vectors, n_features), `weights` (n_vectors, n_pairs) and `bias` (n_pairs,)."""
    from sklearn.svm import SVC

    fitted = SVC(C=c, gamma=gamma).fit(features, target)
    # For two classes scikit-learn flips LIBSVM's signs.
    sign = -1 if len(fitted.classes_) == 2 else 1
    vector_class = target[fitted.support_]
    position = {label: index for index, label in enumerate(fitted.classes_)}
    intercepts = iter(sign * fitted.intercept_)
    pairs = list(combinations(range(classes), 2))
    weights, bias = np.zeros((len(vector_class), len(pairs))), np.zeros(len(pairs))
    for column, (first, second) in enumerate(pairs):
        if first in position and second in position:
            of_first, of_second = vector_class == first, vector_class == second
            weights[of_first, column] = sign * fitted.dual_coef_[position[second] - 1, of_first]
            weights[of_second, column] = sign * fitted.dual_coef_[position[first], of_second]
            bias[column] = next(intercepts)
        else:
            # A class that a fold lacks loses to any that it has.
            bias[column] = _CERTAIN_MARGIN if first in position else -_CERTAIN_MARGIN
    return {"vectors": fitted.support_vectors_, "weights": weights, "bias": bias, "gamma": gamma}


def _margins(machines: State, features: Floats) -> Floats:
    """(n_rows, n_pairs) decision values, which are positive in favour of the first class of the pair."""
    vectors, gamma = machines["vectors"], machines["gamma"]
    squared_norms = (vectors**2).sum(axis=1)
    blocks = []
    for rows in np.array_split(features, len(features) * len(vectors) // _KERNEL_VALUES_AT_ONCE + 1):
        exponents = 2 * rows @ vectors.T - squared_norms - (rows**2).sum(axis=1, keepdims=True)
        blocks.append(np.exp(gamma * exponents) @ machines["weights"])
    return np.vstack(blocks) + machines["bias"]


def _vote(margins: Floats, classes: int) -> Integers:
    """The class that wins the most pairs. As in LIBSVM, a tie goes to the first."""
    first, second = _pair_members(classes)
    return ((margins > 0) @ first + (margins <= 0) @ second).argmax(axis=1)


def _probabilities(margins: Floats, classes: int, sharpness: float) -> Floats:
    """(n_rows, n_classes): a sigmoid of each margin, coupled as by Price, Knerr, Personnaz and Dreyfus."""
    first, second = _pair_members(classes)
    odds = np.exp((sharpness * margins).clip(-30, 30))
    unscaled = 1 / (1 + (1 / odds) @ first + odds @ second)
    return unscaled / unscaled.sum(axis=1, keepdims=True)


def _best_sharpness(margins: Floats, target: Integers, classes: int) -> float:
    """The slope of the sigmoid that gives held-out margins the least log loss."""
    slopes = np.geomspace(0.05, 20, 61).round(3)
    rows = np.arange(len(target))
    likelihoods = [np.log(_probabilities(margins, classes, slope)[rows, target]).sum() for slope in slopes]
    return float(slopes[np.argmax(likelihoods)])


def _pair_members(classes: int) -> tuple[Floats, Floats]:
    """The first and the second class of each pair, as one-hot arrays of shape (n_pairs, n_classes)."""
    first, second = np.triu_indices(classes, 1)
    return np.eye(classes)[first], np.eye(classes)[second]
