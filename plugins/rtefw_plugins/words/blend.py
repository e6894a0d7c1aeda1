"""A learner that makes one similarity out of several."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Estimate, Floats, Learner, RtefwError, State, Training, option


class SimilarityBlend(Learner):
    """Blends similarities into one that rises with each of them.

    Each feature, a similarity in [0, 1], goes through its own rising, piecewise-linear curve. The logistic
    function of their sum is fitted by cross-entropy to the gold's rank. So the score lies in [0, 1] whatever
    the gold's scale, and estimates the share of the training pairs that are less alike.

    An unknown feature is estimated from the known ones, by their covariance in training. The pair itself is
    unknown if the known features carry too little of the weight. Otherwise, where every known feature is 1,
    as for a word and itself, the score is 1.
    """

    name = "similarity-blend"
    predicts = ("scores",)
    accepts_unknown = True

    segments: int = option(4, "Straight pieces in each feature's curve.", ge=1, le=50)
    penalty: float = option(0.001, "Strength of the ridge penalty on the curves' slopes.", gt=0)
    least_known: float = option(
        0.25, "The share of the learned weight that a pair's known features must carry.", ge=0, le=1
    )

    def fit(self, training: Training) -> State:
        from scipy.stats import rankdata

        if np.any((training.features < 0) | (training.features > 1)):
            raise RtefwError(
                f"'{self.name}' blends similarities, but a feature lies outside [0, 1]. "
                "Remove that feature, or use another learner."
            )
        rows = ~np.isnan(training.features).all(axis=1) & ~_all_one(training.features)
        features, gold = training.features[rows], training.target[rows]
        if len(np.unique(gold)) < 2:
            raise RtefwError(f"'{self.name}' needs known pairs with different scores. Add training pairs.")
        mean = np.nansum(features, axis=0) / np.maximum((~np.isnan(features)).sum(axis=0), 1)
        centred = np.nan_to_num(features - mean)
        spread = {"mean": mean, "covariance": centred.T @ centred / len(centred)}
        pieces = self._pieces(_completed(features, spread))
        bias, slopes = _solve(pieces.reshape(len(gold), -1), (rankdata(gold) - 0.5) / len(gold), self.penalty)
        slopes = slopes.reshape(-1, self.segments)
        # A feature weighs as much as its part of the sum varies.
        return spread | {"bias": bias, "slopes": slopes, "weights": (pieces * slopes).sum(axis=2).std(axis=0)}

    def predict(self, features: Floats) -> Estimate:
        scores = _logistic(self.state["bias"] + self.contributions(features).sum(axis=1))
        scores[_all_one(features)] = 1
        weights, known = self.state["weights"], ~np.isnan(features)
        scores[~known.any(axis=1) | (known @ weights < self.least_known * weights.sum())] = np.nan
        return Estimate(scores)

    def contributions(self, features: Floats) -> Floats:
        """What each feature adds to the log-odds of each row's score."""
        return (self._pieces(_completed(features, self.state)) * self.state["slopes"]).sum(axis=2)

    def explain(self, row: Floats, columns: Sequence[str]) -> list[str]:
        if _all_one(row[None])[0]:
            return ["Every known feature is 1, and so is the score."]
        if np.isnan(self.predict(row[None]).values[0]):
            return ["The known features carry too little of the weight."]
        [parts] = self.contributions(row[None])
        odds = self.state["bias"] + parts.sum()
        return [
            f"{self.state['bias']:+.3f} to start",
            *(
                f"{part:+.3f} {column}" + ", estimated from the others" * is_unknown
                for part, column, is_unknown in zip(parts, columns, np.isnan(row).tolist(), strict=True)
            ),
            f"{odds:+.3f} in all: the log-odds of {_logistic(odds):.3f}",
        ]

    def _pieces(self, features: Floats) -> Floats:
        """How far each value has got along each piece of its curve."""
        pieces = np.clip(features[:, :, None] * self.segments - np.arange(self.segments), 0, 1)
        # Scaled so that a straight line has the same penalty in any number of pieces.
        return pieces / np.sqrt(self.segments)


def _solve(features: Floats, targets: Floats, penalty: float) -> tuple[float, Floats]:
    """The bias and weights of a logistic regression with no negative weight."""
    from scipy.optimize import minimize

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights = parameters[1:]
        odds = parameters[0] + features @ weights
        errors = (_logistic(odds) - targets) / len(targets)
        value = np.mean(np.logaddexp(0, odds) - targets * odds) + penalty * weights @ weights / 2
        return float(value), np.r_[errors.sum(), errors @ features + penalty * weights]

    bounds = [(None, None), *[(0, None)] * features.shape[1]]
    tolerances = {"ftol": 1e-14, "gtol": 1e-9}
    best = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, options=tolerances).x
    return float(best[0]), best[1:]


def _all_one(features: Floats) -> NDArray[np.bool_]:
    return np.fmin.reduce(features, axis=1) == 1


def _logistic(odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -odds))


def _completed(features: Floats, spread: State) -> Floats:
    """The features with each unknown value replaced by its linear estimate from the row's known ones."""
    mean, covariance = spread["mean"], spread["covariance"]
    completed, unknown = features.copy(), np.isnan(features)
    incomplete = np.flatnonzero(unknown.any(axis=1))
    patterns, pattern_of_row = np.unique(unknown[incomplete], axis=0, return_inverse=True)
    for number, gaps in enumerate(patterns):
        rows = incomplete[pattern_of_row.ravel() == number]
        slopes = np.linalg.pinv(covariance[np.ix_(~gaps, ~gaps)], 1e-9) @ covariance[np.ix_(~gaps, gaps)]
        completed[np.ix_(rows, gaps)] = mean[gaps] + (features[np.ix_(rows, ~gaps)] - mean[~gaps]) @ slopes
    return completed
