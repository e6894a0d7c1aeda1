"""The cells of xlsx, xls and ods files, as their sheets show them.

xlrd reads xls. The other two are XML, read here row by row. calamine gives neither number formats nor
formulas, and takes 2.6 GB for a stray cell at XFD5001. openpyxl reads neither ods nor Strict Open XML, and
refuses a whole workbook over a style that it does not expect, such as an empty `<fill/>`.
"""

import io
import math
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring, iterparse
from zipfile import ZipFile

from rtefw.files.table.cells import SheetCell, StoredValue
from rtefw.files.table.numbers import formatted_cell, plain_number

# The size of a sheet, and the length of a cell, in Excel.
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 2**20, 2**14, 2**15

_Row = tuple[int, list[str]]


class Merge(NamedTuple):
    """The first column of a merged range. Rows count from 1, and columns from 0."""

    top: int
    bottom: int
    column: int


@dataclass(eq=False)
class Sheet:
    name: str
    is_visible: bool
    rows: Iterator[_Row]
    """The number and the cells of each row that is not empty."""
    merges: list[Merge] = field(default_factory=list)
    """Complete once all the rows have been read."""


def put_cell(values: list[str], column: int, cell: str) -> None:
    if column >= _MOST_COLUMNS:
        raise ValueError(f"it has over {_MOST_COLUMNS:,} columns")
    values += [""] * (column + 1 - len(values))
    values[column] = cell


def _boolean_cell(value: bool) -> SheetCell:
    return SheetCell(str(value).upper(), value)


def _number(text: str) -> float:
    """An int where it is written as one, since a float keeps only 15 digits of a long id."""
    if not math.isfinite(number := float(text)):
        raise ValueError(f"a cell holds the number {text[:20]}")
    return int(text) if text.isdigit() else number


def _number_format(number: int, defined: Mapping[int, str]) -> str:
    """The Excel format with that number, which the workbook defines or which is built in."""
    from xlrd.formatting import std_format_strings

    if defined.get(number):
        return defined[number]
    # These follow the language of the computer that shows them, so they are given in ISO form.
    if number in (32, 33):
        return "h:mm:ss"
    if number == 14 or 27 <= number <= 36 or 50 <= number <= 58:
        return "yyyy-mm-dd"
    return std_format_strings.get(number, "General")


# xlsx: ECMA-376, part 1, section 18.

_XML_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


@dataclass(frozen=True)
class _XlsxBook:
    """What the cells of all sheets refer to."""

    namespace: str
    strings: list[str]
    formats: dict[str, str]
    """The number format of each style, by the style's position."""
    date1904: bool
    is_uncalculated: bool
    """Whether the program that wrote it left the formulas for Excel to calculate."""


def xlsx_sheets(archive: ZipFile) -> list[Sheet]:
    if not (book_part := _part_of_type(_relationships(archive, ""), "officeDocument")).endswith(".xml"):
        raise ValueError("it is not in the format xlsx, xls or ods")
    root = fromstring(archive.read(book_part))
    if not root.tag.endswith("}workbook"):
        raise ValueError("it is another kind of document")
    namespace = root.tag.removesuffix("workbook")
    parts = _relationships(archive, book_part)

    def is_set(tag: str, attribute: str) -> bool:
        return any(element.get(attribute) in ("1", "true") for element in root.iter(namespace + tag))

    book = _XlsxBook(
        namespace,
        _shared_strings(archive, _part_of_type(parts, "sharedStrings"), namespace),
        _style_formats(archive, _part_of_type(parts, "styles")),
        date1904=is_set("workbookPr", "date1904"),
        is_uncalculated=is_set("calcPr", "fullCalcOnLoad"),
    )
    sheets = []
    for element in root.iter(namespace + "sheet"):
        [relationship] = [value for name, value in element.items() if name.endswith("}id")]
        part_type, part = parts[relationship]
        if part_type == "worksheet":
            merges: list[Merge] = []
            rows = _xlsx_rows(archive, part, book, merges)
            sheets.append(
                Sheet(element.attrib["name"], element.get("state", "visible") == "visible", rows, merges)
            )
    return sheets


