from pathlib import Path

import pytest
from support import read_rows

from rtefw.files.spreadsheet import unescape, write_csv


def written(value):
    write_csv(Path("out.csv"), ["answer", "other"], [{"answer": value}])
    return read_rows("out.csv")[0]["answer"]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "'=1"])
def test_text_never_becomes_a_formula_and_can_be_read_back(text):
    assert written(text) == f"'{text}"
    assert unescape(written(text)) == text


@pytest.mark.parametrize("value", [-0.5, "-1", "004108", "None", "'tis", "a=b", 'one, "two"\nthree'])
def test_numbers_and_harmless_text_stay_as_they_are(value):
    assert written(value) == unescape(written(value)) == str(value)
