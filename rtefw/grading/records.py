"""What goes into a grader and what comes out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real

from rtefw.engine.target import LABELS
from rtefw.errors import RtefwError, suggest
from rtefw.grading.unreadable import name_pictures
from rtefw.plugin import Remarks, RubricItem
from rtefw.plugin.cleaning import clean


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    text: str
    references: tuple[str, ...]
    points: float = 1
    wrong_answers: tuple[str, ...] = ()
    """Answers known to earn nothing."""
    items: tuple[RubricItem, ...] = ()
    """Its rubric. The points of the items add up, to between 0 and `points`."""
    step: float | None = None
    """The smallest part of a point that is proposed. By default it suits the question's worth."""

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
    item_marks: Mapping[str, float] = field(default_factory=dict, hash=False)
    """For the name of a rubric item, the share of it from 0 to 1 that the teacher finds met."""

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
class ItemGrade:
    """What an answer earns for one item of the rubric."""

    name: str
    kind: str
    share: float
    """How much of the item is met, from 0 to 1."""
    points: float
    out_of: float
    """The item's worth, which is negative for a penalty."""
    confidence: float
    reason: str = ""
    evidence: tuple[str, ...] = ()
    """The words of the answer that met it."""
    feedback: str = ""
    """The key's feedback, if the item is missed or the penalty incurred."""
    by_teacher: bool = False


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
    items: tuple[ItemGrade, ...] = field(default=(), repr=False)
    """The grade of each rubric item. It is empty for a question that is one item of the kind `text`."""
    feedback: str = ""
    """What the key says to a student who gave this answer."""

    @property
    def needs_mark(self) -> bool:
        """Whether the answer could not be read. Then `label`, `score` and `points` are no proposal."""
        return self.review and self.confidence == 0
