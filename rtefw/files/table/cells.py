"""What every format is turned into: rows of text."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple


class Cells(NamedTuple):
    """A row that is not empty, without surrounding space or blank cells at its end."""

    values: list[str]
    place: str


Grid = Iterator[Cells]
"""One way to read a file: a sheet of a workbook, or a text cut at one delimiter."""


def trimmed(values: list[str]) -> list[str]:
    values = list(map(str.strip, values))
    while values and not values[-1]:
        values.pop()
    return values


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """The form in which `Question ID`, `question-id` and `question_id` are equal."""
    return "".join(name.casefold().replace("_", " ").replace("-", " ").split())
