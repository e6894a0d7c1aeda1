"""What a check or an extractor can tell a teacher about an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple, Self

Verdict = Literal["met", "missed", "contradicted"]


class Point(NamedTuple):
    """A clause of the reference, and whether the answer meets, misses or contradicts it."""

    text: str
    verdict: Verdict


@dataclass(frozen=True, kw_only=True, slots=True)
class Remarks:
    """What a plugin has to tell a teacher about one answer. `Remarks()` says nothing."""

    points: tuple[Point, ...] = ()
    """The points of the reference that the answer comes closest to."""
    doubts: tuple[str, ...] = ()
    """Sentences that say why a teacher should see the answer before it earns points."""
    forfeits: bool = False
    """Whether a doubt is so sure that the answer earns nothing until a teacher says otherwise."""
    unreadable: str = ""
    """A sentence that says why the model cannot judge the answer at all, such as its language."""
    matched: tuple[str, ...] = ()
    """Words of the answer, in lower case, that agree with the reference."""
    opposed: tuple[str, ...] = ()
    """Words of the answer, in lower case, that go against it."""

    @classmethod
    def merged(cls, several: Iterable[Self]) -> Self:
        """The remarks of several plugins on one answer.

        The first that has points gives them, but a point is missed only if no other finds it met.
        """
        several = list(several)
        opposed = _distinct(remarks.opposed for remarks in several)
        matched = _distinct(remarks.matched for remarks in several)
        met = {text for remarks in several for text, verdict in remarks.points if verdict == "met"}
        points = next((remarks.points for remarks in several if remarks.points), ())
        return cls(
            points=tuple(
                Point(text, "met" if verdict == "missed" and text in met else verdict)
                for text, verdict in points
            ),
            doubts=_distinct(remarks.doubts for remarks in several),
            forfeits=any(remarks.forfeits for remarks in several),
            unreadable=next((remarks.unreadable for remarks in several if remarks.unreadable), ""),
            matched=tuple(word for word in matched if word not in opposed),
            opposed=opposed,
        )


def _distinct(lists: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(lists)))
