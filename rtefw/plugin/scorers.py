"""The role of plugins that score answers against one item of a rubric."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Protocol, Self, cast

from rtefw.plugin.base import Plugin
from rtefw.plugin.remarks import Point

TEXT = "text"
"""The kind of item that the grader's trained model scores."""


@dataclass(frozen=True, slots=True)
class RubricItem:
    """One thing that a question asks for, and what it is worth."""

    references: tuple[str, ...]
    """The alternatives. An answer needs to meet only one."""
    name: str = ""
    points: float = 1
    """Its worth, which is negative for a penalty."""
    kind: str = ""
    """The name of its scorer. If empty, the kind is recognised from the references and the question."""
    tolerance: str = ""
    """For a number: `0.2` or `2%`. A tolerance that is given as a number is kept as text."""
    feedback: str = ""
    """What a student who misses the item, or incurs the penalty, is told."""
    is_alone: bool = True
    """False if the question has other items, so that an answer may rightly say more. The grader sets it."""

    def __post_init__(self) -> None:
        if type(tolerance := cast(object, self.tolerance)) is not bool and isinstance(tolerance, Real):
            object.__setattr__(self, "tolerance", str(tolerance))


@dataclass(frozen=True, slots=True)
class Credit:
    """A scorer's judgement of one answer against one item."""

    probabilities: Mapping[float, float]
    """For each share of the item's points, from 0 to 1, the probability that the answer deserves it."""
    reason: str = ""
    """A sentence for the teacher."""
    evidence: tuple[str, ...] = ()
    """The words of the answer that met the item, as they stand there."""
    parts: tuple[Point, ...] = ()
    """The members of a list, or the like, each with whether it was met."""
    doubt: str = ""
    """A sentence that says why a teacher should see the answer, however sure the share is."""
    unreadable: str = ""
    """A sentence that says why the answer cannot be judged. If every item says so, nothing is proposed."""

    @classmethod
    def of(
        cls, share: float, reason: str = "", *, confidence: float = 1, evidence: Sequence[str] = ()
    ) -> Self:
        """A share that is right with some probability. Otherwise all is right or, in place of all, none."""
        other = {0.0 if share == 1 else 1.0: 1 - confidence} if confidence < 1 else {}
        return cls({float(share): confidence} | other, reason, tuple(evidence))

    @property
    def share(self) -> float:
        """The likeliest share."""
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def confidence(self) -> float:
        """The probability of `share`."""
        return self.probabilities[self.share]


class Scorers(Protocol):
    """All the scorers of a grader, for a scorer that hands the parts of an item to others."""

    def kind_of(self, item: RubricItem, question: str) -> str:
        """The item's own kind, or else the one that is recognised."""

    def score(self, item: RubricItem, question: str, answers: Sequence[str]) -> Sequence[Credit]:
        """The judgements of the item's scorer. For the kind `text`, they are the trained model's."""


class Scorer(Plugin, ABC):
    """Scores answers against a rubric item of one kind, such as a number or a list."""

    role = "scorer"

    def recognizes(self, item: RubricItem, question: str) -> float:
        """How sure it is, from 0 to 1, that an item without a kind is of its kind.

        The surest scorer gets the item. If none is above 0.5, the kind is `text`. Every scorer is asked
        about every item, so this must be quick and import nothing large.
        """
        return 0.0

    def check(self, item: RubricItem, question: str) -> None:
        """Raise `RtefwError` if the item's references or tolerance are not of this kind."""

    def split(self, item: RubricItem, question: str) -> Sequence[RubricItem]:
        """Items with their own points to use in place of a question's only item, or nothing.

        Every scorer is asked, about a question for which the key gives no items and no kind. The points of
        the items may add up to more than `item.points`, which is then the cap.
        """
        return ()

    @abstractmethod
    def score(
        self, item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers
    ) -> Sequence[Credit]:
        """A judgement of each answer. None is blank, and none may depend on the others.

        `item.kind` is empty if the kind was recognised and not given. An answer that the scorer cannot
        read should then go to the kind `text`, or be doubted.
        """
