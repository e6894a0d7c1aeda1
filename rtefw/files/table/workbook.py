"""Excel workbooks."""

import zipfile
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from rtefw.errors import RtefwError, suggest
from rtefw.files.archive import open_zip
from rtefw.files.table.cells import Cells, Grid, trimmed

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How xlsx and xls files begin."""
MOST_CELLS = 20_000_000
"""In a sheet, from A1 to its last row and column, blank or not."""


def workbook_grids(data: bytes, path: Path, sheet: str | None) -> list[Grid]:
    """The sheet of that name or, without one, every visible sheet."""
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
            return [_grid(book.get_sheet_by_name(name, load_merged_cells=True), path) for name in names]
    except CalamineError as error:
        raise RtefwError(
            f"{path}: the workbook cannot be read ({error}). Save it as xlsx or CSV, without a password."
        ) from error


def _grid(sheet: "CalamineSheet", path: Path) -> Grid:
    rows_used, columns_used = (last + 1 for last in sheet.end or (0, 0))
    if rows_used * columns_used > MOST_CELLS:
        raise RtefwError(
            f"{path}, sheet '{sheet.name}': it reaches row {rows_used:,} and column {columns_used:,}, and "
            f"the limit is {MOST_CELLS:,} cells. Delete any stray cell far from the table, or save it as CSV."
        )
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[cell if isinstance(cell, str) else _text(cell) for cell in row] for row in cells]
    # A cell merged downwards, such as a question beside its answers, belongs to each of its rows.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row) and any(row):
                row[column] = rows[top][column]
    for number, row in enumerate(rows, 1):
        if any(row) and (values := trimmed(row)):
            yield Cells(values, f"{path}, sheet '{sheet.name}', row {number}")


def _text(cell: object) -> str:
    from python_calamine import CellError

    match cell:
        case bool():
            return str(cell).upper()
        case float():
            return f"{cell:.15g}"  # Excel's own precision: 3.0 is 3, and 0.1 + 0.2 is 0.3.
        case CellError():
            return cell.value
        case _:
            return str(cell)
