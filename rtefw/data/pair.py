"""The unit of data."""

from dataclasses import dataclass, field

TRAIN = "train"


@dataclass(frozen=True, slots=True, kw_only=True)
class Pair:
    """A text and what it is compared with: an answer and its references, or one word and another."""

    text: str
    references: tuple[str, ...]
    question: str = ""
    id: str = ""
    group: str = ""
    """Pairs of one group (a question) stay together in grouped folds. Empty means a group of its own."""
    gold: str | float | None = None
    split: str = TRAIN
    place: str = field(default="", compare=False)
    """The file and line or element that it was read from, for error messages."""
