"""The `blend` learner."""

from dataclasses import field, replace
from typing import Any, Self

import numpy as np

from rtefw.plugin import Estimate, Exhibit, Floats, Learner, RtefwError, State, Table, Training, option

_LEAST_PROBABILITY = 1e-6
# The strength of a pull towards equal weights, as the held-out pairs come from few questions.
_PRIOR = 50
_LEAST_INVERSE_TEMPERATURE = 0.5
# The key of the members in the state, as saved models have it.
_MEMBERS = "voices"

_Member = list[list[int]]
"""For each class, the columns whose probabilities add up to its own. For scores, the one column."""


class Blend(Learner):
    """Another learner, pooled with the features that are fitted only once, such as `fine-tuned-nli`.

    Such a feature is known only on a held-out part of the training data, too little for a whole learner. So
    `learner` is trained on all pairs without it, and that part decides just one weight for each member of the
    ensemble: log p is the weighted sum of their log probabilities, less a constant, and a score is the
    weighted mean. The weights minimise log loss or squared error, with the learner's predictions out of fold,
    which also calibrates the result. Seen and new questions have weights of their own. A label that the task
    lacks is folded into `incorrect`, and the prediction is the likeliest label of the pool.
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
        inner = _without_members(training)
        return replace(self, learner=self.learner.tune(inner)) if inner.features.size else self

    def fit(self, training: Training) -> State:
        inner, members = _without_members(training), _members(training)
        state: dict[str, Any] = {
            "whole": _other_columns(training),
            _MEMBERS: members,
            "has_labels": bool(training.classes),
            "seen": training.columns.index(self.seen) if self.seen in training.columns else None,
        }
        # The members have values only for the pairs that they were not fitted on.
        held_out = np.flatnonzero(~np.isnan(training.features).any(axis=1))
        outputs = _member_outputs(training.features[held_out], state)
        if inner.features.size:
            state["learner"] = dict(self.learner.fit(inner))
            if not members:
                return state | {"weights": np.ones((2, 1))}
            outputs.insert(0, _out_of_fold(self.learner, inner)[held_out])
        is_seen, weights = held_out < training.seen_rows, []
        for rows in (~is_seen, is_seen):
            stacked, gold = np.array([output[rows] for output in outputs]), training.target[held_out][rows]
            weights.append(_fit_weights(stacked, gold))
            if self.soften and training.classes and len(gold):
                weights[-1] *= _inverse_temperature(stacked, weights[-1], gold)
        return state | {"weights": np.array(weights)}

    def predict(self, features: Floats) -> Estimate:
        state = self.state
        if np.isnan(features).any():
            raise RtefwError(
                "A feature is unknown for some pair, which 'blend' cannot take. Drop that feature."
            )
        outputs = _member_outputs(features, state)
        if "learner" in state:
            estimate = self.learner.with_state(state["learner"]).predict(features[:, state["whole"]])
            if not outputs:
                return estimate
            outputs.insert(0, _learner_output(estimate))
        pooled, if_seen = (_pool(np.array(outputs), weights) for weights in state["weights"])
        if state["seen"] is not None:
            is_seen = features[:, state["seen"]] != 0
            pooled[is_seen] = if_seen[is_seen]
        return Estimate(pooled.argmax(axis=1), np.exp(pooled)) if state["has_labels"] else Estimate(pooled)

    def exhibits(self) -> list[Exhibit]:
        names = [self.learner.name] * ("learner" in self.state) + list(self.state[_MEMBERS])
        header = ["Member", "On new questions", "On seen questions"][: 2 if self.state["seen"] is None else 3]
        rows = zip(names, *self.state["weights"].tolist(), strict=True)
        return [Table("Weights in the blend", header, [row[: len(header)] for row in rows])]


def _other_columns(training: Training) -> np.ndarray:
    """The positions of the columns that belong to no member."""
    taken = [column for columns in training.members.values() for column in columns]
    return np.setdiff1d(np.arange(training.features.shape[1]), taken)


def _without_members(training: Training) -> Training:
    """What the inner learner is trained on."""
    others = _other_columns(training)
    features = training.features[:, others]
    columns = tuple(training.columns[column] for column in others) if training.columns else ()
    if (unknown := np.isnan(features).any(axis=0)).any():
        name = columns[unknown.argmax()] if columns else "A feature"
        raise RtefwError(f"'{name}' has unknown values, which 'blend' cannot take. Drop that feature.")
    return replace(training, features=features, columns=columns, members={})


def _members(training: Training) -> dict[str, _Member]:
    if not training.classes:
        return {
            training.columns[column]: [[column]]
            for columns in training.members.values()
            for column in columns
        }
    members: dict[str, _Member] = {}
    for name, labels in training.members.items():
        folded = {
            column: label if label in training.labels else "incorrect" for column, label in labels.items()
        }
        members[name] = [
            [column for column in folded if folded[column] == label] for label in training.labels
        ]
        if [] in members[name]:
            missing = training.labels[members[name].index([])]
            raise RtefwError(f"'{name}' has no column for '{missing}'. Set its `labels`.")
    return members


def _member_outputs(features: Floats, state: State) -> list[Floats]:
    """Each member's log probabilities, of shape (n_rows, n_classes), or its scores, of shape (n_rows,)."""
    if not state["has_labels"]:
        return [features[:, column] for [[column]] in state[_MEMBERS].values()]
    return [
        np.column_stack([np.logaddexp.reduce(features[:, columns], axis=1) for columns in member])
        for member in state[_MEMBERS].values()
    ]


