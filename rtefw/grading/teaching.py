"""Learning from a teacher's marks where the model goes wrong on one question.

A grade is two outcomes: does the answer earn all the points and, if not, does it earn half? A Gaussian
process for each starts from the model's probability, and the marks bend it. The constants were chosen on
the training questions of SciEntsBank and Beetle, with probabilities from models that had not seen them.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rtefw.grading import probit
from rtefw.grading.credit import ALL_CREDIT, HALF_CREDIT, NO_CREDIT
from rtefw.grading.findings import ANSWERS_AT_ONCE, Findings
from rtefw.grading.wording import Shapes, Wording
from rtefw.plugin import Floats, Integers, digest_value, single_threaded_blas

# How much of the model's error is shared by: all answers, those it rates alike, those worded alike, and
# those with like features.
_OFFSET, _SLOPE, _WORDING, _FEATURES = 1.0, 0.4, 10.0, 12.0
_BETWEEN_OUTCOMES = np.array([[1, 0.15], [0.15, 1]])
_SUREST = 0.995
_HALF_UNKNOWN = 0.25
"""The chance of half the points rather than none, where the teacher gives halves and the model does not."""
_WORTH_OF_HALVES = 0.3

_MOST_MARKS = 300
_MOST_CANDIDATES = 500


class _Answers(NamedTuple):
    shapes: Shapes
    traits: Floats
    """Vectors whose inner products are the part of the kernel that is not about wording."""
    variances: Floats
    means: Floats
    """The prior of the first outcome for every answer, then that of the second."""

    def kernel(self, others: "_Answers") -> Floats:
        return _WORDING * self.shapes.likeness(others.shapes) + self.traits @ others.traits.T


class Teaching:
    """What some marks teach. An answer's chances depend on itself and the marked answers alone."""

    def __init__(self, found: Findings, wordings: Sequence[Wording], marked: Mapping[int, int]) -> None:
        """`marked` has the level of credit of some rows."""
        self._found, self._wordings = found, wordings
        rows = self._sample(sorted(marked), _MOST_MARKS)
        given = np.array([marked[row] for row in rows.tolist()], np.intp)
        self._gives_halves = HALF_CREDIT in given
        self._centre, self._scale = _standardisation(found.features[rows])
        self._ridge = None
        if len(rows):
            self._marked = self._answers(rows)
            # The second outcome is seen only where the first was no.
            lesser = np.flatnonzero(given != ALL_CREDIT)
            self._outcomes = np.repeat([0, 1], [len(rows), len(lesser)])
            self._rows = np.concatenate([np.arange(len(rows)), lesser])
            seen = self._outcomes * len(rows) + self._rows
            signs = np.where(given[self._rows] == self._outcomes, 1.0, -1.0)
            with single_threaded_blas():
                self._ridge = probit.observe(self._marked.means[seen], self._cross(self._marked)[seen], signs)

    def chances(self) -> Floats:
        """For each row, the probabilities of all, half and none of the points."""
        if self._ridge is None:
            return self._found.chances
        blocks = []
        with single_threaded_blas():
            for start in range(0, len(self._wordings), ANSWERS_AT_ONCE):
                answers = self._answers(np.arange(start, min(start + ANSWERS_AT_ONCE, len(self._wordings))))
                means, explained = self._posterior(answers)
                variances = answers.variances - np.square(explained).sum(axis=1)
                whole, half = probit.probability(means, variances).reshape(2, -1)
                blocks.append(np.column_stack([whole, (1 - whole) * half, (1 - whole) * (1 - half)]))
        return np.vstack(blocks)

    def usefulness(self, chances: Floats, students: Floats) -> Floats:
        """For each row, how many wrong grades a mark on it should put right: its own and other rows'.

        `students` is how many gave each answer that is still unmarked.
        """
        whole = chances[:, ALL_CREDIT]
        lesser = _WORTH_OF_HALVES * chances[:, HALF_CREDIT:].min(axis=1)
        useful = students * (np.minimum(whole, 1 - whole) + lesser)
        unmarked = np.flatnonzero(students)
        if not len(unmarked):
            return useful
        rows = self._sample(unmarked.tolist(), _MOST_CANDIDATES)
        weights, rest = students[rows] * len(unmarked) / len(rows), 1 - whole[rows]
        answers = self._answers(rows)
        with single_threaded_blas():
            kernel = answers.kernel(answers)
            means, explained = (np.split(it, 2) for it in self._posterior(answers))
            first, second = (kernel - it @ it.T for it in explained)
            useful[rows] += probit.information(means[0], first, weights)
            useful[rows] += _WORTH_OF_HALVES * rest * probit.information(means[1], second, weights * rest)
        return useful

    def _answers(self, rows: Integers) -> _Answers:
        chances = self._found.chances[rows]
        half = chances[:, HALF_CREDIT] / (chances[:, HALF_CREDIT] + chances[:, NO_CREDIT] + 1e-12)
        if self._gives_halves:
            half[self._found.beliefs[rows, HALF_CREDIT] == 0] = _HALF_UNKNOWN
        prior = np.concatenate([chances[:, ALL_CREDIT], half]).clip(1 - _SUREST, _SUREST)
        rating = probit.latent_mean(prior[: len(rows)], np.zeros(len(rows)))
        features = np.nan_to_num(np.tanh((self._found.features[rows] - self._centre) / self._scale))
        traits = np.column_stack(
            [
                np.full(len(rows), _OFFSET**0.5),
                _SLOPE**0.5 * rating,
                (_FEATURES / features.shape[1]) ** 0.5 * features,
            ]
        )
        shapes = Shapes.of([self._wordings[row] for row in rows.tolist()])
        variances = np.tile(_WORDING * shapes.grams.own_likeness() + np.square(traits).sum(axis=1), 2)
        return _Answers(shapes, traits, variances, probit.latent_mean(prior, variances))

    def _cross(self, answers: _Answers) -> Floats:
        """The kernel between both outcomes of these answers and the outcomes that were seen."""
        kernel = answers.kernel(self._marked)[:, self._rows]
        return np.vstack([kernel * shared[self._outcomes] for shared in _BETWEEN_OUTCOMES])

    def _posterior(self, answers: _Answers) -> tuple[Floats, Floats]:
        """The latent means, and what `KernelRidge.explained` gives."""
        if self._ridge is None:
            return answers.means, np.empty((len(answers.means), 0))
        cross = self._cross(answers)
        return answers.means + self._ridge.mean(cross), self._ridge.explained(cross)

    def _sample(self, rows: list[int], most: int) -> Integers:
        """At most so many of the rows, chosen by their texts alone."""
        if len(rows) > most:
            rows = sorted(rows, key=lambda row: digest_value(self._found.texts[row]))[:most]
        return np.array(rows, np.intp)


def _standardisation(features: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and deviation. A column that is constant, or ever unknown, is scaled to nothing."""
    if not len(features):
        return np.zeros(features.shape[1]), np.full(features.shape[1], np.inf)
    deviation = features.std(axis=0)
    return features.mean(axis=0), np.where(deviation > 1e-6, deviation, np.inf)
