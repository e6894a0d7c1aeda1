"""What an extractor can tell a teacher about an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple, Self

Verdict = Literal["met", "missed", "contradicted"]


class Point(NamedTuple):
    """A clause of the reference, and what the answer makes of it."""

    text: str
    verdict: Verdict


@dataclass(frozen=True, kw_only=True, slots=True)
class Remarks:
    points: tuple[Point, ...] = ()
    """The points of the reference that the answer comes closest to."""
    doubts: tuple[str, ...] = ()
    """Sentences that say why the answer should earn no credit unseen."""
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
        """The remarks of several extractors on one answer.

        The first that has points gives them, but a point is missed only if no other finds it met.
        """
        several = list(several)
        opposed = _distinct(it.opposed for it in several)
        met = {point.text for it in several for point in it.points if point.verdict == "met"}
        points = next((it.points for it in several if it.points), ())
        return cls(
            points=tuple(
                Point(it.text, "met") if it.verdict == "missed" and it.text in met else it for it in points
            ),
            doubts=_distinct(it.doubts for it in several),
            forfeits=any(it.forfeits for it in several),
            unreadable=next((it.unreadable for it in several if it.unreadable), ""),
            matched=tuple(word for word in _distinct(it.matched for it in several) if word not in opposed),
            opposed=opposed,
        )


def _distinct(lists: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(lists)))
