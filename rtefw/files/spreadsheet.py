"""CSV that is safe to open in a spreadsheet: text never becomes a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from rtefw.files.atomic import staged

Rows = Iterable[Sequence[object]]

# Apostrophes before the trigger are matched too, so that escaping can be undone exactly.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
# Where Excel expects semicolons, it ignores our quotes and starts a cell after each `;` and line break.
# There, a sign is left alone unless it could call something, so that lists stay readable.
_INNER_FORMULA = r"""(?=['"]*(?:=|[+\-@][^;\r\n]*[(|]))"""
_INNER_START = re.compile(rf"(?<=[;\r\n]){_INNER_FORMULA}")
_INNER_ESCAPE = re.compile(rf"(?<=[;\r\n])'{_INNER_FORMULA}")
_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")
# Excel translates the names, as in `#NOM?` and `#¿NOMBRE?`. LibreOffice also has numbers.
_ERROR = re.compile(r"#[¿¡]?[^\W\da-z]+(/0)?[?!]|#N/A|Err:5\d\d")
_ROWS_AT_ONCE = 5_000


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


def unescape(cell: str) -> str:
    """The text that `write_csv` was given for this cell."""
    if "'" not in cell:
        return cell
    return _INNER_ESCAPE.sub("", cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell)


def is_error(cell: str) -> bool:
    """Whether it is what a spreadsheet shows for a formula that failed, such as a typed `- boil it`."""
    return bool(_ERROR.fullmatch(cell))


def _escape(value: object) -> object:
    if not isinstance(value, str) or value.isalnum():
        return value
    text = _INNER_START.sub("'", value) if ";" in value or not value.isprintable() else value
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
