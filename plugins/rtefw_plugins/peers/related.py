"""The `related-peers` extractor."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rtefw.plugin import Batch, Floats, Grams, State, option, single_threaded_blas
from rtefw_plugins.peers.grades import OFFSET, OnGrades, alike_rows

# What any two questions have in common, so that "I don't know" is learned once for all.
_KINSHIP = 0.1
_ANSWERS_AT_ONCE = 500


class _Case(NamedTuple):
    references: str
    question: str
    answer: str


class RelatedPeers(OnGrades):
    """What the grades of answers to this question and to similar ones predict for this answer.

    One kernel ridge regression on all the training answers predicts how much likelier than usual each label
    is or, for scores, the standardised score. The kernel is (0.1 + r + r·q)(0.5 + a + a²), where r, q and a
    are how alike the references, the questions and the answers are in their character n-grams. So it also
    helps on a new question, if that is a variant of a graded one.

    The state holds hashes of n-grams and no text. That is no encryption: share such a model only with
    people who may read the answers.
    """

    name = "related-peers"

    regularisation: float = option(0.4, "The variance of a grade about the truth.", gt=0)
    most_peers: int = option(5000, "The most distinct answers to keep. Time grows with its cube.", ge=1)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(f"related-{column}" for column in (*self.labels, "score"))

    def fit(self, batch: Batch) -> State:
        from scipy.linalg import solve

        targets, cases = self._targets(batch), _cases(batch)
        rows = alike_rows(cases, self.most_peers)
        peers = [cases[same[0]] for same in rows]
        asked, numbers = _questions(peers)
        texts = [it.references for it in asked], [it.question for it in asked], [it.answer for it in peers]
        grams = [(it.hashes, it.starts) for it in map(Grams.of, texts)]
        state = {"grams": grams, "questions": numbers}
        kernel = np.diag([self.regularisation / len(same) for same in rows])
        means = np.array([targets[same].mean(axis=0) for same in rows])
        with single_threaded_blas():
            for block, values in self.with_state(state)._kernel(peers):
                kernel[block] += values
            return state | {"weights": solve(kernel.T, means, assume_a="pos", overwrite_a=True)}

    def extract(self, batch: Batch) -> Floats:
        values = np.empty((len(batch.spans), len(self.columns)))
        with single_threaded_blas():
            for block, kernel in self._kernel(list(_cases(batch).values())):
                values[block] = kernel @ self.state["weights"]
        return batch.spread(values)

    def _kernel(self, cases: Sequence[_Case]) -> Iterator[tuple[slice, Floats]]:
        """Some of the cases at a time, against every peer."""
        references, questions, answers = self._grams
        for start in range(0, len(cases), _ANSWERS_AT_ONCE):
            block = slice(start, start + _ANSWERS_AT_ONCE)
            asked, numbers = _questions(cases[block])
            by_reference = Grams.of([it.references for it in asked]).closeness(references)
            by_question = Grams.of([it.question for it in asked]).closeness(questions)
            related = (_KINSHIP + by_reference * (1 + by_question))[:, self.state["questions"]]
            alike = Grams.of([it.answer for it in cases[block]]).likeness(answers)
            yield block, related[numbers] * (OFFSET + alike * (1 + alike))

    @cached_property
    def _grams(self) -> list[Grams]:
        return [Grams(*arrays) for arrays in self.state["grams"]]


def _cases(batch: Batch) -> dict[int, _Case]:
    """Each pair, under its first row."""
    return {
        span.start: _Case(
            " ".join(sorted(batch.hypotheses[span])), batch.questions[span.start], batch.answers[span.start]
        )
        for span in batch.spans
    }


def _questions(cases: Sequence[_Case]) -> tuple[list[_Case], np.ndarray]:
    """The distinct questions, and the number of each case's."""
    numbers: dict[_Case, int] = {}
    own = np.array([numbers.setdefault(it._replace(answer=""), len(numbers)) for it in cases])
    return list(numbers), own
