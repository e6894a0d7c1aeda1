"""A plugin under test, behind one interface for all roles: it is fitted, and gives a result for each item."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypedDict, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rtefw.plugin import Analyzer, Pair, Plugin, RubricItem, State, Training

P = TypeVar("P", bound=Plugin)


class Inputs(TypedDict, total=False):
    """What the checks run on, where the kit's own samples will not do."""

    path: str | os.PathLike[str]
    """A small file or folder for a reader, which cannot be checked without one."""
    pairs: Sequence[Pair]
    """For an analyzer, extractor, similarity backend or check: three or more, with gold."""
    analyzer: Analyzer | str
    """For an extractor or a check. By default `english`."""
    parser: Analyzer | str
    """For one that sets `uses_parser`."""
    training: Training
    """For a learner that needs a particular matrix."""
    items: Sequence[RubricItem]
    """For a scorer: items of its kind."""
    question: str
    """For a scorer: the question that its items belong to."""
    answers: Sequence[str]
    """For a scorer: right and wrong answers. The items' references are tried too."""


class Result(NamedTuple):
    numbers: ArrayLike = ()
    """Compared within the plugin's tolerance."""
    rest: object = None
    """Compared exactly."""


class Subject(ABC, Generic[P]):
    def __init__(self, plugin: P, inputs: Inputs) -> None:
        self.plugin, self.inputs = plugin, inputs
        self.title: str = getattr(plugin, "name", type(plugin).__name__)

    @property
    @abstractmethod
    def items(self) -> Sequence[Any]:
        """The sample inputs: pairs, texts, rows of features or a path."""

    @abstractmethod
    def apply(self, plugin: P, items: Sequence[Any]) -> list[Result]:
        """A result for each item. Fail if its type or shape is wrong for the role."""

    @abstractmethod
    def try_awkward(self) -> None:
        """Apply the plugin to edge cases, such as blank text."""

    @property
    def learns(self) -> bool:
        return False

    def learn(self, share: float = 1) -> tuple[P, State]:
        """A new copy of the plugin, and what it learns from this share of the sample."""
        return replace(self.plugin), {}

    def describe(self, item: Any) -> str:
        return repr(item)

    def fit(self, share: float = 1) -> P:
        plugin, state = self.learn(share)
        return plugin.with_state(state) if self.learns else plugin

    @cached_property
    def fitted(self) -> P:
        return self.fit()

    @cached_property
    def results(self) -> list[Result]:
        return self.apply(self.fitted, self.items)

    def require(self, condition: object, problem: str) -> None:
        # Not `assert`, which `python -O` would remove.
        if not condition:
            raise AssertionError(f"'{self.title}' {problem}")

    def require_same(self, results: Sequence[Result], when: str, remedy: str) -> None:
        """Fail unless these equal `self.results`, which came from the first fit and all the items at once."""
        tolerance = max(part.tolerance for part in self.plugin.parts())
        for item, first, second in zip(self.items, self.results, results, strict=True):
            same_numbers = np.allclose(first.numbers, second.numbers, rtol=0, atol=tolerance, equal_nan=True)
            expected, found = (
                result.rest if same_numbers else np.ravel(result.numbers).tolist()
                for result in (first, second)
            )
            self.require(
                same_numbers and expected == found,
                f"gave {expected!r:.300} for {self.describe(item):.200}, but {found!r:.300} {when}. {remedy}",
            )
