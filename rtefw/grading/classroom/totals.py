"""Each student's total."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rtefw.grading.records import Answer, Grade
from rtefw.plugin.exports import QUIZ_ATTEMPT


class Result(NamedTuple):
    """A student's result on one question. Of two attempts, the greater tuple counts."""

    needs_mark: bool
    """First, because an attempt that nobody has read may be the best one."""
    points: float
    out_of: float
    review: bool
    feedback: str = ""


@dataclass(slots=True)
class Total:
    student: str
    identity: Mapping[str, str]
    results: dict[str, Result] = field(default_factory=dict)
    """By question id, for the questions that the student was given."""

    @property
    def points(self) -> float:
        return round(sum(result.points for result in self.results.values()), 6)

    @property
    def out_of(self) -> float:
        return round(sum(result.out_of for result in self.results.values()), 6)

    @property
    def share(self) -> float:
        return self.points / self.out_of

    @property
    def flagged(self) -> int:
        return sum(result.review for result in self.results.values())

    @property
    def needs_mark(self) -> bool:
        return any(result.needs_mark for result in self.results.values())


class Totals:
    """Of several attempts the best counts: the best whole quiz, or else the best answer to each question."""

    def __init__(self) -> None:
        self._attempts: dict[str, dict[str | None, Total]] = {}

    def add(self, answer: Answer, grade: Grade) -> None:
        attempts, attempt = self._attempts.setdefault(answer.student, {}), answer.identity.get(QUIZ_ATTEMPT)
        if attempt not in attempts:
            attempts[attempt] = Total(answer.student, answer.identity)
        results = attempts[attempt].results
        result = Result(grade.needs_mark, grade.points, answer.question.points, grade.review, grade.feedback)
        results[answer.question.id] = max(results.get(answer.question.id, result), result)

    def __iter__(self) -> Iterator[Total]:
        for attempts in self._attempts.values():
            yield max(attempts.values(), key=lambda total: (total.needs_mark, total.share, total.points))
