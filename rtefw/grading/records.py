"""What goes into a grader and what comes out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real

from rtefw.engine.target import LABELS
from rtefw.errors import RtefwError, suggest
from rtefw.grading.unreadable import name_pictures
from rtefw.plugin import Remarks
from rtefw.plugin.cleaning import clean


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    text: str
    references: tuple[str, ...]
    points: float = 1
    wrong_answers: tuple[str, ...] = ()
    """Answers known to earn nothing."""

    def __post_init__(self) -> None:
        place = self.place
        if isinstance(self.references, str) or isinstance(self.wrong_answers, str):
            raise RtefwError(f"{place}: give the references and the wrong answers as tuples of strings.")
        if not all(isinstance(text, str) for text in (self.text, *self.references, *self.wrong_answers)):
            raise RtefwError(f"{place}: give its text, references and wrong answers as strings.")
        if not self.references or not all(map(clean, self.references)):
            raise RtefwError(f"{place} lacks a reference, or has a blank one. Give a correct answer.")
        if not (isinstance(self.points, Real) and 0 < self.points < math.inf):
            raise RtefwError(f"{place} is worth {self.points!r} points. Give a number above 0.")
        if both := set(map(clean, self.references)) & set(map(clean, self.wrong_answers)):
            raise RtefwError(f"{place} has '{min(both)}' as a reference and as a wrong answer. Remove one.")

    @property
    def place(self) -> str:
        return f"Question '{self.id}'" if self.id else "The question"


@dataclass(frozen=True, slots=True)
class Mark:
    """The teacher's own judgement. Its points may lie outside the question's range, as for a bonus."""

    points: float
    label: str | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.points, Real) and math.isfinite(self.points)):
            raise RtefwError(f"A mark of {self.points!r} points is not a number. Give one.")
        if self.label not in (None, *LABELS[5]):
            raise RtefwError(f"A mark has the unknown label '{self.label}'. {suggest(self.label, LABELS[5])}")

    def share(self, question: Question) -> float:
        """The share of the question's points that it gives, from 0 to 1."""
        return min(max(self.points / question.points, 0.0), 1.0)


@dataclass(frozen=True, slots=True)
class Answer:
    student: str
    question: Question
    text: str
    mark: Mark | None = None
    identity: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What else the export says of the student, such as an email address. Only gradebooks read it."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise RtefwError(
                f"The answer of {self.student!r} is {self.text!r}. Give a string, and '' for a blank."
            )
        if not (self.mark is None or isinstance(self.mark, Mark)):
            raise RtefwError(f"The mark of {self.student!r} is {self.mark!r}. Give `Mark(points)`, or None.")
        if "<" in self.text:
            object.__setattr__(self, "text", name_pictures(self.text))


@dataclass(frozen=True, slots=True)
class Grade:
    label: str
    """One of the five labels."""
    score: float
    """The expected share of the points, from 0 to 1, unrounded."""
    points: float
    """All, half or none of the question's points, or the teacher's mark. 0 if `needs_mark`."""
    confidence: float
    """The probability that the points are right."""
    review: bool
    """Whether a teacher should look at the answer."""
    reason: str
    by_teacher: bool = False
    remarks: Remarks = field(default=Remarks(), repr=False)

    @property
    def needs_mark(self) -> bool:
        """Whether the answer could not be read. Then `label`, `score` and `points` are no proposal."""
        return self.review and self.confidence == 0
