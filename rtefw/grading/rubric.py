"""A question's rubric: its items, each with the kind that scores it."""

from dataclasses import dataclass

from rtefw.grading.records import Question
from rtefw.plugin import RubricItem


@dataclass(frozen=True)
class Rubric:
    items: tuple[RubricItem, ...]
    """Each has a name that no other has."""
    kinds: tuple[str, ...]
    """The kind of each item, given or recognised."""
    is_split: bool
    """Whether the items were made from the reference, and not given by the key."""
    step: float
    """The smallest part of a point that is proposed."""


def rubric_of(question: Question) -> Rubric:
    """The question's items and kinds. It needs no model, and raises `RtefwError` for a faulty item."""
    items = question.items or (RubricItem(question.references, points=question.points),)
    return Rubric(
        items, tuple(item.kind or "text" for item in items), False, question.step or question.points / 2
    )
