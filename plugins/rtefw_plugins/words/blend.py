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
        moments = {"mean": mean, "covariance": centred.T @ centred / len(centred)}
        ramps = self._ramps(_impute(features, moments))
        bias, slopes = _fit_logistic(
            ramps.reshape(len(gold), -1), (rankdata(gold) - 0.5) / len(gold), self.penalty
        )
        slopes = slopes.reshape(-1, self.segments)
        # A feature weighs as much as its part of the sum varies.
        return moments | {"bias": bias, "slopes": slopes, "weights": (ramps * slopes).sum(axis=2).std(axis=0)}

    def predict(self, features: Floats) -> Estimate:
        scores = _logistic(self.state["bias"] + self.contributions(features).sum(axis=1))
        scores[_all_one(features)] = 1
        weights, known = self.state["weights"], ~np.isnan(features)
        scores[~known.any(axis=1) | (known @ weights < self.least_known * weights.sum())] = np.nan
        return Estimate(scores)

    def contributions(self, features: Floats) -> Floats:
        """(n_rows, n_features): what each feature adds to the log-odds of each row's score."""
        return (self._ramps(_impute(features, self.state)) * self.state["slopes"]).sum(axis=2)

    def explain(self, row: Floats, columns: Sequence[str]) -> list[str]:
        if _all_one(row[None])[0]:
            return ["Every known feature is 1, and so is the score."]
        if np.isnan(self.predict(row[None]).values[0]):
            return ["The known features carry too little of the weight."]
        [parts] = self.contributions(row[None])
        log_odds = self.state["bias"] + parts.sum()
        return [
            f"{self.state['bias']:+.3f} to start",
            *(
                f"{part:+.3f} {column}" + ", estimated from the others" * is_unknown
                for part, column, is_unknown in zip(parts, columns, np.isnan(row).tolist(), strict=True)
            ),
            f"{log_odds:+.3f} in all: the log-odds of {_logistic(log_odds):.3f}",
        ]

    def _ramps(self, features: Floats) -> Floats:
        """(n_rows, n_features, segments): a basis of ramps, each rising over one segment of [0, 1]."""
        ramps = np.clip(features[:, :, None] * self.segments - np.arange(self.segments), 0, 1)
        # Scaled so that a straight line has the same penalty in any number of pieces.
        return ramps / np.sqrt(self.segments)


def _fit_logistic(features: Floats, targets: Floats, penalty: float) -> tuple[float, Floats]:
    """A logistic regression with no negative weight and fractional targets, which scikit-learn lacks."""
    from scipy.optimize import minimize

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights = parameters[1:]
        log_odds = parameters[0] + features @ weights
        errors = (_logistic(log_odds) - targets) / len(targets)
        value = np.mean(np.logaddexp(0, log_odds) - targets * log_odds) + penalty * weights @ weights / 2
        return float(value), np.r_[errors.sum(), errors @ features + penalty * weights]

    bounds = [(None, None), *[(0, None)] * features.shape[1]]
    tolerances = {"ftol": 1e-14, "gtol": 1e-9}
    best = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, options=tolerances).x
    return float(best[0]), best[1:]


def _all_one(features: Floats) -> NDArray[np.bool_]:
    return np.fmin.reduce(features, axis=1) == 1


def _logistic(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


def _impute(features: Floats, moments: State) -> Floats:
    """(n_rows, n_features), with each NaN replaced by its linear estimate from the row's known values."""
    mean, covariance = moments["mean"], moments["covariance"]
    imputed, unknown = features.copy(), np.isnan(features)
    incomplete = np.flatnonzero(unknown.any(axis=1))
    patterns, pattern_of_row = np.unique(unknown[incomplete], axis=0, return_inverse=True)
    for number, missing in enumerate(patterns):
        rows = incomplete[pattern_of_row.ravel() == number]
        known = ~missing
        slopes = np.linalg.pinv(covariance[np.ix_(known, known)], 1e-9) @ covariance[np.ix_(known, missing)]
        deviations = features[np.ix_(rows, known)] - mean[known]
        imputed[np.ix_(rows, missing)] = mean[missing] + deviations @ slopes
    return imputed
