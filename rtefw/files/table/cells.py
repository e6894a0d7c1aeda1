"""Rows of text, which every format is turned into, and the checks of a row against its header."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import lru_cache
from typing import NamedTuple, Self, TypeGuard

from rtefw.errors import RtefwError

StoredValue = bool | int | float | date | time | timedelta | None


class SheetCell(str):
    """The text that a workbook shows for a cell that holds something other than text.

    `value` is what the cell holds: 0.5 behind `50%`, or a date behind `2-Jan`. It is None for a formula
    with no saved result, and the text is then the formula.
    """

    __slots__ = ("value",)
    value: StoredValue

    def __new__(cls, text: str, value: StoredValue = None) -> Self:
        cell = super().__new__(cls, text)
        cell.value = value
        return cell

    def __float__(self) -> float:
        """The stored number, which the text may round."""
        return float(self.value) if is_number(self.value) else float(str(self))


def is_number(value: StoredValue) -> TypeGuard[int | float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


class Cells(NamedTuple):
    """A row that is not empty, without surrounding space or blank cells at its end."""

    values: list[str]
    place: str


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or a text cut at one delimiter.

    Each iteration starts again at the first row.
    """

    read_rows: Callable[[], Iterator[Cells]]
    name: str = ""
    """The sheet's name."""

    def __iter__(self) -> Iterator[Cells]:
        return self.read_rows()


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """The form in which `Question ID`, `question-id` and `question_id` are equal."""
    return "".join(name.casefold().replace("_", " ").replace("-", " ").split())


def check_width(row: Cells, width: int, is_sheet: bool) -> None:
    if len(row.values) > width:
        advice = "" if is_sheet else ", or put quotes around a cell that contains the delimiter"
        raise RtefwError(
            f"{row.place}: the row has {len(row.values)} cells, but the header has {width}. "
            f"Give every column a name{advice}. If this row is the header, delete the title above it."
        )


def repeated_column(name: str, place: str) -> RtefwError:
    return RtefwError(f"{place}: several columns are named '{name}'. Rename all but one.")
