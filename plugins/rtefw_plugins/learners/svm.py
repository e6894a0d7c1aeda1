"""The paper's classifier."""

from dataclasses import replace
from typing import Literal, Self

import numpy as np

from rtefw.plugin import Estimate, Floats, Learner, State, Training, option, progress
from rtefw_plugins.learners import machines
from rtefw_plugins.learners.grid_search import Cell, GridSearch
from rtefw_plugins.learners.scaling import scale, to_unit_range

C_VALUES = tuple(2.0**power for power in range(-5, 16, 2))
GAMMA_VALUES = tuple(2.0**power for power in range(-15, 4, 2))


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
        features, target = scale(training.features, to_unit_range(training.features)), training.target
        c_values = (self.c,) if self.c else C_VALUES
        gamma_values = (self.gamma,) if self.gamma else GAMMA_VALUES
        splits = training.splits()

        def try_cell(trial: tuple[Cell, int]) -> tuple[int, Floats]:
            cell, fold = trial
            rows, held = splits[fold]
            c, gamma = c_values[cell[0]], gamma_values[cell[1]]
            trained = machines.train(features[rows], target[rows], training.classes, c, gamma)
            margins = machines.margins(trained, features[held])
            return (machines.vote(margins, training.classes) == target[held]).sum(), margins

        with progress.task("Searching for C and gamma") as advance:
            search = GridSearch(c_values, gamma_values, [len(held) for _, held in splits], try_cell, advance)
            best = search.fast() if self.search == "fast" else search.full()
        held_out = target[np.concatenate([held for _, held in splits])]
        sharpness = self.sharpness or machines.best_sharpness(
            search.margins(best), held_out, training.classes
        )
        return replace(self, c=c_values[best[0]], gamma=gamma_values[best[1]], sharpness=sharpness)

    def fit(self, training: Training) -> State:
        assert self.c is not None
        assert self.gamma is not None
        scaling = to_unit_range(training.features)
        features = scale(training.features, scaling)
        trained = machines.train(features, training.target, training.classes, self.c, self.gamma)
        return {"scaling": scaling, "machines": trained, "classes": training.classes}

    def predict(self, features: Floats) -> Estimate:
        assert self.sharpness is not None
        margins = machines.margins(self.state["machines"], scale(features, self.state["scaling"]))
        classes = self.state["classes"]
        return Estimate(
            machines.vote(margins, classes), machines.probabilities(margins, classes, self.sharpness)
        )
