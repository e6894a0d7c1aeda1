"""The commands and examples of the teacher's guide and of the page on exports."""

import re
import shlex
import sys
from pathlib import Path

import openpyxl
import pytest
from classes import small_class, triples
from support import read_rows, write_rows

from rtefw.cli import main

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def run(monkeypatch):
    def run(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code

    return run


def test_the_teachers_guide_from_start_to_gradebook(run):
    guide = (DOCS / "teachers.md").read_text(encoding="utf-8")
    copy, sample, keyless, grade, checked, gradebook = re.findall(
        r"^    (rtefw (?:sample|grade).*)", guide, re.M
    )
    assert (run(copy), run(sample)) == (0, 0)
    Path("sample-class/answers.csv").rename("quiz.csv")
    assert "quiz-key.csv" in run(keyless)
    references = {row["question"]: row["reference_answer"] for row in read_rows("sample-class/key.csv")}
    draft = read_rows("quiz-key.csv")
    write_rows("quiz-key.csv", [row | {"reference_answer": references[row["question"]]} for row in draft])
    assert run(grade) == 0
    book = openpyxl.load_workbook("grades.xlsx")
    book["Answers"]["P1"], book["Answers"]["P2"] = "my mark", 0.25
    book.save("checked.xlsx")
    assert run(checked) == 0
    assert "add --accept-proposals" in run(gradebook)
    assert run(f"{gradebook} --accept-proposals") == 0
    assert openpyxl.load_workbook("final.xlsx")["Totals"]["F2"].value == 0.25
    assert len(read_rows("import.csv")) == 12


def test_the_python_examples(run, install):
    use, reader = re.findall(r"```python\n(.*?)```", (DOCS / "exports.md").read_text(encoding="utf-8"), re.S)
    run("rtefw sample-class")
    exec(use)
    assert Path("grades.xlsx").exists()
    exec(reader, names := {"__name__": __name__})
    install(names["Quizzer"])
    assert triples(small_class("Quizzer login,Task: Why is it hot?\ns01,current\n")) == [
        ("s01", "q2", "current")
    ]
