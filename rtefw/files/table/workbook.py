"""The sheets of a workbook as grids: which are read, their size limit, and their merged cells."""

import zipfile
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

from rtefw.errors import RtefwError, suggest
from rtefw.files.archive import check_zip_limits
from rtefw.files.table.cells import Cells, Grid
from rtefw.files.table.workbook_formats import Merge, Sheet, ods_sheets, put_cell, xls_sheets, xlsx_sheets

MOST_CELLS = 20_000_000
"""In the sheets that are read, counting each row up to its last cell that is not blank."""

# What a damaged file raises. Broken XML is a SyntaxError.
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError, LookupError, ValueError)

_Rows = dict[int, list[str]]
"""The rows that are not empty, by their number."""


def workbook_grids(data: bytes, path: Path, sheet_name: str | None) -> tuple[list[Grid], list[str]]:
    """The named sheet or else every visible sheet; and the names of the other sheets with content."""
    try:
        if not data.startswith(b"PK"):
            return _grids(xls_sheets(data), path, sheet_name)
        with zipfile.ZipFile(BytesIO(data)) as archive:
            check_zip_limits(archive, path)
            read_sheets = ods_sheets if "content.xml" in archive.namelist() else xlsx_sheets
            return _grids(read_sheets(archive), path, sheet_name)
    except _FAULTS as error:
        raise RtefwError(
            f"{path}: the workbook cannot be read ({error}). Save it as xlsx or CSV, without a password."
        ) from error


def _grids(sheets: list[Sheet], path: Path, sheet_name: str | None) -> tuple[list[Grid], list[str]]:
    if sheet_name is None:
        chosen = [sheet for sheet in sheets if sheet.is_visible]
    elif not (chosen := [sheet for sheet in sheets if sheet.name.casefold() == sheet_name.casefold()]):
        names = [sheet.name for sheet in sheets]
        raise RtefwError(f"{path}: there is no sheet '{sheet_name}'. {suggest(sheet_name, names)}")
    grids, cell_count = [], 0
    for sheet in chosen:
        place = f"{path}, sheet '{sheet.name}'"
        rows: _Rows = {}
        for number, values in sheet.rows:
            cell_count += len(values)
            if cell_count > MOST_CELLS:
                raise RtefwError(
                    f"{place}, row {number}: a workbook may have {MOST_CELLS:,} cells. "
                    "Delete any stray cells far to the right of the table, or save it as CSV."
                )
            rows[number] = values
        _fill_merged_cells(rows, sheet.merges)
        grids.append(Grid(partial(_placed_rows, rows, place), sheet.name))
    return grids, [sheet.name for sheet in sheets if sheet not in chosen and any(sheet.rows)]


def _fill_merged_cells(rows: _Rows, merges: list[Merge]) -> None:
    """A cell merged downwards, such as a question beside its answers, belongs to each of its rows."""
    numbers = sorted(rows)
    for top, bottom, column in merges:
        if column < len(rows.get(top, ())) and (cell := rows[top][column]):
            for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                put_cell(rows[number], column, cell)


def _placed_rows(rows: _Rows, place: str) -> Iterator[Cells]:
    for number, values in rows.items():
        yield Cells(values.copy(), f"{place}, row {number}")
