"""Writing Excel workbooks in which text stays text: no formula, no link, and `004108` with its zeros."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from rtefw.errors import RtefwError
from rtefw.files.atomic import scratch, staged
from rtefw.files.spreadsheet import Rows

_NARROWEST, _WIDEST = 10, 60


def write_workbook(path: Path, sheets: Mapping[str, Rows]) -> None:
    """Write each sheet a row at a time. Its first row is its header."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # The rows wait in files of their own, which must not outlive a failure in the system's temporary folder.
    with staged(path) as stage, scratch(path.parent) as waiting:
        waiting.mkdir(0o700)
        try:
            with Workbook(stage, {"constant_memory": True, "tmpdir": waiting}) as book:
                book.set_properties({"created": datetime(2000, 1, 1)})  # The same rows give the same bytes.
                for name, rows in sheets.items():
                    _write_sheet(book, name, rows, path)
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.


def _write_sheet(book: Any, name: str, rows: Rows, path: Path) -> None:
    heading, body = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    widths: dict[int, int] = {}
    for number, row in enumerate(rows):
        style = body if number else heading
        for column, value in enumerate(row):
            if isinstance(value, str):
                refused = sheet.write_string(number, column, _literal(value), style)
                widths[column] = max(widths.get(column, _NARROWEST), len(value) + 2)
            else:
                refused = sheet.write(number, column, value, style)
            if refused:
                raise RtefwError(
                    f"{path}: row {number + 1:,} does not fit. Excel holds 1,048,576 rows, and 32,767 "
                    "characters in a cell. Write a CSV file instead."
                )
    for column, width in widths.items():
        sheet.set_column(column, column, min(width, _WIDEST))


def _literal(text: str) -> str:
    # XlsxWriter copies a text of the form `<r>...</r>` into the file as XML, and fails on a lone surrogate.
    text = text.encode(errors="replace").decode()
    return f"{text} " if text.endswith("</r>") else text
