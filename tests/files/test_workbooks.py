"""Workbooks are read as they are shown.

`workbooks/shown.xls` and `shown.ods` are the workbook of `write_shown`, as LibreOffice saves it.
"""

import copy
import pickle
import random
import tracemalloc
import zipfile
from contextlib import suppress
from datetime import datetime, time, timedelta
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from rtefw.files.table import workbook
from rtefw.files.table.cells import SheetCell
from rtefw.files.table.numbers import formatted_cell
from rtefw.files.table.reading import open_table
from rtefw.plugin import RtefwError, parse_number, read_cells, read_table
from rtefw_plugins.readers.table import PairTable

WORKBOOKS = Path(__file__).parent / "workbooks"

SHOWN = [
    (4108, "000000", "004108"),
    (0.5, "0%", "50%"),
    (0.5, "# ?/?", "1/2"),
    (3.14159, "0.00", "3.14"),
    (1234.5, '"$"#,##0.00', "$1,234.50"),
    (12, '0" days"', "12 days"),
    (2026000000004101, "General", "2026000000004101"),
    (7, "General", "7"),
    (True, "General", "TRUE"),
    (datetime(2026, 1, 2), "d-mmm", "2-Jan"),
    (datetime(2026, 2, 1), "dd.mm.yyyy", "01.02.2026"),
    (datetime(2026, 1, 2, 9, 30, 15), "yyyy-mm-dd hh:mm:ss", "2026-01-02 09:30:15"),
    (time(3, 1), "h:mm", "3:01"),
    (timedelta(hours=27, minutes=1), "[h]:mm", "27:01"),
]


def write_shown(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Shown")
        for row, (value, number_format, _) in enumerate(SHOWN):
            sheet.write(row, 0, value, book.add_format({"num_format": number_format}))
        sheet = book.add_worksheet("Layout")
        sheet.merge_range("A2:A4", "merged")
        sheet.write_row("B2", ["same", "same", "", " two  spaces\nand a line "])
        sheet.write_rich_string("B3", "in ", book.add_format({"bold": True}), "two fonts")
        sheet.write_comment("B3", "a comment")
        sheet.write_formula("B4", '="te"&"xt"', value="text")
        sheet.write_formula("C4", "=1/0", value="#DIV/0!")
        sheet.write_column("A900", ["twice", "twice"])
        book.add_worksheet("Hidden").hide()
        book.get_worksheet_by_name("Hidden").write("A1", "secret")
        book.add_worksheet("Hidden and empty").hide()
    return Path(path)


@pytest.fixture(params=["xlsx", "xls", "ods"])
def shown(request):
    return write_shown("shown.xlsx") if request.param == "xlsx" else WORKBOOKS / f"shown.{request.param}"


def write_cells(*cells, **options):
    """A workbook with one row, of values with their formats."""
    with xlsxwriter.Workbook("t.xlsx", options) as book:
        sheet = book.add_worksheet()
        for column, (value, number_format) in enumerate(cells):
            sheet.write(0, column, value, book.add_format({"num_format": number_format}))
    return Path("t.xlsx")


def rewritten(path, change):
    """A copy of a zipped workbook, after `change(name, contents)` on each of its parts."""
    with zipfile.ZipFile(path) as source, zipfile.ZipFile("changed.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, change(name, source.read(name)))
    return Path("changed.xlsx")


def with_sheet(rows_xml):
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f'<x:worksheet xmlns:x="{namespace}"><x:sheetData>{rows_xml}</x:sheetData></x:worksheet>'
    return rewritten(write_cells((1, 14)), lambda name, old: sheet if name.endswith("sheet1.xml") else old)


def first_row(path):
    return next(iter(open_table(path).grids[0])).values


def test_cells_are_read_as_shown_and_keep_their_values(shown):
    cells = [row.values[0] for row in open_table(shown).grids[0]]
    assert [(cell, cell.value) for cell in cells] == [(text, value) for value, _, text in SHOWN]


def test_the_layout_of_a_sheet(shown):
    layout = open_table(shown).grids[1]
    formula_text = "0" if shown.suffix == ".xls" else "text"  # LibreOffice saved that result as 0.
    assert [(row.place.rpartition(", ")[2], row.values) for row in layout] == [
        ("row 2", ["merged", "same", "same", "", "two  spaces\nand a line"]),
        ("row 3", ["merged", "in two fonts"]),
        ("row 4", ["merged", formula_text, "#DIV/0!"]),
        ("row 900", ["twice"]),
        ("row 901", ["twice"]),
    ]
    assert list(layout) == list(layout)
    assert not any(isinstance(cell, SheetCell) for row in layout for cell in row.values if cell != "0")


def test_sheets_that_are_not_read_are_named(shown):
    table = open_table(shown)
    assert ([grid.name for grid in table.grids], table.unread_sheets) == (["Shown", "Layout"], ["Hidden"])
    table = open_table(shown, sheet="hidden")
    assert ([grid.name for grid in table.grids], table.unread_sheets) == (["Hidden"], ["Shown", "Layout"])


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (46024, 14, "2026-01-02"),
        (46024.5, 22, "2026-01-02 12:00:00"),
        (46024.5, "d/m/yy h:mm", "2026-01-02 12:00:00"),
        (1.10101199003071e17, "General", "110101199003071000"),
        (6.02e23, "General", "6.02e+23"),
        (4108, "@", "4108"),
        (5, ";;;", "5"),
        (-1, "d-mmm", "-1"),
        (1e12, "d-mmm", "1000000000000"),
    ],
)
def test_formats_that_depend_on_the_computer_or_hide_the_value(value, number_format, text):
    assert first_row(write_cells((value, number_format))) == [text]


