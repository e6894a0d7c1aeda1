"""The rows of a table file, by column name or by position."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path

from rtefw.errors import RtefwError, suggest
from rtefw.files.archive import Member
from rtefw.files.table.cells import (
    Cells,
    Grid,
    SheetCell,
    check_width,
    column_key,
    is_number,
    repeated_column,
)
from rtefw.files.table.numbers import plain_number
from rtefw.files.table.text_formats import delimited_grids, json_rows
from rtefw.files.text import (
    BLOCK_BYTES,
    StreamedLines,
    choose_encoding,
    decode_as,
    encoding_sample,
    is_unicode,
    log_guess,
    split_lines,
)

# How a zip, which xlsx and ods files are, and an xls file begin.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_ROWS_SEARCHED = 50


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
        """The cell as it is shown, without surrounding space. It is empty if the file has no such column."""
        position = self._columns.get(column_key(name), len(self._values))
        return self._values[position] if position < len(self._values) else ""

    def __contains__(self, name: str) -> bool:
        """Whether the file has that column."""
        return column_key(name) in self._columns

    def unformatted(self, name: str) -> str:
        """The cell as text, with a workbook's number as it is stored: `0.125` where the sheet shows `13%`."""
        cell = self[name]
        return (
            plain_number(cell.value) if isinstance(cell, SheetCell) and is_number(cell.value) else str(cell)
        )


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Iterator[Row]:
    """The rows below the header, which is the first row that has all the `required` names.

    Names match whatever their case, spaces, hyphens and underscores. Empty rows and repeats of the
    header are skipped. `sheet` is needed only where several sheets of a workbook have such a header.
    `encoding` is that of a text file that is not Unicode; without it, a guess is made and logged.
    """
    table = open_table(path, sheet=sheet, encoding=encoding, required=required, optional=optional)
    if table.guessed_encoding:
        log_guess(table.guessed_encoding, path)
    (header, rows), *others = _find_headers(table, required)
    if table.is_workbook and others:
        raise RtefwError(
            f"{header.place}: {others[0][0].place} starts a table with the same columns. Name the `sheet`."
        )
    columns = _column_positions(header, [*required, *optional])
    for cells in rows:
        check_width(cells, len(header.values), table.is_workbook)
        if cells.values != header.values:
            row = Row(cells.values, columns, cells.place)
            if table.is_workbook:
                _check_formulas([row[name] for name in chain(required, optional)], row.place)
            yield row


def read_cells(path: Path, *, sheet: str | None = None, encoding: str | None = None) -> Iterator[Cells]:
    """Every row that is not empty, for a table that has no header or whose names are not known.

    A workbook gives its first visible sheet with any content, unless `sheet` names another.
    """
    table = open_table(path, sheet=sheet, encoding=encoding)
    if table.guessed_encoding:
        log_guess(table.guessed_encoding, path)
    for cells in next(filter(any, table.grids), ()):
        if table.is_workbook:
            _check_formulas(*cells)
        yield cells


def _check_formulas(values: list[str], place: str) -> None:
    for cell in values:
        if isinstance(cell, SheetCell) and cell.value is None:
            raise RtefwError(
                f"{place}: the formula {cell} has no saved result. "
                "Open the workbook in a spreadsheet program, recalculate it and save it."
            )


def open_table(
    path: Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
) -> TableFile:
    """Parse a workbook or decode a text file, once. A large text file is streamed at each iteration.

    `required` and `optional` are the keys that the objects of JSON Lines are checked for.
    """
    lines: Iterable[str]
    if _is_large_text(path):
        chosen = choose_encoding(encoding_sample(path), path, encoding)
        lines = StreamedLines(path, chosen)
    elif (data := Member(path).read_bytes()).startswith(_WORKBOOK_SIGNATURES):
        from rtefw.files.table.workbook import workbook_grids

        grids, unread_sheets = workbook_grids(data, path, sheet)
        return TableFile(path, grids, is_workbook=True, unread_sheets=unread_sheets)
    else:
        chosen = choose_encoding(data, path, encoding)
        lines = split_lines(decode_as(data, chosen, path))
    if path.suffix.lower() in _JSON_SUFFIXES:
        grids = [Grid(partial(json_rows, lines, path, required, optional))]
    else:
        grids = delimited_grids(lines, path)
    return TableFile(path, grids, guessed_encoding=None if encoding or is_unicode(chosen) else chosen)


def _is_large_text(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size <= BLOCK_BYTES:
        return False
    with path.open("rb") as file:
        return not file.peek().startswith(_WORKBOOK_SIGNATURES)


def _find_headers(table: TableFile, required: Sequence[str]) -> list[tuple[Cells, Iterator[Cells]]]:
    """For each grid that has a row with all the required names: that row, and the rows after it."""
    keys = set(map(column_key, required))
    found: list[tuple[Cells, Iterator[Cells]]] = []
    rejected: list[Cells] = []
    for rows in map(iter, table.grids):
        try:
            for cells in islice(rows, _ROWS_SEARCHED):
                if keys.issubset(map(column_key, cells.values)):
                    found.append((cells, rows))
                    break
                rejected.append(cells)
        except RtefwError:
            # Quotes are expected to break under a wrong delimiter. The first grid is the likeliest one.
            if not (found or rejected):
                raise
    if not found:
        raise _no_header(rejected, required, table.path)
    return found


def _column_positions(header: Cells, needed: Sequence[str]) -> dict[str, int]:
    """The position of each column, by its key."""
    keys = list(map(column_key, header.values))
    for name in needed:
        if keys.count(column_key(name)) > 1:
            raise repeated_column(name, header.place)
    return {key: position for position, key in reversed(list(enumerate(keys)))}


def _no_header(rows: list[Cells], required: Sequence[str], path: Path) -> RtefwError:
    """An error about the row that comes nearest to being the header."""
    if not rows:
        return RtefwError(f"{path}: the file is empty. It needs the columns {', '.join(required)}.")

    def missing_from(cells: Cells) -> list[str]:
        return [name for name in required if column_key(name) not in map(column_key, cells.values)]

    header = min(rows, key=lambda cells: (len(missing_from(cells)), len(cells.values) == 1))
    missing = missing_from(header)
    keys = set(map(column_key, required))
    unused = [name for name in header.values if name and column_key(name) not in keys]
    if len(missing) == len(required):
        remedy = f"The header needs {', '.join(required)}. {suggest(missing[0], unused)}"
    else:
        remedy = suggest(missing[0], unused) if unused else "Add it."
    return RtefwError(f"{header.place}: there is no column '{missing[0]}'. {remedy}")
