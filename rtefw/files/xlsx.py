"""Writing Excel workbooks in which text stays text: no formula, no link, and `004108` with its zeros."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from rtefw.errors import RtefwError
from rtefw.files.atomic import scratch
from rtefw.files.spreadsheet import Rows

CUT = "[cut: too long for a cell]"
"""The end of a cell whose text did not fit."""
_CELL_LENGTH = 32_767  # In UTF-16 code units, so an emoji counts as two.
_NARROWEST, _WIDEST = 10, 60


def write_workbook(path: Path, sheets: Mapping[str, Rows], comment: str) -> None:
    """Write each sheet a row at a time, its header first. `comment` becomes the zip archive's comment."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # XlsxWriter keeps the rows in temporary files, which a failure would leave in the system's folder.
    with scratch(path.parent) as temporary:
        temporary.mkdir(0o700)
        try:
            with Workbook(path, {"constant_memory": True, "tmpdir": temporary}) as book:
                book.set_properties({"created": datetime(2000, 1, 1)})  # The same rows give the same bytes.
                for name, rows in sheets.items():
                    _write_sheet(book, name, rows)
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.
    with ZipFile(path, "a") as archive:
        archive.comment = comment.encode()


def _write_sheet(book: Any, name: str, rows: Rows) -> None:
    heading, body = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    widths: dict[int, int] = {}
    for number, row in enumerate(rows):
        style = body if number else heading
        for column, value in enumerate(row):
            if isinstance(value, str):
                refused = sheet.write_string(number, column, _cell_text(value), style)
                widths[column] = max(widths.get(column, _NARROWEST), len(value) + 2)
            else:
                refused = sheet.write(number, column, value, style)
            if refused:
                raise RtefwError(
                    f"Row {number + 1:,} of the sheet {name} does not fit. Excel holds 1,048,576 rows and "
                    "16,384 columns. Write a CSV file instead."
                )
    for column, width in widths.items():
        sheet.set_column(column, column, min(width, _WIDEST))


def _cell_text(text: str) -> str:
    # XlsxWriter copies a text of the form `<r>...</r>` into the file as XML, and fails on a lone surrogate.
    text = (f"{text} " if text.endswith("</r>") else text).encode(errors="replace").decode()
    if len(text) <= _CELL_LENGTH // 2 or len(encoded := text.encode("utf-16-le")) <= 2 * _CELL_LENGTH:
        return text
    start = encoded[: 2 * (_CELL_LENGTH - len(CUT) - 1)].decode("utf-16-le", errors="ignore")
    return f"{start} {CUT}"
