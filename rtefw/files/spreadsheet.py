"""CSV and workbooks that are safe to open in a spreadsheet: text never becomes a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import chain, islice
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.atomic import staged

Rows = Iterable[Sequence[object]]

# Apostrophes before the trigger are matched too, so that escaping can be undone exactly.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")
_ROWS_AT_ONCE = 5_000
_COLUMN_WIDTHS = 10, 60


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Write UTF-8 CSV. A missing value, or None, is an empty cell."""
    write_rows(path, chain([columns], ([row.get(column) for column in columns] for row in rows)))


def write_rows(path: Path, rows: Rows, *, for_excel: bool = False) -> None:
    remaining = iter(rows)
    write_blocks(path, iter(lambda: csv_block(islice(remaining, _ROWS_AT_ONCE)), b""), for_excel=for_excel)


def write_blocks(path: Path, blocks: Iterable[bytes], *, for_excel: bool = False) -> None:
    """Join what `csv_block` gave. Excel takes a file for UTF-8 only if it starts with a byte-order mark."""
    with staged(path) as stage, stage.open("wb") as file:
        file.writelines(chain([codecs.BOM_UTF8] * for_excel, blocks))


def csv_block(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_escape, row) for row in rows)
    return text.getvalue().encode(errors="replace")


def write_workbook(path: Path, sheets: Mapping[str, Rows]) -> None:
    """Write xlsx, a row at a time. A sheet's first row is its header. Text such as `004108` stays text."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    try:
        with staged(path) as stage, Workbook(stage, options) as book:
            book.set_properties({"created": datetime(2000, 1, 1)})  # The same rows give the same bytes.
            bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True})
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                sheet.freeze_panes(1, 0)
                widths: dict[int, int] = {}
                for number, row in enumerate(rows):
                    for column, value in enumerate(row):
                        write = sheet.write_string if isinstance(value, str) else sheet.write
                        if write(number, column, value, wrapped if number else bold):
                            raise RtefwError(
                                f"{path}: row {number + 1:,} does not fit. Excel holds 1,048,576 rows, "
                                "and 32,767 characters in a cell. Write a CSV file instead."
                            )
                        widths[column] = max(widths.get(column, _COLUMN_WIDTHS[0]), len(str(value)) + 2)
                for column, width in widths.items():
                    sheet.set_column(column, column, min(width, _COLUMN_WIDTHS[1]))
    except FileCreateError as error:
        raise error.args[0] from None


def unescape(cell: str) -> str:
    """The text that `write_csv` was given for this cell."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _escape(value: object) -> object:
    is_risky = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_risky else value
