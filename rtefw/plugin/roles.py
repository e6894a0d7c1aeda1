"""The roles that a plugin can have in the pipeline. `Check` is in checks.py."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rtefw.files.state import State
from rtefw.plugin.base import Plugin
from rtefw.plugin.batch import Batch
from rtefw.plugin.document import Document
from rtefw.plugin.pair import Pair
from rtefw.plugin.remarks import Remarks

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]


class Reader(Plugin, ABC):
    """Turns a file or folder into pairs."""

    role = "reader"

    @abstractmethod
    def read(self, path: Path) -> Iterable[Pair]:
        """The pairs at `path`, each with its `place`. Raise `RtefwError` for a fault in the data."""


class Analyzer(Plugin, ABC):
    """Turns texts into tokens, words and, if it is a parser, arcs."""

    role = "analyzer"
    parses: ClassVar[bool] = False

    @abstractmethod
    def analyze(self, texts: Sequence[str]) -> Iterable[Document]:
        """A document for each text. The texts are cleaned, distinct and not empty."""


class LearnsFrom(IntEnum):
    """What an extractor is fitted on, which tells the engine how to fit it."""

    NOTHING = 0
    RESOURCES = 1
    """Its own sources. It is fitted once, on an empty batch."""
    TEXTS = 2
    """The training pairs, without their gold."""
    LABELS = 3
    """The training pairs with their gold. The learner is trained on its out-of-fold values."""


class Extractor(Plugin, ABC):
    """Turns a batch into named columns of numbers."""

    role = "extractor"
    uses_parser: ClassVar[bool] = False
    may_be_unknown: ClassVar[bool] = False
    """Whether it gives NaN for a row that it cannot judge. Otherwise every value must be finite."""
    costly: ClassVar[bool] = False
    """Whether learning from labels takes too long to repeat for every fold. It is then fitted once, less a
    held-out part, and in the learner's training its values are NaN outside that part."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def column_labels(self) -> tuple[str, ...]:
        """If it is `costly`: the label whose log probability each column holds. From `NAME.LABEL`."""
        return tuple(column.rpartition(".")[2] for column in self.columns)

    @property
    def learns_from(self) -> LearnsFrom:
        return LearnsFrom.NOTHING

    def needs_parser(self) -> bool:
        """Whether it, or a plugin nested in it, uses the parser."""
        return any(isinstance(part, Extractor) and part.uses_parser for part in self.parts())

    def fit(self, batch: Batch) -> State:
        """Learn what `extract` will read from `self.state`."""
        return {}

    @abstractmethod
    def extract(self, batch: Batch) -> ArrayLike:
        """A value for each row, or a row of values for each. No row may depend on the others."""

    def remarks(self, batch: Batch) -> Sequence[Remarks]:
        """What a teacher should know: nothing, or an item for each of `batch.spans`."""
        return ()


class PairMetric(Extractor):
    """An extractor written for one pair of documents."""

    @abstractmethod
    def compare(self, t: Document, h: Document) -> float: ...

    def extract(self, batch: Batch) -> ArrayLike:
        return list(map(self.compare, *(batch.parses if self.uses_parser else batch.documents)))


class Similarity(Extractor):
    """Scores pairs of words. Listed among a recipe's features, it scores T against H."""

    role = "similarity"
    may_be_unknown = True

    @abstractmethod
    def score(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        """A score for each pair of words, NaN where either is unknown."""

    def vocabulary(self) -> Sequence[str]:
        """The words that it knows, where these can be listed."""
        return ()

    def explain(self, first: str, second: str) -> list[str]:
        """Lines that tell a reader where the score of these two words comes from."""
        return []

    def extract(self, batch: Batch) -> ArrayLike:
        return self.score(batch.texts, batch.hypotheses)


@dataclass(frozen=True)
class Training:
    """What a learner is trained on."""

    features: Floats
    """Of shape (n_rows, n_columns), unscaled."""
    target: NDArray[Any]
    """Scores, or class numbers from 0 to `classes - 1`, each of which occurs."""
    classes: int
    """0 for scores."""
    folds: Integers
    """The fold of each row, for any search. The engine cuts them, so that nothing leaks across."""
    seed: int = 0
    columns: tuple[str, ...] = ()
    """The name of each feature."""
    labels: tuple[str, ...] = ()
    """The name of each class."""
    seen_rows: int = 0
    """How many rows, from the first, stand for answers to questions that the extractors were fitted on."""
    members: dict[str, dict[int, str]] = field(default_factory=dict)
    """The costly features, which an ensemble can pool: for each, its columns' positions and their labels."""

    def splits(self) -> list[tuple[Integers, Integers]]:
        """The rows to train on and the rows held out, for each fold."""
        held_out = (self.folds == fold for fold in np.unique(self.folds))
        return [(np.flatnonzero(~held), np.flatnonzero(held)) for held in held_out]


@dataclass(frozen=True)
class Estimate:
    """What a learner predicts."""

    values: NDArray[Any]
    """A class number or a score for each row."""
    probabilities: Floats | None = None
    """For classes: of shape (n_rows, n_classes)."""


class Learner(Plugin, ABC):
    """Turns a feature matrix into labels with probabilities, or into scores."""

    role = "learner"
    predicts: ClassVar[tuple[Literal["labels", "scores"], ...]]
    needs_training: ClassVar[bool] = True
    accepts_unknown: ClassVar[bool] = False
    """Whether it takes NaN among the features."""

    def tune(self, training: Training) -> Self:
        """A copy in which every option left open has been chosen on `training.splits()`."""
        return self

    @abstractmethod
    def fit(self, training: Training) -> State:
        """Learn what `predict` will read from `self.state`. The engine calls it on the result of `tune`."""

    @abstractmethod
    def predict(self, features: Floats) -> Estimate: ...

    def explain(self, row: Floats, columns: Sequence[str]) -> list[str]:
        """Lines that tell a reader what each of these named features adds to the prediction."""
        return []


class WordReader(Reader):
    """A reader that can also give its words bare, since a `Pair` takes longer to make than to score."""

    @abstractmethod
    def words(self, path: Path) -> Iterable[tuple[str, str]]:
        """The two words of each pair that `read` gives."""
