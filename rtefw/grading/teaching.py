"""Learning from a teacher's marks where the model goes wrong on one question.

A grade is two outcomes: does the answer earn all the points and, if not, does it earn half? A Gaussian
process for each starts from the model's probability, and the marks bend it. The constants were chosen on
the training questions of SciEntsBank and Beetle, with probabilities from models that had not seen them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rtefw.grading import probit
from rtefw.grading.credit import ALL_CREDIT, HALF_CREDIT, NO_CREDIT, SHARES
from rtefw.grading.findings import ANSWERS_AT_ONCE, Findings
from rtefw.grading.kernel import Kernel, Traits
from rtefw.grading.wording import Shapes, Wording
from rtefw.plugin import Floats, Integers, digest_value, single_threaded_blas

_BETWEEN_OUTCOMES = np.array([[1, 0.15], [0.15, 1]])
_SUREST = 0.995
_HALF_UNKNOWN = 0.25
"""The chance of half the points rather than none, where the teacher gives halves and the model does not."""
_WORTH_OF_HALVES = 0.3
_WITHIN_GROUP = 0.8
"""How far an answer is drawn further to the marks of those with its very wording."""

_MOST_MARKS = 300
_MOST_CANDIDATES = 500


class _Answers(NamedTuple):
    traits: Traits
    means: Floats
    """The prior of the first outcome for every answer, then that of the second."""
    variances: Floats


class Teaching:
    """What some marks teach. An answer's chances depend on itself and the marked answers alone."""

    def __init__(self, found: Findings, wordings: Sequence[Wording], marked: Mapping[int, int]) -> None:
        """`marked` has the level of credit of some rows."""
        self._found, self._wordings = found, wordings
        self._by_wording: defaultdict[Wording, Floats] = defaultdict(lambda: np.zeros(len(SHARES)))
        for row, level in marked.items():
            self._by_wording[wordings[row]][level] += 1
        rows = self._sample(sorted(marked), _MOST_MARKS)
        given = np.array([marked[row] for row in rows.tolist()], np.intp)
        self._gives_halves = HALF_CREDIT in given
        self._kernel = Kernel.of_marked(self._shapes(rows), found.features[rows], np.take(SHARES, given))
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

    @cached_property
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
        chances = np.vstack(blocks)
        for row, wording in enumerate(self._wordings):
            if (given := self._by_wording.get(wording)) is not None:
                chances[row] += _WITHIN_GROUP * (given / given.sum() - chances[row])
        return chances

    def usefulness(self, students: Floats) -> Floats:
        """For each row, how many wrong grades a mark on it should put right: its own and other rows'.

        `students` is how many gave each answer.
        """
        whole = self.chances[:, ALL_CREDIT]
        lesser = _WORTH_OF_HALVES * self.chances[:, HALF_CREDIT:].min(axis=1)
        useful = students * (np.minimum(whole, 1 - whole) + lesser)
        novel = [row for row, wording in enumerate(self._wordings) if wording not in self._by_wording]
        if not novel:
            return useful
        rows = self._sample(novel, _MOST_CANDIDATES)
        weights, rest = students[rows] * len(novel) / len(rows), 1 - whole[rows]
        answers = self._answers(rows)
        with single_threaded_blas():
            kernel = answers.traits.covariance(answers.traits)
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
        traits = self._kernel.traits(self._shapes(rows), self._found.features[rows], rating)
        variances = np.tile(traits.variances(), 2)
        return _Answers(traits, probit.latent_mean(prior, variances), variances)

    def _shapes(self, rows: Integers) -> Shapes:
        return Shapes.of([self._wordings[row] for row in rows.tolist()])

    def _cross(self, answers: _Answers) -> Floats:
        """The kernel between both outcomes of these answers and the outcomes that were seen."""
        kernel = answers.traits.covariance(self._marked.traits)[:, self._rows]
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
