import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rtefw.plugin import RtefwError, parse_number, read_cells, read_table

COLUMNS = ["id", "answer"]


def write(content, name="t.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def write_workbook(sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save("t.xlsx")
    return Path("t.xlsx")


def values(path, **options):
    return [[row[name] for name in COLUMNS] for row in read_table(path, COLUMNS, **options)]


@pytest.mark.parametrize(
    "content",
    [
        'id,answer\n004108,"no, None"\n2,NA\n',
        "id;answer\r\n004108;no, None\r\n2;NA",
        "id\tanswer\r004108\tno, None\r2\tNA\r",
        "id|answer\n004108|no, None\n2|NA\n",
        "sep=:\nid:answer\n004108:no, None\n2:NA\n",
        '"id";"answer"\n"004108";"no, None"\n"2";"NA"\n',
        ' ID , Answer\n004108 , "no, None"\n2, NA \n',
        "Quiz 3, week 2, class B\n\n;;\nid;answer;\n\n004108;no, None;\n;;\n2;NA;\n",
        ',answer,note,id\n0,"no, None",x,004108\n,answer,note,id\n1,NA,,2\n',
        "id\tanswer\n004108\tno, None\n2\tNA\n".encode("utf-16"),
    ],
)
def test_one_table_saved_in_many_ways(content):
    assert values(write(content)) == [["004108", "no, None"], ["2", "NA"]]


CELLS = st.text("ab 1,;|\t\"'\n\\=", max_size=8).map(str.strip)


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(CELLS, min_size=2, max_size=2).filter(any)), st.sampled_from(",;|\t"))
def test_whatever_csv_or_json_writes_is_read_back(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([COLUMNS, *rows])
    assert values(write(text.getvalue())) == rows
    if rows:
        lines = [json.dumps(dict(zip(COLUMNS, row, strict=True))) for row in rows]
        assert values(write("\n".join(lines), "t.jsonl")) == rows


def test_a_row_knows_its_columns_and_its_first_line():
    path = write('Title\nanswer,Question ID\n"two\nlines",q1\n\nshort\n')
    first, second = read_table(path, ["answer"], ["question_id", "split"])
    assert (first.place, second.place) == ("t.csv, line 3", "t.csv, line 6")
    assert (first["question_id"], second["question_id"], first["split"]) == ("q1", "", "")
    assert "question_id" in second
    assert "split" not in first


def test_a_very_long_cell():
    assert values(write(f"id,answer\n1,{'x' * 500_000}\n")) == [["1", "x" * 500_000]]


def test_plain_tsv_keeps_its_quotes():
    path = write('id\tanswer\n1\t"Open" means off\n2\t"unclosed\n3\t5 inch"\n')
    assert values(path) == [["1", '"Open" means off'], ["2", '"unclosed'], ["3", '5 inch"']]


def test_json_values_stay_as_written():
    lines = '{"id": 1.10, "answer": null, "tags": [1]}\n\n{"Answer": true, "id": NaN}\n'
    assert values(write(lines, "t.jsonl")) == [["1.10", ""], ["", "true"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", r"t\.csv: the file is empty"),
        ("t.csv", "Title\nid;anwser\n1;a\n", "line 2: there is no column 'answer'. Did you mean 'anwser'"),
        ("t.csv", "1,lit\n2,off\n", "line 1: there is no column 'id'. The header needs id, answer"),
        ("t.csv", "id,answer,Answer\n1,a,b\n", "line 1: several columns are named 'answer'"),
        ("t.csv", 'id,answer\n1,a\n2,"open\n3,c\n', "line 3: a quote opens a cell"),
        ("t.csv", 'id,answer\n1,"open\n2,"b"\n', "line 2: a quote opens a cell"),
        ("t.csv", 'id,"answer\n1,a\n', "line 1: a quote opens a cell"),
        ("t.csv", "id,answer,\n1,no, it is off\n", "line 2: the row has 3 cells, but the header has 2"),
        ("t.jsonl", '{"id": 1, "answer": "a"}\n{"id": 2,\n', "line 2: broken JSON"),
        ("t.json", '[\n{"id": 1, "answer": "a"}]', "line 1: this is not a JSON object"),
        ("t.jsonl", '{"id": 1, "answer": ["a", "b"]}', "line 1: 'answer' has several values"),
        ("t.jsonl", '{"id": 1, "answer": "a", "answer": "b"}', "line 1: 'answer' has several values"),
        ("t.jsonl", '{"id": 1, "answer": "a"}\n{"id": 2}', "line 2: there is no key 'answer'"),
        ("t.jsonl", '{"id": 1, "answers": "a"}', "no column 'answer'. Did you mean 'answers'"),
        ("t.xlsx", b"PK\x03\x04 cut short", "the workbook cannot be read"),
    ],
)
def test_faults_are_named_with_their_place(name, content, message):
    with pytest.raises(RtefwError, match=message):
        values(write(content, name))


def test_workbook_cells_read_as_excel_shows_them():
    rows = [["Title"], [], [None, *COLUMNS], [None, "004108", "None"], [None, 7.0, 0.1 + 0.2]]
    path = write_workbook({"Notes": [["read me"]], "Data": [*rows, [None, True, "#NAME?"]]})
    assert values(path) == [["004108", "None"], ["7", "0.3"], ["TRUE", "#NAME?"]]
    assert next(read_table(path, COLUMNS)).place == "t.xlsx, sheet 'Data', row 4"


def test_a_cell_merged_downwards_belongs_to_each_row():
    rows = [COLUMNS, ["q1", "a"], [None, "b"]]
    path = write_workbook({"Data": rows}, lambda book: book["Data"].merge_cells("A2:A3"))
    assert values(path) == [["q1", "a"], ["q1", "b"]]


def test_one_of_several_fitting_sheets_must_be_named():
    sheets = {"Train": [COLUMNS, [1, "a"]], "Test": [COLUMNS, [2, "b"]]}
    path = write_workbook(sheets)
    assert values(path, sheet="test") == [["2", "b"]]
    with pytest.raises(RtefwError, match=r"'Train'.*'Test'.*Name the `sheet`"):
        values(path)
    with pytest.raises(RtefwError, match=r"no sheet 'Tests'\. Did you mean 'Test'"):
        values(path, sheet="Tests")
    hidden = write_workbook(sheets, lambda book: setattr(book["Train"], "sheet_state", "hidden"))
    assert values(hidden) == [["2", "b"]]


@pytest.mark.parametrize("delimiter", "\t;|")
def test_a_table_without_a_header(delimiter):
    rows = [["car", "auto", "3,9"], ["gem", "jewel", "3,8"]]
    path = write("\n".join(map(delimiter.join, rows)))
    assert list(read_cells(path)) == [(rows[0], "t.csv, line 1"), (rows[1], "t.csv, line 2")]


def test_cells_come_from_the_first_sheet_with_content():
    assert [cells.values for cells in read_cells(write_workbook({"Data": [["狗", "犬"]]}))] == [["狗", "犬"]]
    assert list(read_cells(write(""))) == []


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (" 3 ", 3),
        ("3,5", 3.5),
        ("0,125", 0.125),
        ("3.250", 3.25),
        ("−.5", -0.5),
        ("1e-3", 0.001),
        ("４．５", 4.5),
    ],
)
def test_numbers(text, number):
    assert parse_number(text, "here") == number


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1_000", "2²", "3/5", "50%", "1,234.5"])
def test_what_is_no_number(text):
    with pytest.raises(RtefwError, match=r"line 7: '.*' is not a number"):
        parse_number(text, "line 7")


def test_a_comma_that_may_separate_thousands_is_refused():
    with pytest.raises(RtefwError, match=r"could be 1\.250 or 1250"):
        parse_number("1,250", "here")