def test_dates_counted_from_1904():
    [cell] = first_row(write_cells((datetime(2026, 1, 2), "d-mmm"), date_1904=True))
    assert (cell, cell.value) == ("2-Jan", datetime(2026, 1, 2))


def test_any_number_format_gives_some_text():
    generator = random.Random(0)
    codes = [*'0#?.,%/;@"\\_*[]$-+ edmyhs', "E+", "AM/PM", "[h]", "[Red]", "[>1]", "General"]
    for _ in range(3_000):
        number_format = "".join(generator.choices(codes, k=generator.randint(1, 7)))
        assert formatted_cell(generator.choice([0, -2.5, 0.3, 46024.7, 1e300]), number_format, False)


def test_cells_without_positions_and_other_rare_forms():
    path = with_sheet(
        '<x:row><x:c t="inlineStr"><x:is><x:t>東京_x000D_a_x005F_x000D_</x:t>'
        "<x:rPh><x:t>とう</x:t></x:rPh></x:is></x:c>"
        '<x:c/><x:c s="1" t="d"><x:v>2026-01-02T00:00:00Z</x:v></x:c><x:c><x:v>123456789012345678</x:v></x:c>'
        '<x:c t="str"><x:f>""</x:f><x:v></x:v></x:c></x:row>'
    )
    assert first_row(path) == ["東京\ra_x000D_", "", "2026-01-02", "123456789012345678"]


def test_a_number_loses_nothing_to_its_format():
    rounded, percent, day = first_row(write_cells((1234.567, "#,##0"), (0.125, "0%"), (46024, "d")))
    assert (rounded, parse_number(rounded, "here"), float(percent)) == ("1,235", 1234.567, 0.125)
    with pytest.raises(RtefwError, match="'13%' is not a number"):
        parse_number(percent, "here")
    with pytest.raises(RtefwError, match="'2' is a date or a time"):
        parse_number(day, "here")
    assert pickle.loads(pickle.dumps(percent)).value == copy.deepcopy(percent).value == 0.125


def test_the_table_reader_takes_text_as_shown_and_scores_as_stored():
    book = openpyxl.Workbook()
    book.active.append(["reference", "answer", "label", "keep"])
    book.active.append(["half", 0.5, 0.125, 1])
    for address, number_format in {"B2": "0%", "C2": "0%", "D2": "0.00"}.items():
        book.active[address].number_format = number_format
    book.save("t.xlsx")
    [pair] = PairTable(where=("keep=1",)).read(Path("t.xlsx"))
    assert (pair.text, type(pair.text), pair.gold) == ("50%", str, "0.125")


