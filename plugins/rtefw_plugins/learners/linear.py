"""Linear models on standardised features, with a penalty chosen by cross-validation, and the identity."""

from abc import abstractmethod
from dataclasses import replace
from typing import Self

import numpy as np

from rtefw.plugin import Estimate, Floats, Learner, RtefwError, State, Training, in_parallel, option
from rtefw_plugins.learners.numerics import log_loss, scale, softmax, to_unit_variance

_PENALTIES = (1000.0, 100.0, 10.0, 1.0, 0.1, 0.01)


class _Linear(Learner):
    penalty: float | None = option(
        None, "Weight of the L2 penalty. By default, the best of 0.01 to 1000.", gt=0
    )

    @abstractmethod
    def _loss(self, features: Floats, gold: np.ndarray) -> float:
        """Of the fitted model, summed over the rows."""

    def tune(self, training: Training) -> Self:
        if self.penalty is not None:
            return self

        def held_out_loss(candidate: Self) -> float:
            total = 0.0
            for rows, held in training.splits():
                part = replace(training, features=training.features[rows], target=training.target[rows])
                fitted = candidate.with_state(candidate.fit(part))
                total += fitted._loss(training.features[held], training.target[held])
            return total

        candidates = [replace(self, penalty=penalty) for penalty in _PENALTIES]
        losses = list(in_parallel(held_out_loss, candidates, threads=True))
        return candidates[int(np.argmin(losses))]

    def _weighted_sum(self, features: Floats) -> Floats:
        return scale(features, self.state["scaling"]) @ self.state["weights"] + self.state["bias"]


class Logistic(_Linear):
    """Multinomial logistic regression.

    It minimises the summed log loss plus penalty / 2 times the squared weights. The penalty is chosen by
    held-out log loss.
    """

    name = "logistic"
    predicts = ("labels",)
    requires = ("scikit-learn",)

    def _loss(self, features: Floats, gold: np.ndarray) -> float:
        return log_loss(softmax(self._weighted_sum(features)), gold)

    def fit(self, training: Training) -> State:
        from sklearn.linear_model import LogisticRegression

        assert self.penalty is not None
        scaling = to_unit_variance(training.features)
        # Row weights stand in for the penalty's parameter, which scikit-learn 1.10 renames.
        row_weights = np.full(len(training.target), 1 / self.penalty)
        fitted = LogisticRegression(max_iter=5000)
        fitted.fit(scale(training.features, scaling), training.target, row_weights)
        # A class that a fold lacks is impossible. Of two classes, scikit-learn weights only the second.
        weights = np.zeros((training.features.shape[1], training.classes))
        bias = np.full(training.classes, -np.inf)
        bias[fitted.classes_] = 0
        weighted = fitted.classes_[-len(fitted.coef_) :]
        weights[:, weighted], bias[weighted] = fitted.coef_.T, fitted.intercept_
        return {"scaling": scaling, "weights": weights, "bias": bias}

    def predict(self, features: Floats) -> Estimate:
        logits = self._weighted_sum(features)
        return Estimate(logits.argmax(axis=1), softmax(logits))


class Ridge(_Linear):
    """Ridge regression, for numeric scores.

    The penalty is chosen by squared error. Predictions are kept within the range of the training scores.
    """

    name = "ridge"
    predicts = ("scores",)
    requires = ("scikit-learn",)

    def _loss(self, features: Floats, gold: np.ndarray) -> float:
        return ((self.predict(features).values - gold) ** 2).sum()

    def fit(self, training: Training) -> State:
        from sklearn import linear_model

        scaling = to_unit_variance(training.features)
        fitted = linear_model.Ridge(self.penalty).fit(scale(training.features, scaling), training.target)
        score_range = [training.target.min(), training.target.max()]
        return {"scaling": scaling, "weights": fitted.coef_, "bias": fitted.intercept_, "range": score_range}

    def predict(self, features: Floats) -> Estimate:
        return Estimate(self._weighted_sum(features).clip(*self.state["range"]))


class Identity(Learner):
    """Takes the recipe's one feature as the score, and learns nothing."""

    name = "identity"
    predicts = ("scores",)
    needs_training = False
    accepts_unknown = True

    def fit(self, training: Training) -> State:
        if (columns := training.features.shape[1]) != 1:
            raise RtefwError(
                f"The learner 'identity' takes one column, but the features have {columns}. "
                "Keep one feature, or combine them with --set learner=ridge."
            )
        return {}

    def predict(self, features: Floats) -> Estimate:
        return Estimate(features[:, 0])
