"""Tables whose columns are found by position, since their headings may repeat or follow a pattern."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.spreadsheet import unescape
from rtefw.files.table.cells import Cells, Grid, check_width, column_key, repeated_column
from rtefw.files.table.reading import TableFile, open_table

_ROWS_SEARCHED = 50
_SAMPLE_ROWS = 30


@dataclass(frozen=True, eq=False)
class Header:
    """A row that may be a table's header."""

    names: list[str]
    place: str
    sample: Sequence[list[str]] = ()
    """The first rows below it. They tell what a column is, whatever the language of its heading."""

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
        matches = enumerate(map(compiled.fullmatch, self.names))
        return {column: match for column, match in matches if match}

    def cells(self, column: int) -> list[str]:
        """The cells of a column in the first rows, less those that are empty or only a dash."""
        return [row[column] for row in self.sample if column < len(row) and row[column] not in ("", "-")]

    def holds(self, column: int, test: Callable[[str], object]) -> bool:
        """Whether the first of a column's `cells` passes a test, and most do, but its heading does not."""
        heading = self.names[column] if 0 <= column < len(self.names) else ""
        passes = [bool(test(cell)) for cell in self.cells(column)] if heading and not test(heading) else []
        return 2 * sum(passes) > len(passes) and passes[0]

    def refuse_repeats(self, *columns: int | None) -> None:
        """Make sure that no other column has the heading of one of these."""
        for column in columns:
            if column is not None and self._keys.count(self._keys[column]) > 1:
                raise repeated_column(self.names[column], self.place)

    @cached_property
    def _keys(self) -> list[str]:
        return list(map(column_key, self.names))


IsHeader = Callable[[Header], bool]


@dataclass(slots=True)
class ExportRow:
    """A row below a header."""

    values: list[str]
    place: str
    _columns_read: set[int]

    def __getitem__(self, column: int | None) -> str:
        """The cell as text. It is empty for None, which stands for a column that the file lacks."""
        if column is None:
            return ""
        self._columns_read.add(column)
        return unescape(self.values[column]) if column < len(self.values) else ""


@dataclass(frozen=True)
class Export:
    """A header and the rows below it, which can be gone through once."""

    header: Header
    _rows: Iterator[ExportRow]

    def __iter__(self) -> Iterator[ExportRow]:
        return self._rows


@dataclass(frozen=True)
class Unread:
    """What a pass over a sheet or file did not read."""

    titles: list[Cells] = field(default_factory=list)
    """The rows above a header."""
    columns: dict[str, None] = field(default_factory=dict)
    """The headings of the columns in which no cell was looked up."""


def candidate_headers(table: TableFile) -> list[tuple[Grid, list[Header]]]:
    """The first rows of each sheet of a workbook, or of a text file under each delimiter."""
    candidates = []
    for grid in table.grids:
        try:
            top = islice(_with_rows_below(grid), _ROWS_SEARCHED)
            candidates.append((grid, [_header(cells, below) for cells, below in top]))
        except RtefwError:
            # Quotes are expected to break under a wrong delimiter. The first grid is the likeliest one.
            if table.is_workbook or grid is table.grids[0]:
                raise
    return candidates


def find_exports(path: Path, is_header: IsHeader) -> Iterator[Export]:
    """The tables of the first sheet, or under the first delimiter, that has a row that `is_header`."""
    table = open_table(path)
    for grid, headers in candidate_headers(table):
        if any(map(is_header, headers)):
            return exports_in(table, grid, is_header, Unread())
    return iter(())


def exports_in(table: TableFile, grid: Grid, is_header: IsHeader, unread: Unread) -> Iterator[Export]:
    """The tables of a grid, such as classes pasted one below another. Go through each before the next."""
    for header, group in groupby(_under_headers(grid, is_header, unread), itemgetter(0)):
        read: set[int] = set()
        filled: set[int] = set()
        rows = _export_rows(map(itemgetter(1), group), header, table.is_workbook, read, filled)
        yield Export(header, rows)
        for column, name in enumerate(header.names):
            if column not in read and (name or column in filled):
                unread.columns[name or f"column {column + 1}, which has no heading"] = None


def _export_rows(
    rows: Iterable[Cells], header: Header, is_sheet: bool, read: set[int], filled: set[int]
) -> Iterator[ExportRow]:
    """The rows, while `filled` gathers the columns that have content but no heading."""
    unnamed = [column for column, name in enumerate(header.names) if not name]
    for cells in rows:
        check_width(cells, len(header.names), is_sheet)
        if unnamed:
            filled.update(column for column in unnamed if any(cells.values[column : column + 1]))
        yield ExportRow(cells.values, cells.place, read)


def _under_headers(grid: Grid, is_header: IsHeader, unread: Unread) -> Iterator[tuple[Header, Cells]]:
    """Each row with the header that it stands under. Titles go to `unread`."""
    rows = _with_rows_below(grid)
    for cells, below in rows:
        if is_header(header := _header(cells, below)):
            break
        unread.titles.append(cells)
    else:
        return

    def starts_table(cells: Cells, below: Iterable[Cells]) -> bool:
        # An answer may be any one heading, such as `name`, and a number may be any heading of Canvas's.
        repeated = headings.intersection(map(str.casefold, cells.values))
        is_like = repeated and (cells.values[0].casefold() in repeated or len(repeated) > 1)
        return bool(is_like) and is_header(_header(cells, below))

    headings, has_rows = _worded_headings(header), False
    for cells, below in rows:
        if cells.values == header.names:
            continue
        if has_rows and starts_table(cells, below):
            header, has_rows = _header(cells, below), False
            headings = _worded_headings(header)
        elif len(cells.values) == 1 and below and starts_table(below[0], islice(below, 1, None)):
            unread.titles.append(cells)
        else:
            has_rows = True
            yield header, cells


def _worded_headings(header: Header) -> set[str]:
    return {name.casefold() for name in header.names if any(map(str.isalpha, name))}


def _with_rows_below(grid: Grid) -> Iterator[tuple[Cells, deque[Cells]]]:
    rows = iter(grid)
    below = deque(islice(rows, _SAMPLE_ROWS))
    while below:
        below.extend(islice(rows, 1))
        yield below.popleft(), below


def _header(cells: Cells, below: Iterable[Cells]) -> Header:
    return Header(list(map(unescape, cells.values)), cells.place, [row.values for row in below])