def _learner_output(estimate: Estimate) -> Floats:
    """As a member's: log probabilities or scores."""
    if estimate.probabilities is None:
        return estimate.values
    return np.log(estimate.probabilities.clip(_LEAST_PROBABILITY))


def _out_of_fold(learner: Learner, training: Training) -> Floats:
    features, target = training.features, training.target
    outputs = np.empty((len(target), training.classes) if training.classes else len(target))
    for rows, held_out in training.splits():
        part = replace(training, features=features[rows], target=target[rows], folds=training.folds[rows])
        outputs[held_out] = _learner_output(learner.with_state(learner.fit(part)).predict(features[held_out]))
    return outputs


def _pool(outputs: Floats, weights: Floats) -> Floats:
    """Log probabilities from shape (n_members, n_rows, n_classes), or scores from (n_members, n_rows)."""
    pooled = np.tensordot(weights, outputs, 1)
    if pooled.ndim == 1:
        return pooled / weights.sum()
    return pooled - np.logaddexp.reduce(pooled, axis=1, keepdims=True)


def _fit_weights(outputs: Floats, gold: np.ndarray) -> Floats:
    from scipy.optimize import minimize

    equal = np.full(len(outputs), 1 / len(outputs))

    def loss(weights: Floats) -> float:
        pooled = _pool(outputs, weights)
        if pooled.ndim == 1:
            error = ((pooled - gold) ** 2).sum() / (gold.var() if len(set(gold)) > 1 else 1)
        else:
            error = -pooled[np.arange(len(gold)), gold].sum()
        return error + _PRIOR * ((weights - equal) ** 2).sum()

    return minimize(loss, equal, bounds=[(1e-3, 3)] * len(equal)).x


def _inverse_temperature(outputs: Floats, weights: Floats, gold: np.ndarray) -> float:
    """The factor of the weights, up to 1, at which mean confidence equals accuracy. It changes no label."""
    accuracy = np.mean(_pool(outputs, weights).argmax(axis=1) == gold)
    factors = np.linspace(_LEAST_INVERSE_TEMPERATURE, 1, 11)
    confidences = [np.exp(_pool(outputs, weights * factor).max(axis=1)).mean() for factor in factors]
    return float(np.interp(accuracy, confidences, factors))
