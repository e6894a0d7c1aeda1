"""Features that predict an answer's grade from graded answers ("peers"), by kernel ridge regression."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from rtefw.plugin import (
    Batch,
    Extractor,
    Floats,
    Grams,
    KernelRidge,
    LearnsFrom,
    RtefwError,
    State,
    digest_value,
    option,
    single_threaded_blas,
)
from rtefw_plugins.peers.questions import QuestionDigest, QuestionIndex, spans_by_question, training_questions

_LABELS = (
    "correct",
    "partially_correct_incomplete",
    "contradictory",
    "irrelevant",
    "non_domain",
    "incorrect",
)
# Constant terms of the kernels. That for answers lets the regression learn how hard each question is, and
# that for questions lets it learn once what holds for all of them, such as the grade of "I don't know".
_ANSWER_BIAS, _QUESTION_BIAS = 0.5, 0.1
# Larger blocks of the kernel matrix outgrow the processor's cache.
_ANSWERS_AT_ONCE = 200


class _PeerExtractor(Extractor):
    requires = ("scipy",)

    labels: tuple[str, ...] = option(_LABELS, "The labels of the data. Each has a column; scores need none.")

    @property
    def learns_from(self) -> LearnsFrom:
        return LearnsFrom.LABELS

    def _targets(self, batch: Batch) -> Floats:
        """(n_rows, n_labels + 1): the one-hot label and the standardised score, each less its mean."""
        targets = np.zeros((len(batch), len(self.labels) + 1))
        firsts = [span.start for span in batch.spans]
        for row in firsts:
            gold = batch.pairs[row].gold
            if not isinstance(gold, str):
                targets[row, -1] = gold
            elif gold in self.labels:
                targets[row, self.labels.index(gold)] = 1
            else:
                found = ", ".join(sorted({str(pair.gold) for pair in batch.pairs}))
                raise RtefwError(
                    f"{batch.pairs[row].place}: '{self.name}' has no column for the label '{gold}'. "
                    f"Give it the option `labels: [{found}]`."
                )
        if firsts:
            targets[:, -1] /= targets[firsts, -1].std() or 1
            targets -= targets[firsts].mean(axis=0)
        return targets


def _group_rows(keys: dict[int, Any], most: int) -> list[list[int]]:
    """The rows that share each key. Where keys are too many, a sample that no row order changes."""
    rows: dict[Any, list[int]] = {}
    for row, key in keys.items():
        rows.setdefault(key, []).append(row)
    return [rows[key] for key in sorted(rows, key=digest_value if len(rows) > most else None)[:most]]


class GradedPeers(_PeerExtractor):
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

    regularisation: float = option(0.1, "The ridge penalty: the variance of the noise in a grade.", gt=0)
    most_peers: int = option(1000, "The most distinct answers to keep for a question.", ge=1)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(f"peers-{column}" for column in (*self.labels, "score", "evidence"))

    def fit(self, batch: Batch) -> State:
        targets = self._targets(batch)
        questions = training_questions(batch)
        peers = [
            _group_rows({span.start: batch.answers[span.start] for span in spans}, self.most_peers)
            for spans in questions.values()
        ]
        rows = [group for question in peers for group in question]
        grams = Grams.of([batch.answers[group[0]] for group in rows])
        return {
            "questions": list(questions),
            "first_peers": list(accumulate(map(len, peers), initial=0)),
            "hashes": grams.hashes,
            "starts": grams.starts,
            "counts": np.array(list(map(len, rows))),
            "targets": np.array([targets[group].sum(axis=0) / len(group) for group in rows]),
        }

    def extract(self, batch: Batch) -> Floats:
        spans: defaultdict[int, list[slice]] = defaultdict(list)
        for asked, own in spans_by_question(batch).items():
            if (number := self._question_index.find(asked)) is not None:
                spans[number] += own
        values = np.zeros((len(batch), len(self.columns)))
        for number, own in spans.items():
            for start in range(0, len(own), _ANSWERS_AT_ONCE):
                block = own[start : start + _ANSWERS_AT_ONCE]
                predicted = self._predict(number, [batch.answers[span.start] for span in block])
                for span, row in zip(block, predicted, strict=True):
                    values[span] = row
        return values

    @single_threaded_blas()
    def _predict(self, question: int, answers: list[str]) -> Floats:
        """(n_answers, n_columns) for answers to one of the training questions."""
        peers, ridge = self._regression(question)
        grams = Grams.of(answers)
        cross = grams.likeness(peers) + _ANSWER_BIAS
        evidence = np.square(ridge.explained(cross)).sum(axis=1) / (grams.own_likeness() + _ANSWER_BIAS)
        return np.column_stack([ridge.mean(cross), evidence])

    def _regression(self, question: int) -> tuple[Grams, KernelRidge]:
        if question not in self._solved:
            own = slice(*self.state["first_peers"][question : question + 2])
            peers = Grams(self.state["hashes"], self.state["starts"])[own]
            noise = self.regularisation / self.state["counts"][own]
            kernel = peers.likeness(peers) + _ANSWER_BIAS
            self._solved[question] = peers, KernelRidge(kernel, self.state["targets"][own], noise)
        return self._solved[question]

    @cached_property
    def _solved(self) -> dict[int, tuple[Grams, KernelRidge]]:
        return {}

    @cached_property
    def _question_index(self) -> QuestionIndex:
        return QuestionIndex(QuestionDigest(*question) for question in self.state["questions"])


class _Texts(NamedTuple):
    references: str
    question: str
    answer: str


class RelatedPeers(_PeerExtractor):
    """What the grades of answers to this question and to similar ones predict for this answer.

    One kernel ridge regression on all the training answers predicts how much likelier than usual each label
    is or, for scores, the standardised score. The kernel is (0.1 + r + r·q)(0.5 + a + a²), where r, q and a
    are how alike the references, the questions and the answers are in their character n-grams. So it also
    helps on a new question, if that is a variant of a graded one.

    The state holds hashes of n-grams and no text. That is no encryption: share such a model only with
    people who may read the answers.
    """

    name = "related-peers"

    regularisation: float = option(0.4, "The ridge penalty: the variance of the noise in a grade.", gt=0)
    most_peers: int = option(5000, "The most distinct answers to keep. Time grows with its cube.", ge=1)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(f"related-{column}" for column in (*self.labels, "score"))

    def fit(self, batch: Batch) -> State:
        from scipy.linalg import solve

        targets, pairs = self._targets(batch), _pair_texts(batch)
        rows = _group_rows(pairs, self.most_peers)
        peers = [pairs[group[0]] for group in rows]
        asked, numbers = _questions(peers)
        references, questions = zip(*asked, strict=True)
        grams = map(Grams.of, (references, questions, [peer.answer for peer in peers]))
        state = {"grams": [(side.hashes, side.starts) for side in grams], "questions": numbers}
        kernel = np.diag([self.regularisation / len(group) for group in rows])
        means = np.array([targets[group].mean(axis=0) for group in rows])
        with single_threaded_blas():
            for block, values in self.with_state(state)._kernel(peers):
                kernel[block] += values
            return state | {"weights": solve(kernel.T, means, assume_a="pos", overwrite_a=True)}

    def extract(self, batch: Batch) -> Floats:
        values = np.empty((len(batch.spans), len(self.columns)))
        with single_threaded_blas():
            for block, kernel in self._kernel(list(_pair_texts(batch).values())):
                values[block] = kernel @ self.state["weights"]
        return batch.spread(values)

    def _kernel(self, pairs: Sequence[_Texts]) -> Iterator[tuple[slice, Floats]]:
        """Blocks of the (n_pairs, n_peers) kernel matrix, each with its slice of the pairs."""
        references, questions, answers = self._grams
        for start in range(0, len(pairs), _ANSWERS_AT_ONCE):
            block = slice(start, start + _ANSWERS_AT_ONCE)
            asked, numbers = _questions(pairs[block])
            by_reference = Grams.of([texts for texts, _ in asked]).closeness(references)
            by_question = Grams.of([text for _, text in asked]).closeness(questions)
            related = (_QUESTION_BIAS + by_reference * (1 + by_question))[:, self.state["questions"]]
            alike = Grams.of([pair.answer for pair in pairs[block]]).likeness(answers)
            yield block, related[numbers] * (_ANSWER_BIAS + alike * (1 + alike))

    @cached_property
    def _grams(self) -> list[Grams]:
        return [Grams(*arrays) for arrays in self.state["grams"]]


def _pair_texts(batch: Batch) -> dict[int, _Texts]:
    """The texts of each pair, by the number of its first row."""
    return {
        span.start: _Texts(
            " ".join(sorted(batch.hypotheses[span])), batch.questions[span.start], batch.answers[span.start]
        )
        for span in batch.spans
    }


def _questions(pairs: Sequence[_Texts]) -> tuple[list[tuple[str, str]], np.ndarray]:
    """The distinct questions, as references and text, and the index of each pair's question among them."""
    numbers: dict[tuple[str, str], int] = {}
    indices = [numbers.setdefault((pair.references, pair.question), len(numbers)) for pair in pairs]
    return list(numbers), np.array(indices)
