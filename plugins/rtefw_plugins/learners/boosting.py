"""Gradient boosting, with calibrated probabilities."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from rtefw.plugin import Estimate, Floats, Integers, Learner, State, Training, option
from rtefw_plugins.learners.calibration import best_temperature, log_loss, softmax
from rtefw_plugins.learners.scaling import scale, to_unit_variance
from rtefw_plugins.learners.trees import packed, summed_leaves

_MOST_ROUNDS, _STRIDE, _PATIENCE = 1000, 10, 30
_COLUMNS_TRIED, _SMALLEST_LEAF, _LINEAR_STEP = 0.25, 10, 0.5


class Boosting(Learner):
    """Gradient boosting of a linear model and small randomised trees, for labels or for scores.

    Each round takes a short step of ridge regression on the residuals, and adds one extremely randomised
    tree that serves all the classes. Rounds stop when the held-out log loss or squared error stops falling,
    and a temperature fitted on the same folds calibrates the probabilities. A value beyond the range that a
    feature had in training counts as the end of that range.
    """

    name = "boosting"
    predicts = ("labels", "scores")
    requires = ("scikit-learn",)

    rounds: int | None = option(None, "The number of rounds. By default, the best up to 1000.", ge=1)
    rate: float = option(0.08, "The share of each step that is taken.", gt=0, le=1)
    depth: int = option(4, "The most splits from a tree's root to a leaf.", ge=1)
    penalty: float = option(30, "Weight of the L2 penalty on a leaf's values.", gt=0)
    temperature: float | None = option(None, "What the logits are divided by. By default, fitted.", gt=0)
    balance: float = option(
        0,
        "The label is the one with the highest probability over its share of the training data to this "
        "power. Raise it to find more of the rare labels; the probabilities stay as they are.",
        ge=0,
        le=1,
    )

    def tune(self, training: Training) -> Self:
        if self.rounds and (self.temperature or not training.classes):
            return self
        splits = training.splits()
        climbs = [_Climb(self, training, rows) for rows, _ in splits]
        gold = training.target[np.concatenate([held for _, held in splits])]

        def held_out_after(rounds: int) -> Floats:
            for climb in climbs:
                climb.advance_to(rounds)
            return np.vstack([climb.sums[held] for climb, (_, held) in zip(climbs, splits, strict=True)])

        best, least = 0, np.inf
        for rounds in [self.rounds] if self.rounds else range(_STRIDE, _MOST_ROUNDS + 1, _STRIDE):
            sums = held_out_after(rounds)
            loss = log_loss(softmax(sums), gold) if training.classes else ((sums[:, 0] - gold) ** 2).sum()
            if loss < least:
                best, least, best_sums = rounds, loss, sums
            elif rounds - best >= _PATIENCE:
                break
        if not training.classes:
            return replace(self, rounds=best)
        return replace(self, rounds=best, temperature=self.temperature or best_temperature(best_sums, gold))

    def fit(self, training: Training) -> State:
        assert self.rounds is not None
        climb = _Climb(self, training, np.arange(len(training.target)))
        climb.advance_to(self.rounds)
        return {
            "range": np.array([training.features.min(axis=0), training.features.max(axis=0)]),
            "scaling": climb.scaling,
            "bias": climb.bias,
            "weights": climb.weights,
            "trees": packed(climb.trees, climb.values),
            "scores": None if training.classes else [training.target.min(), training.target.max()],
        }

    def predict(self, features: Floats) -> Estimate:
        state = self.state
        scaled = scale(features.clip(*state["range"]), state["scaling"])
        sums = state["bias"] + scaled @ state["weights"] + summed_leaves(state["trees"], scaled)
        if state["scores"]:
            return Estimate(sums[:, 0].clip(*state["scores"]))
        assert self.temperature is not None
        logits = sums / self.temperature
        # The bias is the logarithm of each class's share.
        return Estimate((logits - self.balance * state["bias"]).argmax(axis=1), softmax(logits))


class _Climb:
    """Boosting on some rows of the training data, which keeps the running sums of all of them."""

    def __init__(self, options: Boosting, training: Training, rows: Integers) -> None:
        self._options, self._rows, self._classes = options, rows, training.classes
        self._random = np.random.RandomState(training.seed)
        self.scaling = to_unit_variance(training.features[rows])
        self._scaled = scale(training.features, self.scaling)
        self._single = np.ascontiguousarray(self._scaled, np.float32)
        self._own = np.asfortranarray(self._single[rows])
        own, target = self._scaled[rows], training.target[rows]
        self._wanted = np.eye(self._classes)[target] if self._classes else target[:, None].astype(float)
        # One pair more of each class, for a class that a fold lacks.
        shares = (self._wanted.sum(axis=0) + 1) / (len(rows) + self._classes)
        self.bias = np.log(shares) if self._classes else self._wanted.mean(axis=0)
        # A heavy penalty makes correlated columns move together.
        self._ridge = np.linalg.solve(own.T @ own + len(rows) * np.eye(own.shape[1]), own.T)
        self.weights = np.zeros((own.shape[1], len(self.bias)))
        self.trees: list[Any] = []
        self.values: list[Floats] = []
        self.sums = np.tile(self.bias, (len(self._scaled), 1))

    def advance_to(self, rounds: int) -> None:
        from sklearn.tree import ExtraTreeRegressor

        options = self._options
        while len(self.trees) < rounds:
            sums = self.sums[self._rows]
            fitted = softmax(sums) if self._classes else sums
            residuals = self._wanted - fitted
            curvature = fitted * (1 - fitted) if self._classes else np.ones_like(fitted)
            grower = ExtraTreeRegressor(
                max_depth=options.depth,
                max_features=_COLUMNS_TRIED,
                min_samples_leaf=_SMALLEST_LEAF,
                random_state=self._random,
            )
            tree = grower.fit(self._own, residuals, check_input=False).tree_
            leaves = tree.apply(self._single)
            by_leaf = [np.bincount(leaves[self._rows], it, tree.node_count) for it in curvature.T]
            pull = tree.value[:, :, 0] * tree.n_node_samples[:, None]
            values = options.rate * pull / (np.column_stack(by_leaf) + options.penalty)
            step = options.rate * _LINEAR_STEP * (self._ridge @ residuals) / curvature.mean(axis=0).max()
            self.trees.append(tree)
            self.values.append(values)
            self.weights += step
            self.sums += values[leaves] + self._scaled @ step
