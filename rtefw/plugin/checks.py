"""The role of plugins that examine answers for a teacher, apart from the learner."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from rtefw.files.state import State
from rtefw.plugin.base import Plugin
from rtefw.plugin.batch import Batch
from rtefw.plugin.remarks import Remarks
from rtefw.plugin.roles import Extractor, LearnsFrom


class Check(Plugin, ABC):
    """Tells a teacher what an answer has and lacks, and why it may not deserve its grade.

    A recipe lists it under `checks`. It is saved with the model, and the learner does not see it.
    """

    role = "check"
    uses_parser: ClassVar[bool] = False
    """Whether it reads `batch.parses`."""

    @abstractmethod
    def remarks(self, batch: Batch) -> Sequence[Remarks]:
        """The remarks on each answer: an item for each of `batch.spans`. None may depend on the others."""

    @property
    def learns_from(self) -> LearnsFrom:
        """What `fit` is given."""
        return LearnsFrom.NOTHING

    def fit(self, batch: Batch) -> State:
        """Learn what `remarks` will read from `self.state`."""
        return {}

    def needs_parser(self) -> bool:
        """Whether it, or a plugin nested in it, uses the parser."""
        return any(getattr(part, "uses_parser", False) for part in self.parts())

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the values that it gives the learner, if a recipe lists it under `features`."""
        return (self.name,)

    def values(self, remarks: Remarks) -> ArrayLike:
        """The remarks on one answer as a value for each column. By default, 1 if the check objects."""
        return bool(remarks.doubts or remarks.unreadable)


class CheckFeature(Extractor):
    """Adapts a check that is listed under `features`. Its name, options and state are the check's."""

    check: Check

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.check.name

    @property
    def columns(self) -> tuple[str, ...]:
        return self.check.columns

    @property
    def learns_from(self) -> LearnsFrom:
        return self.check.learns_from

    def fit(self, batch: Batch) -> State:
        return self.check.fit(batch)

    def remarks(self, batch: Batch) -> Sequence[Remarks]:
        check = self.check.with_state(self.state) if self.learns_from else self.check
        return check.remarks(batch) or [Remarks()] * len(batch.spans)

    def extract(self, batch: Batch) -> ArrayLike:
        values = np.array(list(map(self.check.values, self.remarks(batch))), float)
        return batch.spread(values.reshape(-1, len(self.columns)))

    def needs_parser(self) -> bool:
        return self.check.needs_parser()

    def options(self) -> dict[str, Any]:
        return self.check.options()

    def parts(self) -> Iterator[Plugin]:
        return self.check.parts()


def as_feature(plugin: Check | Extractor) -> Extractor:
    return CheckFeature(check=plugin) if isinstance(plugin, Check) else plugin
