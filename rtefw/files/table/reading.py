"""The rows of a table file, by column name or by position."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.archive import Member
from rtefw.files.table.cells import Cells, Grid, column_key
from rtefw.files.table.delimited import delimited_grids
from rtefw.files.table.header import check_width, find_headers, number_columns
from rtefw.files.table.json_lines import json_lines_grid
from rtefw.files.table.lines import BLOCK_BYTES, Lines
from rtefw.files.table.workbook import SIGNATURES, workbook_grids
from rtefw.files.text import decode_lines

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


@dataclass(frozen=True, slots=True)
class Row:
    """A row below a header."""

    _values: list[str]
    _columns: Mapping[str, int]
    place: str

    def __getitem__(self, name: str) -> str:
        """The cell as text, without surrounding space. It is empty if the file has no such column."""
        position = self._columns.get(column_key(name), len(self._values))
        return self._values[position] if position < len(self._values) else ""

    def __contains__(self, name: str) -> bool:
        """Whether the file has that column."""
        return column_key(name) in self._columns


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), *, sheet: str | None = None
) -> Iterator[Row]:
    """The rows below the header, which is the first row that has all the `required` names.

    Names match whatever their case, spaces, hyphens and underscores. Empty rows and repeats of the
    header are skipped. `sheet` is needed only where several sheets of a workbook have such a header.
    """
    grids, is_workbook = grids_of(path, sheet, required, optional)
    (header, rows), *others = find_headers(grids, required, path)
    if is_workbook and others:
        raise RtefwError(
            f"{header.place}: {others[0][0].place} starts a table with the same columns. Name the `sheet`."
        )
    columns = number_columns(header, [*required, *optional])
    for row in rows:
        check_width(row, len(header.values), is_workbook)
        if row.values != header.values:
            yield Row(row.values, columns, row.place)


def read_cells(path: Path, *, sheet: str | None = None) -> Iterator[Cells]:
    """Every row that is not empty, for a table that has no header or whose names are not known.

    A workbook gives its first visible sheet with any content, unless `sheet` names another.
    """
    for grid in grids_of(path, sheet)[0]:
        if first := next(grid, None):
            return chain([first], grid)
    return iter(())


def grids_of(
    path: Path, sheet: str | None, required: Sequence[str] = (), optional: Sequence[str] = ()
) -> tuple[list[Grid], bool]:
    """The ways to read the file, and whether they are the sheets of a workbook."""
    lines: Iterable[str]
    if _is_large_text(path):
        lines = Lines(path)
    elif (data := Member(path).read_bytes()).startswith(SIGNATURES):
        return workbook_grids(data, path, sheet), True
    else:
        lines = decode_lines(data, path)
    if path.suffix.lower() in _JSON_SUFFIXES:
        return [json_lines_grid(lines, path, required, optional)], False
    return delimited_grids(lines, path), False


def _is_large_text(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size <= BLOCK_BYTES:
        return False
    with path.open("rb") as file:
        return not file.peek().startswith(SIGNATURES)
