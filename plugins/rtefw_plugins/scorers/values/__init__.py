"""Numbers, quantities, dates and other answers with one right value."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from rtefw.plugin import Credit, RubricItem, Scorer, Scorers
from rtefw_plugins.scorers.values.pattern import Pattern


class _ValueScorer(Scorer):
    """The module of its name does the work. That is imported on first use, so other commands start sooner."""

    def recognizes(self, item: RubricItem, question: str) -> float:
        return float(self._module().recognizes(item, question))

    def check(self, item: RubricItem, question: str) -> None:
        self._module().check(item, question)

    def score(
        self, item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers
    ) -> list[Credit]:
        return list(self._module().score(item, question, answers, scorers))

    def _module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name}")


class Number(_ValueScorer):
    """A number, range or ratio in any notation, with its unit converted.

    The tolerance is the item's, as `0.2` or `2%`. Without one, an answer must round to the reference, and a
    whole number without a unit is exact. A missing unit is flagged, unless the question names it.
    """

    name = "number"


class Date(_ValueScorer):
    """A date, year, decade, century or time of day, in any usual notation.

    An answer is flagged if it lacks a part of the date, or if it is right in only one of two readings, as
    4/7/1776 is, or 3:45 without am or pm.
    """

    name = "date"


class Exact(_ValueScorer):
    """The reference's very wording, for spelling and language quizzes.

    Case and accents count. The style of quotes and dashes, spaces around punctuation and a final full stop
    do not. Where the question only may be such a quiz, a near copy is flagged, and the rest are scored by
    their meaning.
    """

    name = "exact"

    def check(self, item: RubricItem, question: str) -> None:
        """Any wording will do."""


class Choice(_ValueScorer):
    """One or more options, by letter or by text and in any order; or true or false, yes or no.

    The options may be listed in the question, as `A) tin B) iron` or `Which metal?: Tin; Iron`. Of several
    right options each earns its share and each wrong one takes a share away, and such an answer is flagged.
    """

    name = "choice"


SCORERS: tuple[type[Scorer], ...] = (Number, Date, Exact, Choice, Pattern)
