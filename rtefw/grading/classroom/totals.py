"""Each student's total."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rtefw.grading.classroom.roll import QUIZ_ATTEMPT
from rtefw.grading.records import Answer, Grade


class Part(NamedTuple):
    points: float
    out_of: float
    review: bool


@dataclass(slots=True)
class Total:
    student: str
    identity: Mapping[str, str]
    parts: dict[str, Part] = field(default_factory=dict)
    """By question id, for the questions that the student was given."""

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.parts.values()), 6)

    @property
    def out_of(self) -> float:
        return round(sum(part.out_of for part in self.parts.values()), 6)

    @property
    def to_review(self) -> int:
        return sum(part.review for part in self.parts.values())


class Totals:
    """Of several attempts the best counts: the best whole quiz, or else the best answer to each question."""

    def __init__(self) -> None:
        self._attempts: dict[tuple[str, str | None], Total] = {}

    def add(self, answer: Answer, grade: Grade) -> None:
        attempt = answer.student, answer.identity.get(QUIZ_ATTEMPT)
        if attempt not in self._attempts:
            self._attempts[attempt] = Total(answer.student, answer.identity)
        parts, part = self._attempts[attempt].parts, Part(grade.points, answer.question.points, grade.review)
        parts[answer.question.id] = max(parts.get(answer.question.id, part), part)

    def adding(self, graded: Iterable[tuple[Answer, Grade]]) -> Iterator[tuple[Answer, Grade]]:
        """The same answers, each added as it passes."""
        for answer, grade in graded:
            self.add(answer, grade)
            yield answer, grade

    def __iter__(self) -> Iterator[Total]:
        best: dict[str, Total] = {}
        for total in self._attempts.values():
            if total.student not in best or total.points > best[total.student].points:
                best[total.student] = total
        return iter(best.values())
