"""Excel workbooks."""

import zipfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rtefw.errors import RtefwError, suggest
from rtefw.files.archive import open_zip
from rtefw.files.table.cells import Cells, Grid, SheetCell

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How xlsx and xls files begin."""
MOST_CELLS = 20_000_000
"""In a sheet, from A1 to its last row and column, blank or not."""


def workbook_grids(data: bytes, path: Path, sheet: str | None) -> tuple[list[Grid], list[str]]:
    """The named sheet or else every visible sheet; and the names of the other sheets with content."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if path.is_file() and zipfile.is_zipfile(path):
        open_zip(path).close()
    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            sheets = [it for it in book.sheets_metadata if it.typ == SheetTypeEnum.WorkSheet]
            if sheet is None:
                names = [it.name for it in sheets if it.visible == SheetVisibleEnum.Visible]
            elif not (names := [it.name for it in sheets if it.name.casefold() == sheet.casefold()]):
                raise RtefwError(f"{path}: there is no sheet '{sheet}'. {suggest(sheet, book.sheet_names)}")
            loaded = [book.get_sheet_by_name(name, load_merged_cells=True) for name in names]
            unread = [
                it.name for it in sheets if it.name not in names and book.get_sheet_by_name(it.name).end
            ]
            return [Grid(partial(_rows, it, path), it.name) for it in loaded], unread
    except CalamineError as error:
        raise RtefwError(
            f"{path}: the workbook cannot be read ({error}). Save it as xlsx or CSV, without a password."
        ) from error


def _rows(sheet: "CalamineSheet", path: Path) -> Iterator[Cells]:
    rows_used, columns_used = (last + 1 for last in sheet.end or (0, 0))
    if rows_used * columns_used > MOST_CELLS:
        raise RtefwError(
            f"{path}, sheet '{sheet.name}': it reaches row {rows_used:,} and column {columns_used:,}, and "
            f"the limit is {MOST_CELLS:,} cells. Delete any stray cell far from the table, or save it as CSV."
        )
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[cell.strip() if isinstance(cell, str) else _text(cell) for cell in row] for row in cells]
    # A cell merged downwards, such as a question beside its answers, belongs to each of its rows.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row) and any(row):
                row[column] = rows[top][column]
    for number, row in enumerate(rows, 1):
        while row and not row[-1]:
            row.pop()
        if row:
            yield Cells(row, f"{path}, sheet '{sheet.name}', row {number}")


def _text(cell: Any) -> str:
    from python_calamine import CellError

    match cell:
        case bool():
            return SheetCell(str(cell).upper(), cell)
        case float():
            return SheetCell(f"{cell:.15g}", cell)
        case CellError():
            return cell.value
        case _:
            return SheetCell(str(cell), cell)
