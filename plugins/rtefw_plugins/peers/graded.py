"""The `graded-peers` extractor."""

from collections import defaultdict
from functools import cached_property
from itertools import accumulate

import numpy as np

from rtefw.plugin import Batch, Floats, Grams, KernelRidge, State, option, single_threaded_blas
from rtefw_plugins.peers.grades import OFFSET, OnGrades, alike_rows
from rtefw_plugins.peers.questions import Directory, Identity, spans_by_question, training_questions

_ANSWERS_AT_ONCE = 2000


class GradedPeers(OnGrades):
    """What the grades of other answers to the same question predict for this one.

    For each question, kernel ridge regression on the answers' character n-grams predicts how much likelier
    than in all the training data each label is or, for scores, the standardised score. `evidence`, from 0
    to 1, is the share of the answer's variance that its peers explain. Every column is 0 for a question with
    no graded answers. A question is known by its text and its references together; a saved model also finds
    it from some of its references, or without its text, where only one fits.

    The state holds hashes of n-grams and no text. That is no encryption: share such a model only with
    people who may read the answers.
    """

    name = "graded-peers"

    regularisation: float = option(0.1, "The variance of a grade about the truth.", gt=0)
    most_peers: int = option(1000, "The most distinct answers to keep for a question.", ge=1)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(f"peers-{column}" for column in (*self.labels, "score", "evidence"))

    def fit(self, batch: Batch) -> State:
        targets = self._targets(batch)
        questions = training_questions(batch)
        peers = [
            alike_rows({it.start: batch.answers[it.start] for it in spans}, self.most_peers)
            for spans in questions.values()
        ]
        rows = [same for question in peers for same in question]
        grams = Grams.of([batch.answers[same[0]] for same in rows])
        return {
            "questions": list(questions),
            "first_peers": list(accumulate(map(len, peers), initial=0)),
            "hashes": grams.hashes,
            "starts": grams.starts,
            "counts": np.array(list(map(len, rows))),
            "targets": np.array([targets[same].sum(axis=0) / len(same) for same in rows]),
        }

    def extract(self, batch: Batch) -> Floats:
        spans: defaultdict[int, list[slice]] = defaultdict(list)
        for asked, own in spans_by_question(batch).items():
            if (number := self._directory.find(asked)) is not None:
                spans[number] += own
        values = np.zeros((len(batch), len(self.columns)))
        if spans:
            with single_threaded_blas():
                for number, own in spans.items():
                    self._fill(values, batch, number, own)
        return values

    def _fill(self, values: Floats, batch: Batch, question: int, spans: list[slice]) -> None:
        peers, ridge = self._regression(question)
        for start in range(0, len(spans), _ANSWERS_AT_ONCE):
            block = spans[start : start + _ANSWERS_AT_ONCE]
            grams = Grams.of([batch.answers[span.start] for span in block])
            cross = grams.likeness(peers) + OFFSET
            evidence = np.square(ridge.explained(cross)).sum(axis=1) / (grams.own_likeness() + OFFSET)
            for span, row in zip(block, np.column_stack([ridge.mean(cross), evidence]), strict=True):
                values[span] = row

    def _regression(self, question: int) -> tuple[Grams, KernelRidge]:
        if question not in self._solved:
            own = slice(*self.state["first_peers"][question : question + 2])
            peers = Grams(self.state["hashes"], self.state["starts"])[own]
            noise = self.regularisation / self.state["counts"][own]
            kernel = peers.likeness(peers) + OFFSET
            self._solved[question] = peers, KernelRidge(kernel, self.state["targets"][own], noise)
        return self._solved[question]

    @cached_property
    def _solved(self) -> dict[int, tuple[Grams, KernelRidge]]:
        return {}

    @cached_property
    def _directory(self) -> Directory:
        return Directory(Identity(*question) for question in self.state["questions"])
