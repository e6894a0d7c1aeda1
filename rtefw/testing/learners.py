"""Learners under test, once for each kind of target that they predict."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rtefw.engine.target import LABELS
from rtefw.plugin import Floats, Learner, RtefwError, State, Training
from rtefw.testing.subject import Inputs, Result, Subject

_ROWS = 60
_CLASSES = {"labels": (2, 3), "scores": (0,)}


class LearnerSubject(Subject[Learner]):
    def __init__(self, plugin: Learner, inputs: Inputs, training: Training) -> None:
        super().__init__(plugin, inputs)
        self._training = training
        self.title += f"/{training.classes}-classes" if training.classes else "/scores"

    @property
    def items(self) -> list[Floats]:
        return list(self._training.features[:_ROWS:5])

    @property
    def learns(self) -> bool:
        return True

    def learn(self, share: float = 1) -> tuple[Learner, State]:
        whole, rows = self._training, np.arange(round(share * len(self._training.target)))
        return self._learn_from(
            replace(whole, features=whole.features[rows], target=whole.target[rows], folds=whole.folds[rows])
        )

    def describe(self, item: Floats) -> str:
        return f"the row {item.round(3).tolist()}"

    def apply(self, plugin: Learner, items: Sequence[Floats]) -> list[Result]:
        features, classes = np.array(items), self._training.classes
        estimate = plugin.predict(features)
        self._require_unchanged(features, np.array(items), "predict")
        values, probabilities = estimate.values, estimate.probabilities
        is_array = isinstance(values, np.ndarray) and values.shape == (len(items),)
        self.require(is_array, "must give a NumPy array with a value for each row.")
        if not classes:
            excused = np.isnan(values) & np.isnan(features).any(axis=1)
            self.require(np.all(np.isfinite(values) | excused), f"gave {values}. Give finite scores.")
            return [Result(value) for value in values]
        self.require(
            values.dtype.kind in "iu" and np.isin(values, range(classes)).all(),
            f"predicted {values}. Give integers from 0 to {classes - 1}.",
        )
        self.require(
            probabilities is not None
            and probabilities.shape == (len(items), classes)
            and np.all(probabilities >= 0)
            and np.allclose(probabilities.sum(axis=1), 1, atol=1e-6),
            f"must give finite probabilities for each row and each of {classes} classes, that sum to 1.",
        )
        assert probabilities is not None
        return [Result(row, value) for row, value in zip(probabilities, values.tolist(), strict=True)]

    def try_awkward(self) -> None:
        """A column that is constant in training, values at both ends, and unknowns if it accepts them."""
        features = self._training.features.copy()
        features[:, -1] = 0
        self._try(features, ends=[0, 1])
        if self.plugin.accepts_unknown:
            features = self._training.features.copy()
            features[::7, 0] = np.nan
            # It may take unknown values only in some columns, and say so.
            with suppress(RtefwError):
                self._try(features, ends=[np.nan])

    def _try(self, features: Floats, ends: Sequence[float]) -> None:
        tuned, state = self._learn_from(replace(self._training, features=features))
        self.apply(
            tuned.with_state(state),
            [*features[:_ROWS], *(np.full(features.shape[1], end, float) for end in ends)],
        )

    def _learn_from(self, training: Training) -> tuple[Learner, State]:
        before = training.features.copy()
        tuned = replace(self.plugin).tune(training)
        self.require(type(tuned) is type(self.plugin), "must give a copy of itself from `tune`.")
        state = tuned.fit(training)
        self._require_unchanged(training.features, before, "tune` or `fit")
        return tuned, state

    def _require_unchanged(self, after: Floats, before: Floats, method: str) -> None:
        is_unchanged = np.array_equal(after, before, equal_nan=True)
        self.require(
            is_unchanged, f"changed the features in `{method}`. Others use them too: work on a copy."
        )


def learner_subjects(learner: Learner, inputs: Inputs) -> Iterator[LearnerSubject]:
    kinds = getattr(learner, "predicts", ())
    if not kinds or not set(kinds) <= _CLASSES.keys():
        raise AssertionError(
            f"{type(learner).__name__} needs `predicts`: a tuple of 'labels', 'scores' or both."
        )
    columns = 3 if learner.needs_training else 1
    samples = [_sample(classes, columns) for kind in kinds for classes in _CLASSES[kind]]
    for training in [inputs["training"]] if "training" in inputs else samples:
        yield LearnerSubject(learner, inputs, training)


def _sample(classes: int, columns: int) -> Training:
    """Features of shape (_ROWS, columns) in [0, 1], which rise with the target, plus noise."""
    levels = classes or 5
    target = np.arange(_ROWS) // 4 % levels
    noise = np.random.default_rng(0).random((_ROWS, columns))
    features = 0.4 * target[:, None] / (levels - 1) + 0.6 * noise
    return Training(
        features,
        target if classes else target.astype(float),
        classes,
        folds=np.arange(_ROWS) % 4,
        columns=tuple(f"feature-{number}" for number in range(columns)),
        labels=LABELS.get(classes, ()),
    )
