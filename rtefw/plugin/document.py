"""What an analyzer makes of a text."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Arc(NamedTuple):
    """A dependency between two words."""

    head: str
    dependent: str
    relation: str


@dataclass(frozen=True)
class Document:
    tokens: tuple[str, ...] = ()
    """Every token, in lower case."""
    words: tuple[str, ...] = ()
    """The forms to compare: tokens, stems or lemmas, less any that the analyzer drops."""
    negations: tuple[int, ...] = ()
    """The positions of the negation words among the tokens."""
    arcs: tuple[Arc, ...] = ()
    """Empty unless the analyzer is a parser."""

    @cached_property
    def text(self) -> str:
        """The words as one string, for metrics on characters."""
        return " ".join(self.words)

    def __add__(self, other: "Document") -> "Document":
        return Document(
            self.tokens + other.tokens,
            self.words + other.words,
            self.negations + tuple(len(self.tokens) + position for position in other.negations),
            self.arcs + other.arcs,
        )
