"""Telling which answers belong to one question.

Its text is not enough: `Explain your reasoning.` heads a dozen questions of Beetle. Nor is its id, which
a saved model is not told. So a question is known by its text together with its references.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rtefw.plugin import Batch, digest_value


class QuestionDigest(NamedTuple):
    """Digests of a question's text (empty if it has none), and of its references in sorted order."""

    text: str
    references: Sequence[str]


class Question(NamedTuple):
    group: str
    text: str
    references: frozenset[str]

    def digest(self) -> QuestionDigest:
        return QuestionDigest(self.text and _digest(self.text), tuple(sorted(map(_digest, self.references))))


def spans_by_question(batch: Batch) -> dict[Question, list[slice]]:
    spans = defaultdict(list)
    for span in batch.spans:
        text = batch.questions[span.start]
        pair = batch.pairs[span.start]
        group = "" if pair.group == pair.question else pair.group
        spans[Question(group, text, frozenset(batch.hypotheses[span]))].append(span)
    return spans


def training_questions(batch: Batch) -> dict[QuestionDigest, list[slice]]:
    """The spans of each question's answers.

    `references: closest` leaves each answer only one reference, so the references under one id are reunited.
    """
    spans = spans_by_question(batch)
    references: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for question in spans:
        references[question.group, question.text] |= question.references
    questions: defaultdict[QuestionDigest, list[slice]] = defaultdict(list)
    for question, own in spans.items():
        if question.group:
            question = question._replace(references=frozenset(references[question.group, question.text]))
        questions[question.digest()] += own
    return dict(sorted(questions.items()))


class QuestionIndex:
    """Finds a question among those of the training data."""

    def __init__(self, digests: Iterable[QuestionDigest]) -> None:
        self._by_reference = defaultdict(list)
        for number, digest in enumerate(digests):
            for reference in digest.references:
                self._by_reference[reference].append((number, digest))

    def find(self, question: Question) -> int | None:
        """The number of the one training question that has this text, if any is given, and these references.

        An exact match is preferred to a question that has further references.
        """
        text, references = question.digest()
        extra = {
            number: len(known.references) - len(references)
            for number, known in self._by_reference.get(references[0], ())
            if text in ("", known.text) and set(references) <= set(known.references)
        }
        matches = [number for number in extra if not extra[number]] or list(extra)
        return matches[0] if len(matches) == 1 else None


def _digest(text: str) -> str:
    return digest_value(text)[:16]
