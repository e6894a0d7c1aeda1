"""Which of the questions that were marked is which of a class's, once the key may have been edited."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rtefw.grading.classroom.given_marks import rescaled
from rtefw.grading.records import Question
from rtefw.plugin.cleaning import clean

Texts = Mapping[Question, set[str]]
"""The cleaned answers to each question of a class."""

_SIGNS_NEEDED = 2
# Shorter answers, such as "yes" and "no idea", turn up under any question.
_TELLING_LENGTH = 30


@dataclass(frozen=True)
class Record:
    """A question as it stood when it was last marked, with each answer's points and what they were out of."""

    number: int | None = None
    id: str = ""
    wording: str = ""
    references: Sequence[str] = ()
    marks: dict[str, tuple[float, float]] = field(default_factory=dict)

    def signs_of_being(self, question: Question, texts: set[str]) -> tuple[bool, ...]:
        """The evidence that this is the question, the strongest first. An edited key changes some of it."""
        found = texts & self.marks.keys()
        has_most, is_telling = 2 * len(found) > len(self.marks), sum(map(len, found)) >= _TELLING_LENGTH
        same_wording, same_reference = self.wording == clean(question.text), self.shares_a_reference(question)
        # Any quiz has a `q1`, and many ask "Explain." So only the answers can vouch for an edit.
        if not (has_most or is_telling or (same_wording and same_reference)):
            return ()
        return (
            same_wording and bool(self.wording),
            same_reference,
            has_most and is_telling,
            self.id == question.id,
        )

    def shares_a_reference(self, question: Question) -> bool:
        return any(clean(it) in self.references for it in question.references)

    def points(self, out_of: float) -> dict[str, float]:
        return {text: rescaled(points, then, out_of) for text, (points, then) in self.marks.items()}


def matched(records: Sequence[Record], texts: Texts) -> dict[Question, Record]:
    """Each question's record, or an empty one. The likeliest pairs are made first."""
    pairs = [(record.signs_of_being(it, texts[it]), it, record) for it in texts for record in records]
    found: dict[Question, Record] = {}
    taken = set()
    for signs, question, record in sorted(pairs, key=lambda it: (sum(it[0]), it[0]), reverse=True):
        if sum(signs) >= _SIGNS_NEEDED and question not in found and record.number not in taken:
            found[question] = record
            taken.add(record.number)
    return {question: found.get(question) or Record() for question in texts}
