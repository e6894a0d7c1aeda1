"""A table whose columns are found by position, since their headings may repeat or follow a pattern."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rtefw.files.spreadsheet import unescape
from rtefw.files.table.cells import Cells, Grid, column_key
from rtefw.files.table.header import check_width, repeated_column, search_headers
from rtefw.files.table.reading import grids_of


@dataclass(frozen=True)
class Header:
    names: list[str]
    place: str

    def find(self, *names: str) -> int | None:
        """The column of the first of these names that is there, whatever its case and spacing."""
        keys = (key for key in map(column_key, names) if key in self._keys)
        return next(map(self._keys.index, keys), None)

    def has(self, *names: str) -> bool:
        """Whether any of these names is there."""
        return self.find(*names) is not None

    def matching(self, pattern: str) -> dict[int, re.Match[str]]:
        """The columns whose whole heading matches a regular expression, whatever its case."""
        compiled = re.compile(pattern, re.IGNORECASE | re.DOTALL)
        return {column: it for column, name in enumerate(self.names) if (it := compiled.fullmatch(name))}

    def refuse_repeats(self, *columns: int | None) -> None:
        """Make sure that no other column has the heading of one of these."""
        for column in columns:
            if column is not None and self._keys.count(self._keys[column]) > 1:
                raise repeated_column(self.names[column], self.place)

    @cached_property
    def _keys(self) -> list[str]:
        return list(map(column_key, self.names))


@dataclass(slots=True)
class ExportRow:
    _values: list[str]
    place: str
    _columns_read: set[int]

    def __getitem__(self, column: int | None) -> str:
        """The cell as text. It is empty for None, which stands for a column that the file lacks."""
        if column is None:
            return ""
        self._columns_read.add(column)
        return unescape(self._values[column]) if column < len(self._values) else ""


@dataclass(frozen=True)
class Export:
    """A header and the rows below it, which can be gone through once."""

    header: Header
    _rows: Grid
    is_sheet: bool
    _columns_read: set[int] = field(default_factory=set)

    def __iter__(self) -> Iterator[ExportRow]:
        for cells in self._rows:
            check_width(cells, len(self.header.names), self.is_sheet)
            if (values := cells.values) != self.header.names:
                yield ExportRow(values, cells.place, self._columns_read)

    def unread_columns(self) -> list[str]:
        """The headings of the columns in which no cell has been looked up."""
        return [name for column, name in enumerate(self.header.names) if column not in self._columns_read]


def find_exports(path: Path, is_header: Callable[[Header], bool], sheet: str | None = None) -> list[Export]:
    """The table below the first row that `is_header`: of a text file, or of each sheet that has one."""
    grids, is_workbook = grids_of(path, sheet)
    found, _ = search_headers(grids, lambda cells: is_header(_header(cells)))
    exports = [Export(_header(cells), rows, is_workbook) for cells, rows in found]
    return exports if is_workbook else exports[:1]


def _header(cells: Cells) -> Header:
    return Header(list(map(unescape, cells.values)), cells.place)
