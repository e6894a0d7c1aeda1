"""What goes into a grader and what comes out."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real

from rtefw.engine.target import LABELS
from rtefw.errors import RtefwError, suggest
from rtefw.grading.unreadable import name_pictures
from rtefw.plugin import Remarks, RubricItem
from rtefw.plugin.cleaning import as_typed, clean

MOST_ITEMS = 100

_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)
_ESCAPED_TAG = re.compile(r"&lt;/?[a-z]", re.IGNORECASE)
# A rich-text box puts these round whatever is typed in it, so they do not show that tags are the answer.
_ELEMENT = re.compile(r"\s*<(?!(p|div|span|font|ul|ol|sup|sub)\b)[a-z].*>\s*", re.IGNORECASE | re.DOTALL)
_ABOUT_MARKUP = re.compile(r"(?<![a-z])(x?html|xml|markup|tags?)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    text: str
    references: tuple[str, ...] = ()
    """Answers that earn all the points. If there are none, one is made from the items."""
    points: float = 1
    wrong_answers: tuple[str, ...] = ()
    """Answers known to earn nothing."""
    items: tuple[RubricItem, ...] = ()
    """Its rubric. The points of the items add up, to between 0 and `points`."""
    step: float | None = None
    """The smallest part of a point that is proposed. By default it suits the question's worth."""
    is_markup: bool = field(init=False, repr=False, compare=False)
    """Whether a reference is itself HTML, so that the tags in an answer count."""

    def __post_init__(self) -> None:
        place = self.place
        if isinstance(self.references, str) or isinstance(self.wrong_answers, str):
            raise RtefwError(f"{place}: give the references and the wrong answers as tuples of strings.")
        if not all(isinstance(text, str) for text in (self.text, *self.references, *self.wrong_answers)):
            raise RtefwError(f"{place}: give its text, references and wrong answers as strings.")
        self._check_items()
        # Tuples, so that a question can be a key of a cache.
        object.__setattr__(self, "items", tuple(self.items))
        object.__setattr__(self, "wrong_answers", tuple(self.wrong_answers))
        object.__setattr__(self, "references", tuple(self.references) or _model_answers(self.items))
        written = [*self.references, *(text for item in self.items for text in item.references)]
        object.__setattr__(self, "is_markup", any(_is_markup(text, self.text) for text in written))
        if not self.references or not all(answer_text(self, text) for text in written):
            raise RtefwError(f"{place} lacks a reference, or has a blank one. Give a correct answer.")
        if not (isinstance(self.points, Real) and 0 < self.points < math.inf):
            raise RtefwError(f"{place} is worth {self.points!r} points. Give a number above 0.")
        if not (self.step is None or (isinstance(self.step, Real) and 0 < self.step <= self.points)):
            raise RtefwError(
                f"{place} has a step of {self.step!r}. Give a number above 0, and at most its points."
            )
        wrong = {answer_text(self, text) for text in self.wrong_answers}
        if both := wrong.intersection(answer_text(self, text) for text in self.references):
            raise RtefwError(f"{place} has '{min(both)}' as a reference and as a wrong answer. Remove one.")

    @property
    def place(self) -> str:
        return f"Question '{self.id}'" if self.id else "The question"

    def _check_items(self) -> None:
        if not isinstance(self.items, tuple | list) or len(self.items) > MOST_ITEMS:
            raise RtefwError(f"{self.place}: give its items as a tuple of at most {MOST_ITEMS}.")
        for item in self.items:
            check_item(item, self.place)
        if self.items and all(item.points < 0 for item in self.items):
            raise RtefwError(f"{self.place} has only penalties. Give an item that earns points.")
        names = [item.name for item in self.items if item.name]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise RtefwError(f"{self.place} has two items named '{repeated[0]}'. Rename one, or merge them.")


def answer_text(question: Question, text: str) -> str:
    """The text by which the question's answers are compared: cleaned, but with its tags if they count."""
    # Tags that a student typed in a rich-text box arrive escaped, inside the box's own.
    if question.is_markup and not _ESCAPED_TAG.search(text):
        return as_typed(text)
    return clean(text)


def check_item(item: object, place: str) -> None:
    if not isinstance(item, RubricItem):
        raise RtefwError(f"{place}: an item is {item!r}. Give a `RubricItem`.")
    if not (isinstance(item.references, tuple) and item.references):
        raise RtefwError(f"{place}: give each item's references as a tuple of one or more strings.")
    texts = (*item.references, item.name, item.kind, item.tolerance, item.feedback)
    if not all(isinstance(text, str) for text in texts):
        raise RtefwError(
            f"{place}: give an item's references, name, kind, tolerance and feedback as strings."
        )
    if not (isinstance(item.points, Real) and 0 < abs(item.points) < math.inf):
        raise RtefwError(f"{place}: an item is worth {item.points!r} points. Give a number other than 0.")


def _model_answers(items: tuple[RubricItem, ...]) -> tuple[str, ...]:
    earning = [item.references for item in items if item.points > 0]
    return ("; ".join(texts[0] for texts in earning),) if len(earning) > 1 else (*earning, ())[0]


def _is_markup(reference: str, question: str) -> bool:
    if _ESCAPED_TAG.search(reference):
        return bool(_TAG.search(clean(reference)))
    return bool(_TAG.search(reference) and (_ELEMENT.fullmatch(reference) or _ABOUT_MARKUP.search(question)))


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
        for name, share in self.item_marks.items():
            if not (isinstance(share, Real) and 0 <= share <= 1):
                raise RtefwError(
                    f"The mark of {self.student!r} for '{name}' is {share!r}. Give a share from 0 to 1."
                )
        if "<" in self.text and not self.question.is_markup:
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
    """From 0 to the question's points, in its steps, or else the teacher's mark. 0 if `needs_mark`."""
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
