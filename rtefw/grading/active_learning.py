"""Learning from a teacher's marks where the model goes wrong on one question, and which mark to ask for next.

A grade is two outcomes: does the answer earn all the points and, if not, does it earn half? A Gaussian
process for each has the model's probability as its prior, and is fitted to the marks. An array of shape
(2 * answers,) has the first outcome of every answer, and then the second.

The constants were chosen on the training questions of SciEntsBank and Beetle, with probabilities from models
that had not seen them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rtefw.grading import probit
from rtefw.grading.distribution import Distribution
from rtefw.grading.kernel import Embeddings, Kernel
from rtefw.grading.policy import ALL_CREDIT, HALF_CREDIT, NO_CREDIT, SHARES, level_of
from rtefw.grading.scoring import ANSWERS_AT_ONCE, Scores
from rtefw.grading.wording import NgramVectors, Wording
from rtefw.plugin import Floats, Integers, KernelRidge, digest_value, single_threaded_blas

_OUTCOME_CORRELATION = np.array([[1, 0.15], [0.15, 1]])
_MOST_CERTAIN_PRIOR = 0.995
# The prior of half the points rather than none, where the teacher gives halves and the model never does.
_PRIOR_OF_HALF = 0.25
# How much confusing half with none matters, against an error about full credit.
_COST_OF_HALVES = 0.3
# The weight of the marks on answers with the very same wording, against the Gaussian process.
_SAME_WORDING_WEIGHT = 0.8
# A partial mark counts by this power of its answer's closeness, and the scorer's own share as one at 0.4.
_CLOSENESS_POWER = 6
_WEIGHT_OF_OWN_SHARE = 0.4**_CLOSENESS_POWER
_MOST_MARKS = 300
_MOST_CANDIDATES = 500


class _Latents(NamedTuple):
    """The prior of some answers' latent values. `means` and `variances` have the shape (2 * answers,)."""

    embeddings: Embeddings
    means: Floats
    variances: Floats


class _Prior(NamedTuple):
    scores: Scores
    wordings: Sequence[Wording]
    kernel: Kernel
    teacher_gives_halves: bool

    def at(self, rows: Integers) -> _Latents:
        credit = self.scores.credit[rows]
        half = credit[:, HALF_CREDIT] / (credit[:, HALF_CREDIT] + credit[:, NO_CREDIT] + 1e-12)
        if self.teacher_gives_halves:
            half[self.scores.label_probabilities[rows, HALF_CREDIT] == 0] = _PRIOR_OF_HALF
        yes = np.concatenate([credit[:, ALL_CREDIT], half]).clip(1 - _MOST_CERTAIN_PRIOR, _MOST_CERTAIN_PRIOR)
        ratings = probit.latent_mean(yes[: len(rows)], np.zeros(len(rows)))
        embeddings = self.kernel.embed(_ngrams(self.wordings, rows), self.scores.features[rows], ratings)
        variances = np.tile(embeddings.variances(), 2)
        return _Latents(embeddings, probit.latent_mean(yes, variances), variances)


class _Observations(NamedTuple):
    """The outcomes that the marks show. `answers` and `outcomes` have the shape (observations,)."""

    marked: Embeddings
    answers: Integers
    """Indices into `marked`."""
    outcomes: Integers
    """0 for the first outcome, and 1 for the second."""

    def covariance(self, latents: _Latents) -> Floats:
        """Shape (2 * answers, observations)."""
        kernel = latents.embeddings.covariance(self.marked)[:, self.answers]
        return np.vstack([kernel * correlations[self.outcomes] for correlations in _OUTCOME_CORRELATION])


