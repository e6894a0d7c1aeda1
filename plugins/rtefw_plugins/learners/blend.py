"""The `blend` learner."""

from collections import defaultdict
from dataclasses import field, replace
from itertools import compress
from typing import Any, Self

import numpy as np

from rtefw.plugin import Estimate, Exhibit, Floats, Learner, RtefwError, State, Table, Training, option

_LEAST_PROBABILITY = 1e-6
# A pull towards equal weights, as the held-out pairs come from few questions.
_PRIOR = 50
_SOFTEST = 0.5


class Blend(Learner):
    """Another learner, pooled with the features that are fitted only once, such as `fine-tuned-nli`.

    Such a feature is known only on a held-out part of the training data, too little for a whole learner. So
    `learner` is trained on all pairs without it, and that part decides just one weight for each voice: log p
    is the weighted sum of their log probabilities, less a constant, and a score is the weighted mean. The
    weights minimise log loss or squared error, with the learner's predictions out of fold, which also
    calibrates the result. Seen and new questions have weights of their own. A label that the task lacks is
    folded into `incorrect`, and the prediction is the likeliest label of the pool.
    """

    name = "blend"
    predicts = ("labels", "scores")
    requires = ("scipy",)
    accepts_unknown = True

    learner: Learner = field(metadata={"description": "The learner for all other features."})
    seen: str = option(
        "peers-evidence", "A column that is 0 for a new question. Without it, all count as new."
    )
    soften: bool = option(
        True, "Scale the weights down if the pool is surer of its held-out labels than it is right."
    )

    def tune(self, training: Training) -> Self:
        own = _on_whole_columns(training)
        return replace(self, learner=self.learner.tune(own)) if own.features.size else self

    def fit(self, training: Training) -> State:
        is_partial = _is_partial(training)
        columns = training.columns
        state: dict[str, Any] = {
            "whole": np.flatnonzero(~is_partial),
            "voices": _voices(training, is_partial),
            "has_labels": bool(training.classes),
            "seen": columns.index(self.seen) if self.seen in columns else None,
        }
        held = np.flatnonzero(~np.isnan(training.features.sum(axis=1)))
        opinions = [_opinion(training.features[held], voice, state) for voice in state["voices"].values()]
        if len(state["whole"]):
            own = _on_whole_columns(training)
            state["learner"] = dict(self.learner.fit(own))
            if not opinions:
                return state | {"weights": np.ones((2, 1))}
            opinions.insert(0, _out_of_fold(self.learner, own)[held])
        is_seen = held < training.seen_rows
        weights = []
        for rows in (~is_seen, is_seen):
            own_opinions, gold = [it[rows] for it in opinions], training.target[held][rows]
            weights.append(_weights(own_opinions, gold))
            if self.soften and training.classes and len(gold):
                weights[-1] *= _softening(own_opinions, weights[-1], gold)
        return state | {"weights": np.array(weights)}

    def predict(self, features: Floats) -> Estimate:
        state = self.state
        if np.isnan(features).any():
            raise RtefwError(
                "A feature is unknown for some pair, which 'blend' cannot take. Drop that feature."
            )
        opinions = [_opinion(features, voice, state) for voice in state["voices"].values()]
        if "learner" in state:
            estimate = self.learner.with_state(state["learner"]).predict(features[:, state["whole"]])
            if not opinions:
                return estimate
            opinions.insert(0, _as_opinion(estimate))
        pooled, if_seen = (_pooled(opinions, weights) for weights in state["weights"])
        if state["seen"] is not None:
            is_seen = features[:, state["seen"]] != 0
            pooled[is_seen] = if_seen[is_seen]
        return Estimate(pooled.argmax(axis=1), np.exp(pooled)) if state["has_labels"] else Estimate(pooled)

    def exhibits(self) -> list[Exhibit]:
        names = [self.learner.name] * ("learner" in self.state) + list(self.state["voices"])
        header = ["Voice", "On new questions", "On seen questions"][: 2 if self.state["seen"] is None else 3]
        rows = zip(names, *self.state["weights"].tolist(), strict=True)
        return [Table("Weights in the blend", header, [row[: len(header)] for row in rows])]