@pytest.mark.parametrize("writer", ["openpyxl", "xlsxwriter"])
def test_a_formula_with_no_saved_result(writer):
    rows = [["id", "answer"], ["1", "=Raw!A1"]]
    if writer == "openpyxl":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save("t.xlsx")
    else:
        with xlsxwriter.Workbook("t.xlsx") as book:
            book.add_worksheet().add_table("A1:B2", {"data": rows, "header_row": False})
    path = Path("t.xlsx")
    cell = list(open_table(path).grids[0])[1].values[1]
    assert (cell, cell.value) == ("=Raw!A1", None)
    assert [row["id"] for row in read_table(path, ["id"])] == ["1"]
    for rows in (read_table(path, ["id"], ["answer"]), read_cells(path)):
        with pytest.raises(RtefwError, match="row 2: the formula =Raw!A1 has no saved result"):
            list(rows)


@pytest.mark.parametrize(("name", "row", "width"), [("XFD5001", 5001, 16384), ("S1000000", 1_000_000, 19)])
def test_a_stray_cell_costs_no_memory(name, row, width):
    path = WORKBOOKS / f"stray_cell_{name}.xlsx"
    assert len(list(read_cells(path))) == 2  # The stray cell holds a space.
    path = rewritten(path, lambda _, xml: xml.replace(b"> </t>", b">stray</t>"))
    tracemalloc.start()
    try:
        *_, stray = read_cells(path)
        assert tracemalloc.get_traced_memory()[1] < 2**21
    finally:
        tracemalloc.stop()
    assert (stray.place.endswith(f"row {row}"), len(stray.values)) == (True, width)


def test_too_many_cells_are_refused_at_the_row_that_passes_the_limit(monkeypatch):
    monkeypatch.setattr(workbook, "MOST_CELLS", 40_000)
    path = with_sheet('<x:row><x:c r="XFD1"><x:v>1</x:v></x:c></x:row>' * 10_000)
    with pytest.raises(RtefwError, match="row 3: a workbook may have 40,000 cells"):
        open_table(path)


@pytest.mark.parametrize(
    ("old", "message"),
    [
        (b'number-rows-repeated="895"', "over 1,048,576 rows"),
        (b'number-columns-repeated="2"', "16,384 columns"),
    ],
)
def test_an_ods_cell_repeated_beyond_any_sheet_is_refused(old, message):
    path = rewritten(WORKBOOKS / "shown.ods", lambda _, xml: xml.replace(old, old[:-1] + b'000000000"'))
    with pytest.raises(RtefwError, match=message):
        open_table(path)


def test_a_damaged_workbook_is_read_or_refused(shown):
    generator = random.Random(0)

    def damaged(data):
        data = bytearray(data)
        for _ in range(generator.choice([0, 0, 1, 3]) if data else 0):
            data[generator.randrange(len(data))] = generator.choice(b'019Aa"-. \xff')
        return bytes(data)

    for _ in range(150):
        if shown.suffix == ".xls":
            (path := Path("t.xls")).write_bytes(damaged(shown.read_bytes()))
        else:
            path = rewritten(shown, lambda _, part: damaged(part))
        with suppress(RtefwError):
            assert all(row.values[-1] for grid in open_table(path).grids for row in grid)


def test_a_zip_that_is_no_workbook_is_refused():
    with zipfile.ZipFile("t.xlsx", "w") as archive:
        archive.writestr("notes.txt", "hello")
    with pytest.raises(RtefwError, match=r"t\.xlsx: .*not in the format xlsx, xls or ods.*Save it as xlsx"):
        open_table(Path("t.xlsx"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main"),
        (b'<fill><patternFill patternType="gray125"/></fill>', b"<fill/>"),
        (b'<family val="2"/>', b'<family val="34"/>'),
    ],
)
def test_strict_open_xml_and_unusual_styles_are_read(old, new):
    path = rewritten(write_cells(("text", "@"), (0.5, "0%")), lambda _, xml: xml.replace(old, new))
    assert new in b"".join(map((archive := zipfile.ZipFile(path)).read, archive.namelist()))
    assert first_row(path) == ["text", "50%"]
