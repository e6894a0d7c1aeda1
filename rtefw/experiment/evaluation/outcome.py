"""A system's predictions on one test set, beside the gold."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from rtefw.engine.target import Target
from rtefw.experiment.evaluation.metrics import LabelScorer, NumberScorer, Scorer
from rtefw.plugin import Floats, Integers, Pair

IN_SAMPLE = "in-sample"
VALIDATION_SPLITS = {
    "by-corpus": "cv-by-corpus",
    "by-domain": "cv-by-domain",
    "by-question": "cv-by-question",
    "by-answer": "cv-by-answer",
    "leave-one-out": "leave-one-out",
    IN_SAMPLE: IN_SAMPLE,
}
"""The name in the results of each way to score on the training data."""
MEAN = "(mean)"


def averaged_as(split: str) -> str:
    """Test splits are averaged together. Each kind of validation reuses the pairs, so has its own mean."""
    return split if split in VALIDATION_SPLITS.values() else MEAN


class TestSet(NamedTuple):
    corpus: str
    split: str


@dataclass(frozen=True)
class Outcome:
    test_set: TestSet
    target: Target
    pairs: Sequence[Pair]
    gold: NDArray[Any]
    predicted: NDArray[Any]
    confidence: Floats | None = None
    baselines: dict[str, NDArray[Any]] = field(default_factory=dict)
    """What simpler systems predict for the same pairs."""
    macro_f1_without: tuple[str, ...] = ()

    def heading(self) -> dict[str, Any]:
        """The columns that name this outcome in a table."""
        ways = {"ways": self.target.ways} if self.target.ways else {}
        return {"corpus": self.test_set.corpus, **ways, "split": self.test_set.split}

    def scorer(
        self, gold: NDArray[Any], predicted: NDArray[Any], groups: Integers, systems: int = 1
    ) -> Scorer:
        """A scorer with this test set's rules."""
        if self.target.has_labels:
            return LabelScorer(gold, predicted, groups, self.macro_f1_without)
        return NumberScorer(gold, predicted, groups, systems)
