"""The rows of a table file, by column name or by position."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.archive import Member
from rtefw.files.table.cells import Cells, Grid, column_key
from rtefw.files.table.delimited import delimited_grids
from rtefw.files.table.header import check_width, find_headers, number_columns
from rtefw.files.table.json_lines import json_rows
from rtefw.files.table.lines import BLOCK_BYTES, Lines
from rtefw.files.table.workbook import SIGNATURES, workbook_grids
from rtefw.files.text import decode_lines, encoding_of

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


@dataclass(frozen=True)
class TableFile:
    """A table file that has been decoded or parsed."""

    path: Path
    grids: list[Grid]
    """A workbook's visible sheets, or a text cut at each delimiter, the likeliest first."""
    is_workbook: bool = False
    guessed_encoding: str | None = None
    """None for ASCII, for Unicode, and where the encoding was given."""
    unread_sheets: list[str] = field(default_factory=list)
    """The sheets with content that are hidden, or are not the one that was named."""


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
        if first := next(rows := iter(grid), None):
            return chain([first], rows)
    return iter(())


def open_table(
    path: Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
) -> TableFile:
    """Decode a text file or parse a workbook, once. Large text files are read again at each iteration."""
    lines: Iterable[str]
    if _is_large_text(path):
        lines = Lines(path, encoding)
        used = lines.encoding
    elif (data := Member(path).read_bytes()).startswith(SIGNATURES):
        grids, unread_sheets = workbook_grids(data, path, sheet)
        return TableFile(path, grids, is_workbook=True, unread_sheets=unread_sheets)
    else:
        used = encoding or encoding_of(data, path)
        lines = decode_lines(data.decode(encoding).encode() if encoding else data, path)
    guessed = None if encoding or used.startswith(("utf", "ascii")) else used
    if path.suffix.lower() in _JSON_SUFFIXES:
        grids = [Grid(partial(json_rows, lines, path, required, optional))]
    else:
        grids = delimited_grids(lines, path)
    return TableFile(path, grids, guessed_encoding=guessed)


def grids_of(
    path: Path, sheet: str | None, required: Sequence[str] = (), optional: Sequence[str] = ()
) -> tuple[list[Grid], bool]:
    table = open_table(path, sheet=sheet, required=required, optional=optional)
    return table.grids, table.is_workbook


def _is_large_text(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size <= BLOCK_BYTES:
        return False
    with path.open("rb") as file:
        return not file.peek().startswith(SIGNATURES)