def _relationships(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The type and the name in the zip of each part that this one refers to, by the reference's id."""
    folder, name = posixpath.split(part)
    # Some programs differ in case or in slashes between a reference and the name in the zip.
    names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    listing = names.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
    parts = {}
    for element in fromstring(archive.read(listing)) if listing else ():
        target = posixpath.normpath(posixpath.join("/", folder, element.attrib["Target"])).lstrip("/")
        if target.lower() in names:
            parts[element.attrib["Id"]] = posixpath.basename(element.attrib["Type"]), names[target.lower()]
    return parts


def _part_of_type(parts: Mapping[str, tuple[str, str]], wanted: str) -> str:
    return next((part for part_type, part in parts.values() if part_type == wanted), "")


def _stream_children(archive: ZipFile, part: str, parents: str) -> Iterator[Element]:
    """The children of the elements at the path `parents`, each dropped from the tree once it is complete.

    This takes half the time of `iterparse`.
    """
    builder = TreeBuilder()
    document = builder.start("document", {})
    parser = XMLParser(target=builder)
    with archive.open(part) as stream:
        while block := stream.read(8192):
            parser.feed(block)
            for parent in document.findall(parents):
                yield from parent[:-1]
                del parent[:-1]
    parser.close()
    yield from document.findall(f"{parents}/*")


def _shared_strings(archive: ZipFile, part: str, namespace: str) -> list[str]:
    return [_rich_text(string, namespace) for string in _stream_children(archive, part, "*")] if part else []


def _rich_text(element: Element, namespace: str) -> str:
    """A string, whole or in runs of one font, without the phonetic guides of Japanese."""
    text = element.findtext(namespace + "t") or ""
    for run in element.findall(namespace + "r"):
        text += run.findtext(namespace + "t") or ""
    return _unescaped(text)


def _unescaped(text: str) -> str:
    """Excel writes a control character as `_x000D_`."""
    return (_XML_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text).strip()


def _style_formats(archive: ZipFile, part: str) -> dict[str, str]:
    if not part:
        return {}
    root = fromstring(archive.read(part))
    defined = {
        int(element.attrib["numFmtId"]): element.get("formatCode", "")
        for element in root.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(position): _number_format(int(style.get("numFmtId", 0)), defined)
        for position, style in enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    }


def _xlsx_rows(archive: ZipFile, part: str, book: _XlsxBook, merges: list[Merge]) -> Iterator[_Row]:
    """The rows of a sheet. Its merged ranges, which the file lists after them, are added to `merges`."""
    row_tag, merge_tag = book.namespace + "row", book.namespace + "mergeCell"
    number = 0
    for element in _stream_children(archive, part, "*/*"):
        if element.tag == row_tag:
            # A row or a cell that does not give its position follows the one before.
            number, column = int(element.get("r", number + 1)), -1
            values: list[str] = []
            for cell in element:
                column = _column(address.rstrip("0123456789")) if (address := cell.get("r")) else column + 1
                if text := _xlsx_cell(cell, book):
                    put_cell(values, column, text)
            if values:
                yield number, values
        elif element.tag == merge_tag:
            corners = re.findall(r"([A-Z]+)(\d+)", element.attrib["ref"])
            merges.append(Merge(int(corners[0][1]), int(corners[-1][1]), _column(corners[0][0])))


@lru_cache(maxsize=_MOST_COLUMNS)
def _column(letters: str) -> int:
    """A is 0, and AA is 26."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(f"there is no column {letters[:20]}")
    return sum((int(letter, 36) - 9) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _xlsx_cell(cell: Element, book: _XlsxBook) -> str:
    kind, stored = cell.get("t", "n"), cell.findtext(book.namespace + "v")
    if kind == "s":
        return book.strings[int(stored)] if stored else ""
    if (inline := cell.find(book.namespace + "is")) is not None:
        return _rich_text(inline, book.namespace)
    if (formula := cell.findtext(book.namespace + "f")) is not None:
        # Programs that cannot calculate leave the result out, or put 0 there. Empty text is a real result.
        is_missing = stored is None or (not stored and kind != "str")
        if is_missing or (stored == "0" and book.is_uncalculated):
            return SheetCell(f"={formula}", None)
    if not stored:
        return ""
    number_format = book.formats.get(cell.get("s", "0"), "General")
    match kind:
        case "n":
            return formatted_cell(_number(stored), number_format, book.date1904)
        case "b":
            return _boolean_cell(stored in ("1", "true"))
        case "d":
            return formatted_cell(_days_since_1900(stored), number_format, False)
        case _:  # A formula's text, or an error such as #NAME?.
            return _unescaped(stored)


def _days_since_1900(iso_text: str) -> float:
    """Excel's number for a date, a time of day or both."""
    moment = datetime.fromisoformat(f"1899-12-30T{iso_text}" if iso_text[2:3] == ":" else iso_text)
    return (moment.replace(tzinfo=None) - datetime(1899, 12, 30)) / timedelta(days=1)


# xls


def xls_sheets(data: bytes) -> list[Sheet]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # A damaged file fails in xlrd with errors of any type.
        raise ValueError(error) from error
    defined = {number: known.format_str for number, known in book.format_map.items() if number > 58}
    formats = [_number_format(style.format_key, defined) for style in book.xf_list]
    return [
        Sheet(
            sheet.name,
            sheet.visibility == 0,
            _xls_rows(sheet, formats, bool(book.datemode)),
            [Merge(top + 1, bottom, column) for top, bottom, column, _ in sheet.merged_cells],
        )
        for sheet in book.sheets()
    ]


def _xls_rows(sheet: Any, formats: list[str], date1904: bool) -> Iterator[_Row]:
    import xlrd

    for index in range(sheet.nrows):
        values: list[str] = []
        for column, cell in enumerate(sheet.row(index)):
            match cell.ctype:
                case xlrd.XL_CELL_NUMBER | xlrd.XL_CELL_DATE:
                    text: str = formatted_cell(cell.value, formats[cell.xf_index], date1904)
                case xlrd.XL_CELL_BOOLEAN:
                    text = _boolean_cell(bool(cell.value))
                case xlrd.XL_CELL_ERROR:
                    text = xlrd.error_text_from_code[cell.value]
                case _:
                    text = cell.value.strip()
            if text:
                put_cell(values, column, text)
        if values:
            yield index + 1, values


# ods: OpenDocument 1.3, part 3, section 9. A cell holds both its value and the text that is shown.

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_LIBREOFFICE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_DURATION = re.compile(r"PT(\d{1,9})H(\d\d?)M(\d\d?(?:\.\d+)?)S")


def ods_sheets(archive: ZipFile) -> list[Sheet]:
    if not archive.read("mimetype").startswith(b"application/vnd.oasis.opendocument.spreadsheet"):
        raise ValueError("it is another kind of document")
    sheets, hidden_styles = [], set()
    runs: list[tuple[range, list[tuple[range, str]]]] = []
    merges: list[Merge] = []
    number = 1
    for _, element in iterparse(archive.open("content.xml")):
        if element.tag == _TABLE + "table-row":
            numbers = range(number, number + int(element.get(_TABLE + "number-rows-repeated", 1)))
            if cells := _ods_cells(element, number, merges):
                runs.append((numbers, cells))
            number = numbers.stop
            element.clear()
        elif element.tag == _TABLE + "table":
            is_visible = element.get(_TABLE + "style-name") not in hidden_styles
            sheets.append(Sheet(element.get(_TABLE + "name", ""), is_visible, _ods_rows(runs), merges))
            runs, merges, number = [], [], 1
        elif element.tag == _STYLE + "style" and element.findall(f"*[@{_TABLE}display='false']"):
            hidden_styles.add(element.get(_STYLE + "name"))
    return sheets


def _ods_rows(runs: list[tuple[range, list[tuple[range, str]]]]) -> Iterator[_Row]:
    """The file stores equal rows, and equal cells in a row, once with their count."""
    for numbers, cells in runs:
        if numbers.stop - 1 > _MOST_ROWS:
            raise ValueError(f"it has over {_MOST_ROWS:,} rows")
        values: list[str] = []
        for columns, text in cells:
            for column in columns:
                put_cell(values, column, text)
        yield from ((number, values.copy()) for number in numbers)


def _ods_cells(row: Element, number: int, merges: list[Merge]) -> list[tuple[range, str]]:
    """Each run of equal cells that are not blank, with its columns. Merged ranges are added to `merges`."""
    cells, column = [], 0
    for cell in row:
        columns = range(column, column + int(cell.get(_TABLE + "number-columns-repeated", 1)))
        # A cell that a merged one covers has another tag.
        if cell.tag == _TABLE + "table-cell" and (text := _ods_cell(cell)):
            cells.append((columns, text))
            if (height := int(cell.get(_TABLE + "number-rows-spanned", 1))) > 1:
                merges.append(Merge(number, number + height - 1, column))
        column = columns.stop
    return cells


def _ods_cell(cell: Element) -> str:
    paragraphs = cell.findall(_TEXT + "p")
    shown = "\n".join(map(_ods_text, paragraphs)).strip()
    kind = cell.get(_LIBREOFFICE_TYPE) or cell.get(_OFFICE + "value-type")
    value: StoredValue
    match kind:
        case "float" | "percentage" | "currency":
            value = _number(cell.attrib[_OFFICE + "value"])
            # Without a format, a long id is shown as 2.026E+15.
            is_shortened = "E+" in shown and abs(value) >= 1e15
            return SheetCell(plain_number(value) if is_shortened or not shown else shown, value)
        case "boolean":
            return _boolean_cell(cell.get(_OFFICE + "boolean-value") == "true")
        case "date":
            value = datetime.fromisoformat(cell.attrib[_OFFICE + "date-value"])
            return SheetCell(shown or str(value), value)
        case "time" if parts := _DURATION.fullmatch(cell.get(_OFFICE + "time-value", "")):
            value = timedelta(hours=int(parts[1]), minutes=int(parts[2]), seconds=float(parts[3]))
            return SheetCell(shown or str(value), value if value.days else (datetime.min + value).time())
        case None if not paragraphs and (formula := cell.get(_TABLE + "formula")):
            return SheetCell(formula.removeprefix("of:"), None)
        case _:
            return shown or cell.get(_OFFICE + "string-value", "").strip()


def _ods_text(element: Element) -> str:
    """A paragraph, in which tabs, line breaks and runs of spaces are elements."""
    if element.tag == _TEXT + "s":
        return " " * min(int(element.get(_TEXT + "c", 1)), _LONGEST_CELL)
    own_text = {_TEXT + "tab": "\t", _TEXT + "line-break": "\n"}.get(element.tag, element.text or "")
    return own_text + "".join(_ods_text(child) + (child.tail or "") for child in element)