@dataclass(frozen=True)
class ActiveLearner:
    """What some marks teach. An answer's probabilities depend on itself and the marked answers alone."""

    _prior: _Prior
    _fitted: tuple[_Observations, KernelRidge] | None
    """None without marks."""
    _marks_by_wording: Mapping[Wording, Floats]
    """The number of marks at each level, shape (3,)."""
    _partial_marks: Mapping[int, float]
    """By row, the shares between 0 and 1 that the teacher gave."""

    @cached_property
    def parts(self) -> Sequence[Distribution]:
        """As `Scores.parts`, with a vote for each partial mark. The closer its answer, the more it counts."""
        scores, wordings = self._prior.scores, self._prior.wordings
        given = sorted(set(self._partial_marks.values()))
        if not given or all([*part] == given for part in scores.parts):
            return scores.parts
        rows = _sample(sorted(self._partial_marks), scores.texts, _MOST_MARKS)
        marked = _ngrams(wordings, rows)
        is_given = np.equal.outer([self._partial_marks[row] for row in rows.tolist()], given)
        parts = []
        for start in range(0, len(wordings), ANSWERS_AT_ONCE):
            closeness = NgramVectors.of(wordings[start : start + ANSWERS_AT_ONCE]).closeness(marked)
            for row, votes in enumerate((closeness**_CLOSENESS_POWER @ is_given).tolist(), start):
                weights = dict(zip(given, votes, strict=True))
                for share, probability in scores.parts[row].items():
                    weights[share] = weights.get(share, 0) + _WEIGHT_OF_OWN_SHARE * probability
                total = sum(weights.values())
                parts.append({share: weight / total for share, weight in weights.items()})
        return parts

    @cached_property
    def credit(self) -> Floats:
        """Shape (texts, 3): the probabilities of all, half and none of the points."""
        if self._fitted is None:
            return self._prior.scores.credit
        wordings, blocks = self._prior.wordings, []
        with single_threaded_blas():
            for start in range(0, len(wordings), ANSWERS_AT_ONCE):
                latents = self._prior.at(np.arange(start, min(start + ANSWERS_AT_ONCE, len(wordings))))
                means, explained = self._posterior(latents)
                variances = latents.variances - np.square(explained).sum(axis=1)
                whole, half = probit.probability(means, variances).reshape(2, -1)
                blocks.append(np.column_stack([whole, (1 - whole) * half, (1 - whole) * (1 - half)]))
        credit = np.vstack(blocks)
        for row, wording in enumerate(wordings):
            if (counts := self._marks_by_wording.get(wording)) is not None:
                credit[row] += _SAME_WORDING_WEIGHT * (counts / counts.sum() - credit[row])
        return credit

    def usefulness(self, students: Floats) -> Floats:
        """For each text, how many wrong grades a mark on it should put right: its own and other texts'.

        `students` is how many gave each text. It and the result have the shape (texts,).
        """
        whole = self.credit[:, ALL_CREDIT]
        error_about_half = _COST_OF_HALVES * self.credit[:, HALF_CREDIT:].min(axis=1)
        useful = students * (np.minimum(whole, 1 - whole) + error_about_half)
        wordings = enumerate(self._prior.wordings)
        unmarked = [row for row, wording in wordings if wording not in self._marks_by_wording]
        if not unmarked:
            return useful
        rows = _sample(unmarked, self._prior.scores.texts, _MOST_CANDIDATES)
        weights, not_whole = students[rows] * len(unmarked) / len(rows), 1 - whole[rows]
        latents = self._prior.at(rows)
        with single_threaded_blas():
            kernel = latents.embeddings.covariance(latents.embeddings)
            means, explained = (np.split(array, 2) for array in self._posterior(latents))
            first, second = (kernel - factor @ factor.T for factor in explained)
            useful[rows] += probit.expected_gain(means[0], first, weights)
            gain_about_half = probit.expected_gain(means[1], second, weights * not_whole)
            useful[rows] += _COST_OF_HALVES * not_whole * gain_about_half
        return useful

    def _posterior(self, latents: _Latents) -> tuple[Floats, Floats]:
        """The means (2 * answers,), and the matrix of `KernelRidge.explained` (2 * answers, observations)."""
        if self._fitted is None:
            return latents.means, np.empty((len(latents.means), 0))
        observations, regression = self._fitted
        cross = observations.covariance(latents)
        return latents.means + regression.mean(cross), regression.explained(cross)


def fit_learner(scores: Scores, wordings: Sequence[Wording], marked: Mapping[int, float]) -> ActiveLearner:
    """`wordings` has one for each of the scores' texts, and `marked` the teacher's share for some rows."""
    by_wording: defaultdict[Wording, Floats] = defaultdict(lambda: np.zeros(len(SHARES)))
    for row, share in marked.items():
        by_wording[wordings[row]][level_of(share)] += 1
    rows = _sample(sorted(marked), scores.texts, _MOST_MARKS)
    levels = np.array([level_of(marked[row]) for row in rows.tolist()], np.intp)
    kernel = Kernel.fit(_ngrams(wordings, rows), scores.features[rows], np.take(SHARES, levels))
    prior = _Prior(scores, wordings, kernel, teacher_gives_halves=HALF_CREDIT in levels)
    fitted = _fit_marks(prior.at(rows), levels) if marked else None
    return ActiveLearner(
        prior, fitted, by_wording, {row: share for row, share in marked.items() if 0 < share < 1}
    )


def _fit_marks(latents: _Latents, levels: Integers) -> tuple[_Observations, KernelRidge]:
    # The second outcome is seen only where the first was no.
    lesser = np.flatnonzero(levels != ALL_CREDIT)
    answers = np.concatenate([np.arange(len(levels)), lesser])
    outcomes = np.repeat([0, 1], [len(levels), len(lesser)])
    observations = _Observations(latents.embeddings, answers, outcomes)
    seen = outcomes * len(levels) + answers
    # Outcome 0 is yes at level 0, all the points, and outcome 1 at level 1, half.
    signs = np.where(levels[answers] == outcomes, 1.0, -1.0)
    with single_threaded_blas():
        return observations, probit.fit(latents.means[seen], observations.covariance(latents)[seen], signs)


def _ngrams(wordings: Sequence[Wording], rows: Integers) -> NgramVectors:
    return NgramVectors.of([wordings[row] for row in rows.tolist()])


def _sample(rows: list[int], texts: Sequence[str], most: int) -> Integers:
    """At most so many of the rows, chosen by their texts so that their order does not matter."""
    if len(rows) > most:
        rows = sorted(rows, key=lambda row: digest_value(texts[row]))[:most]
    return np.array(rows, np.intp)
