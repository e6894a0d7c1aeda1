"""A question's rubric: its items, each with the kind that scores it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from textwrap import shorten

from rtefw.engine.requirements import library_versions
from rtefw.errors import RtefwError, suggest
from rtefw.grading.records import Question, answer_text, check_item
from rtefw.plugin import RubricItem, Scorer, memoized, registry
from rtefw.plugin.cleaning import clean
from rtefw.plugin.scorers import TEXT

_LONGEST_NAME = 60
_LEAST_RECOGNITION = 0.5
_PARTS_OF_A_POINT = 10_000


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
    is_plain: bool = False
    """Whether it is one item of the kind `text` that is worth all the points."""


def rubric_of(question: Question, scorers: tuple[Scorer, ...] | None = None) -> Rubric:
    """The question's items and kinds. It needs no model, and raises `RtefwError` for a faulty item."""
    return _rubric(question, installed_scorers() if scorers is None else scorers)


def installed_scorers() -> tuple[Scorer, ...]:
    plugins = registry.installed()
    return tuple(
        _instance(plugins.find(name, "scorer").component) for name in sorted(plugins.entries("scorer"))
    )


@memoized
def kind_of(item: RubricItem, question: str, scorers: tuple[Scorer, ...]) -> str:
    """The item's own kind, or else that of the scorer that is surest of it."""
    if item.kind:
        return item.kind
    sureness = {TEXT: _LEAST_RECOGNITION} | {each.name: _sureness(each, item, question) for each in scorers}
    return max(sureness, key=sureness.__getitem__)


@lru_cache(256)
def scorer_of(kind: str, scorers: tuple[Scorer, ...]) -> Scorer:
    """The scorer of any kind but `text`, once it is known to have the libraries that it needs."""
    if kind not in (by_name := {scorer.name: scorer for scorer in scorers}):
        unknown = f"there is no kind '{kind}'. {suggest(kind, [TEXT, *by_name])}"
        raise RtefwError("\n".join([unknown, *registry.installed().failures]))
    library_versions(by_name[kind].parts())
    return by_name[kind]


@contextmanager
def calling(scorer: Scorer, method: str) -> Iterator[None]:
    """Within the block, a fault in the scorer becomes an error that names it."""
    try:
        yield
    except RtefwError:
        raise
    except Exception as error:
        raise RtefwError(
            f"the scorer '{scorer.name}' failed in `{method}` with {type(error).__name__}: {error}. "
            "Report this to its author, or give the item another kind."
        ) from error


@contextmanager
def placed(question: Question, item: RubricItem | None = None) -> Iterator[None]:
    """Within the block, an error says which question it is about, and which item if there are several."""
    try:
        yield
    except RtefwError as error:
        name = f", item '{item.name}'" if item and len(question.items) > 1 else ""
        raise RtefwError(f"{question.place}{name}: {error}") from error


def common_step(amounts: Iterable[float]) -> float:
    """The largest step of which all these amounts of points are multiples."""
    return (math.gcd(*(round(amount * _PARTS_OF_A_POINT) for amount in amounts)) or 1) / _PARTS_OF_A_POINT


@memoized
def _rubric(question: Question, scorers: tuple[Scorer, ...]) -> Rubric:
    asked = clean(question.text)
    items = [
        replace(item, references=tuple(answer_text(question, text) for text in item.references))
        for item in question.items or [RubricItem(question.references, points=question.points)]
    ]
    with placed(question):
        may_split = len(items) == 1 and not (items[0].kind or items[0].name)
        parts = _split(items[0], asked, scorers) if may_split else ()
    named, kinds = _named(parts or items), []
    items = [replace(item, is_alone=len(named) == 1) for item in named]
    for item in items:
        with placed(question, item):
            kinds.append(_checked_kind(item, asked, scorers))
    is_plain = kinds == [TEXT] and items[0].points == question.points
    step = question.step or _default_step(question, is_plain)
    return Rubric(tuple(items), tuple(kinds), bool(parts), step, is_plain)


def _default_step(question: Question, is_plain: bool) -> float:
    """Scorers count the parts of an answer, so their steps are finer than those of the model's estimate."""
    points = question.points
    if is_plain:
        return points / 2 if points <= 2 else common_step([1, points])
    return common_step([points / 4 if points < 2 else 0.5, points, *(item.points for item in question.items)])


def _split(item: RubricItem, question: str, scorers: Sequence[Scorer]) -> Sequence[RubricItem]:
    for scorer in sorted(scorers, key=lambda scorer: -_sureness(scorer, item, question)):
        with calling(scorer, "split"):
            parts = list(scorer.split(item, question))
            for part in parts:
                check_item(part, f"the scorer '{scorer.name}' split it wrongly")
        if parts:
            return [replace(part, feedback=part.feedback or item.feedback) for part in parts]
    return ()


def _named(items: Sequence[RubricItem]) -> list[RubricItem]:
    """An item without a name is called by the start of its first reference."""
    named: dict[str, RubricItem] = {}
    given = {item.name for item in items}
    for item in items:
        reference = item.references[0]
        name = stem = (
            item.name or shorten(reference, _LONGEST_NAME, placeholder="") or reference[:_LONGEST_NAME]
        )
        number = 1
        while name in named or (name in given and name != item.name):
            name = f"{stem} ({(number := number + 1)})"
        named[name] = replace(item, name=name)
    return list(named.values())


def _checked_kind(item: RubricItem, question: str, scorers: tuple[Scorer, ...]) -> str:
    if (kind := kind_of(item, question, scorers)) != TEXT:
        with calling(scorer := scorer_of(kind, scorers), "check"):
            scorer.check(item, question)
    elif item.tolerance:
        raise RtefwError("it has a tolerance, but is not read as a number. Give its kind, or no tolerance.")
    return kind


@memoized
def _sureness(scorer: Scorer, item: RubricItem, question: str) -> float:
    with calling(scorer, "recognizes"):
        if not 0 <= (sureness := scorer.recognizes(item, question)) <= 1:
            raise ValueError(f"{sureness!r} is not from 0 to 1")
    return sureness


@cache
def _instance(plugin: type[Scorer]) -> Scorer:
    try:
        return plugin()
    except TypeError as error:
        raise RtefwError(f"The scorer '{plugin.name}' needs a default for every option.") from error
