"""Learners on decision trees. scikit-learn grows the trees, which are stored and applied as arrays.

Arrays keep pickles out of a saved model, and spare grading the 0.7 s that scikit-learn takes to import.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from rtefw.plugin import Estimate, Floats, Integers, Learner, State, Training, in_parallel, option
from rtefw_plugins.learners.linear import Logistic, Ridge
from rtefw_plugins.learners.numerics import best_temperature, scale, softmax

_MOST_ROUNDS = 1000
# Without the linear model, accuracy is .01 lower on unseen domains and .02 lower on 500 training pairs.
_LINEAR_PENALTY = 30
_NODES_AT_ONCE = 2**16


class RandomForest(Learner):
    """A random forest, for labels or for scores.

    Each split considers the square root of the number of features for labels, and a third of them for scores.
    """

    name = "random-forest"
    version = 2
    predicts = ("labels", "scores")
    requires = ("scikit-learn",)

    trees: int = option(200, "The number of trees.", ge=1)
    leaf_size: int = option(3, "The fewest training pairs in a leaf.", ge=1)

    def fit(self, training: Training) -> State:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        forest = RandomForestClassifier() if training.classes else RandomForestRegressor(max_features=1 / 3)
        forest.set_params(
            n_estimators=self.trees, min_samples_leaf=self.leaf_size, random_state=training.seed
        )
        forest.fit(training.features, training.target)
        trees = [_forest_tree(estimator.tree_, weight=1 / self.trees) for estimator in forest.estimators_]
        return {"trees": _pack(trees), "has_labels": bool(training.classes)}

    def predict(self, features: Floats) -> Estimate:
        mean = _sum_leaves(self.state["trees"], features)
        return Estimate(mean.argmax(axis=1), mean) if self.state["has_labels"] else Estimate(mean[:, 0])


class Boosting(Learner):
    """Gradient-boosted trees and a linear model, with calibrated probabilities, for labels or for scores.

    scikit-learn's HistGradientBoosting trains the trees. For labels, their logits are averaged with those of
    logistic regression; for scores, they fit the residuals of ridge regression. On each fold of the search,
    training stops when the held-out loss stops falling, and `rounds` is the mean of the folds' best. A
    temperature fitted on the same folds calibrates the probabilities. A value beyond the range that a feature
    had in training counts as the end of that range.
    """

    name = "boosting"
    predicts = ("labels", "scores")
    # Earlier releases cannot stop on held-out rows that they are given.
    requires = ("scikit-learn>=1.7",)

    rounds: int | None = option(None, "The number of rounds. By default, the best up to 1000.", ge=1)
    rate: float = option(0.08, "The share of each step that is taken.", gt=0, le=1)
    depth: int = option(4, "The most splits from a tree's root to a leaf.", ge=1)
    penalty: float = option(3, "Weight of the L2 penalty on a leaf's values.", gt=0)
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

        def fit_fold(split: tuple[Integers, Integers]) -> tuple[State, int]:
            return self._fit_rows(training, split[0], stop_on=None if self.rounds else split[1])

        splits = training.splits()
        states, best_rounds = zip(*in_parallel(fit_fold, splits, threads=True), strict=True)
        tuned = replace(self, rounds=max(round(np.mean(best_rounds)), 1))
        if self.temperature or not training.classes:
            return tuned
        logits = [
            _raw_predictions(state, training.features[held], tuned.rounds)
            for state, (_, held) in zip(states, splits, strict=True)
        ]
        gold = np.concatenate([training.target[held] for _, held in splits])
        return replace(tuned, temperature=best_temperature(np.vstack(logits), gold))

    def fit(self, training: Training) -> State:
        return self._fit_rows(training, np.arange(len(training.target)))[0]

    def predict(self, features: Floats) -> Estimate:
        state = self.state
        raw = _raw_predictions(state, features)
        if state["scores"]:
            return Estimate(raw[:, 0].clip(*state["scores"]))
        assert self.temperature is not None
        logits = raw / self.temperature
        # In models that rtefw 0.1 saved, the bias is the log prior.
        log_prior = state.get("log_prior", state["bias"])
        return Estimate((logits - self.balance * log_prior).argmax(axis=1), softmax(logits))

    def _fit_rows(
        self, training: Training, rows: Integers, stop_on: Integers | None = None
    ) -> tuple[State, int]:
        """The state and the best number of rounds. Training stops early if there are rows to `stop_on`."""
        from threadpoolctl import threadpool_limits

        training, rows = _with_every_class(training, rows)
        subset = replace(training, features=training.features[rows], target=training.target[rows])
        linear = (Logistic if training.classes else Ridge)(penalty=_LINEAR_PENALTY).fit(subset)
        scaled, target = scale(training.features, linear["scaling"]), training.target
        if not training.classes:
            target = target - (scaled @ linear["weights"] + linear["bias"])
        # In single precision, as `_sum_leaves` will compare them.
        scaled = scaled.astype(np.float32)
        held_out = {} if stop_on is None else {"X_val": scaled[stop_on], "y_val": target[stop_on]}
        booster = self._booster(training).set_params(early_stopping=bool(held_out))
        # On one thread, sums round alike on every machine.
        with threadpool_limits(1, "openmp"):
            booster.fit(scaled[rows], target[rows], **held_out)
        return _boosting_state(subset, linear, booster), self.rounds or booster.validation_score_.argmax()

    def _booster(self, training: Training) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        return (HistGradientBoostingClassifier if training.classes else HistGradientBoostingRegressor)(
            max_iter=self.rounds or _MOST_ROUNDS,
            learning_rate=self.rate,
            max_depth=self.depth,
            max_leaf_nodes=None,
            min_samples_leaf=10,
            max_features=0.25,
            l2_regularization=self.penalty,
            random_state=training.seed,
        )


def _with_every_class(training: Training, rows: Integers) -> tuple[Training, Integers]:
    """Adds a typical row for each class that `rows` lack, as a fold may, so that each class has an output."""
    absent = np.setdiff1d(np.arange(training.classes), training.target[rows])
    typical = np.tile(np.median(training.features[rows], axis=0), (len(absent), 1))
    features, target = np.vstack([training.features, typical]), np.r_[training.target, absent]
    added = np.arange(len(training.target), len(target))
    return replace(training, features=features, target=target), np.r_[rows, added]


def _boosting_state(training: Training, linear: State, booster: Any) -> State:
    """The two models as a `bias` (n_outputs,), `weights` (n_features, n_outputs) and packed `forests`."""
    # Logits are averaged. For scores the trees fit the residuals, so the two are added.
    share = 0.5 if training.classes else 1
    # scikit-learn has no public access to these. A test holds the result to its own predictions.
    baseline, rounds = booster._baseline_prediction[0], booster._predictors
    # Of two classes, only the second has a baseline and trees.
    baseline = np.r_[0, baseline] if training.classes == 2 else baseline
    by_output = zip(*rounds, strict=True)
    return {
        "range": np.array([training.features.min(axis=0), training.features.max(axis=0)]),
        "scaling": linear["scaling"],
        "bias": share * (linear["bias"] + baseline),
        "weights": share * linear["weights"].reshape(-1, len(baseline)),
        "forests": [_pack([_boosted_tree(tree.nodes, share) for tree in trees]) for trees in by_output],
        "log_prior": baseline,
        "scores": linear.get("range"),
    }


def _raw_predictions(state: State, features: Floats, rounds: int | None = None) -> Floats:
    """(n_rows, n_classes) logits or (n_rows, 1) scores, after all the rounds or only the first."""
    scaled = scale(features.clip(*state["range"]), state["scaling"])
    raw = state["bias"] + scaled @ state["weights"]
    # Models that rtefw 0.1 saved have one forest for all the outputs.
    forests = state.get("forests") or [state["trees"]]
    sums = np.hstack([_sum_leaves(trees | {"roots": trees["roots"][:rounds]}, scaled) for trees in forests])
    raw[:, -sums.shape[1] :] += sums
    return raw


class _Tree(NamedTuple):
    """Each array has a row for each node."""

    children: Integers
    """(n_nodes, 2): left and right, where they are not leaves."""
    is_leaf: np.ndarray
    feature: Integers
    threshold: Floats
    value: Floats
    """(n_nodes, n_outputs)"""
    depth: int


def _forest_tree(tree: Any, weight: float) -> _Tree:
    children = np.column_stack([tree.children_left, tree.children_right])
    value = weight * tree.value[:, 0]
    return _Tree(children, children[:, 0] < 0, tree.feature.clip(0), tree.threshold, value, tree.max_depth)


def _boosted_tree(nodes: np.ndarray, weight: float) -> _Tree:
    children, is_leaf = np.column_stack([nodes["left"], nodes["right"]]), nodes["is_leaf"] == 1
    value, depth = weight * nodes["value"][:, None], int(nodes["depth"].max())
    return _Tree(children, is_leaf, nodes["feature_idx"], nodes["num_threshold"], value, depth)


def _pack(trees: Sequence[_Tree]) -> State:
    """The nodes of all the trees, numbered end to end."""
    roots = np.cumsum([0, *(len(tree.value) for tree in trees[:-1])])
    children = np.vstack([tree.children + root for tree, root in zip(trees, roots, strict=True)])
    # A leaf leads to itself, so that all trees can be walked in step.
    leaves = np.flatnonzero(np.concatenate([tree.is_leaf for tree in trees]))
    children[leaves] = leaves[:, None]
    return {
        "roots": roots,
        "depth": max(tree.depth for tree in trees),
        "children": children.astype(np.int32),
        "feature": np.concatenate([tree.feature for tree in trees]).astype(np.int32),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "value": np.vstack([tree.value for tree in trees]),
    }


def _sum_leaves(trees: State, features: Floats) -> Floats:
    """(n_rows, n_outputs): the sum over packed trees of the leaf that each row reaches."""
    roots, children, feature = trees["roots"], trees["children"].ravel(), trees["feature"]
    # scikit-learn's forests compare values in single precision.
    blocks = np.array_split(features.astype(np.float32), len(features) * len(roots) // _NODES_AT_ONCE + 1)
    sums = []
    for block in blocks:
        nodes, row_starts = roots[:, None], np.arange(len(block)) * block.shape[1]
        for _ in range(max(trees["depth"], 1)):
            goes_right = block.take(row_starts + feature.take(nodes)) > trees["threshold"].take(nodes)
            nodes = children.take(2 * nodes + goes_right)
        sums.append(trees["value"].take(nodes, axis=0).sum(axis=0))
    return np.vstack(sums)
