import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import read_rows

from rtefw.files.spreadsheet import csv_block, unescape, write_csv


def written(value):
    write_csv(Path("out.csv"), ["answer", "other"], [{"answer": value}])
    return read_rows("out.csv")[0]["answer"]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "'=1"])
def test_text_never_becomes_a_formula_and_can_be_read_back(text):
    assert written(text) == f"'{text}"
    assert unescape(written(text)) == text


@pytest.mark.parametrize(
    "value", [-0.5, "-1", "004108", "None", "'tis", "a=b", 'one, "two"\nthree', "a; -5\n- b"]
)
def test_numbers_and_harmless_text_stay_as_they_are(value):
    assert written(value) == unescape(written(value)) == str(value)


@pytest.mark.parametrize(
    ("text", "cell"), [("a;=1+1", "a;'=1+1"), ("a\n=A1", "a\n'=A1"), ("a;@SUM(A1)", "a;'@SUM(A1)")]
)
def test_no_formula_starts_where_an_excel_that_expects_semicolons_would_cut(text, cell):
    assert written(text) == cell


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("'\";\n\r=-( a", min_size=1, max_size=8))
def test_any_text_can_be_read_back(text):
    [[cell]] = csv.reader(io.StringIO(csv_block([[text]]).decode(), newline=""))
    assert unescape(cell) == text