def _is_partial(training: Training) -> np.ndarray:
    return np.isnan(training.features.sum(axis=0))


def _on_whole_columns(training: Training) -> Training:
    is_whole = ~_is_partial(training)
    columns = tuple(compress(training.columns, is_whole))
    return replace(training, features=training.features[:, is_whole], columns=columns)


def _voices(training: Training, is_partial: np.ndarray) -> dict[str, list[list[int]]]:
    """For each feature that is fitted once, the columns that count for each class, or for the score."""
    classes = training.labels or ("score",)
    voices: dict[str, list[list[int]]] = defaultdict(lambda: [[] for _ in classes])
    for column in np.flatnonzero(is_partial).tolist():
        name = training.columns[column]
        feature, _, label = name.rpartition(".") if training.classes else (name, "", "score")
        if not feature:
            raise RtefwError(f"'{name}' has unknown values, which 'blend' cannot take. Drop that feature.")
        own = voices[feature]
        if (label := label if label in classes else "incorrect") in classes:
            own[classes.index(label)].append(column)
    for feature, own in voices.items():
        if not all(own):
            raise RtefwError(f"'{feature}' has no column for '{classes[own.index([])]}'. Set its `labels`.")
    return dict(voices)


def _opinion(features: Floats, voice: list[list[int]], state: State) -> Floats:
    if not state["has_labels"]:
        return features[:, voice[0][0]]
    return np.column_stack([np.logaddexp.reduce(features[:, columns], axis=1) for columns in voice])


def _as_opinion(estimate: Estimate) -> Floats:
    if estimate.probabilities is None:
        return estimate.values
    return np.log(estimate.probabilities.clip(_LEAST_PROBABILITY))


def _out_of_fold(learner: Learner, training: Training) -> Floats:
    opinions = np.empty(
        (len(training.target), training.classes) if training.classes else len(training.target)
    )
    for rows, held in training.splits():
        part = replace(
            training,
            features=training.features[rows],
            target=training.target[rows],
            folds=training.folds[rows],
        )
        opinions[held] = _as_opinion(learner.with_state(learner.fit(part)).predict(training.features[held]))
    return opinions


def _pooled(opinions: list[Floats], weights: Floats) -> Floats:
    pooled = np.tensordot(weights, opinions, 1)
    if pooled.ndim == 1:
        return pooled / weights.sum()
    return pooled - np.logaddexp.reduce(pooled, axis=1, keepdims=True)


def _weights(opinions: list[Floats], gold: np.ndarray) -> Floats:
    from scipy.optimize import minimize

    equal = np.full(len(opinions), 1 / len(opinions))

    def loss(weights: Floats) -> float:
        pooled = _pooled(opinions, weights)
        if pooled.ndim == 1:
            misfit = ((pooled - gold) ** 2).sum() / (gold.var() if len(set(gold)) > 1 else 1)
        else:
            misfit = -pooled[np.arange(len(gold)), gold].sum()
        return misfit + _PRIOR * ((weights - equal) ** 2).sum()

    return minimize(loss, equal, bounds=[(1e-3, 3)] * len(equal)).x


def _softening(opinions: list[Floats], weights: Floats, gold: np.ndarray) -> float:
    """The factor, up to 1, at which the mean confidence equals the accuracy. It changes no label."""
    accuracy = np.mean(_pooled(opinions, weights).argmax(axis=1) == gold)
    factors = np.linspace(_SOFTEST, 1, 11)
    confidences = [np.exp(_pooled(opinions, weights * it).max(axis=1)).mean() for it in factors]
    return float(np.interp(accuracy, confidences, factors))
