import os
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from classes import EXPORTS, KEY, READERS, saved, table
from support import read_rows, write_rows

from rtefw import Grader, grade_to_file
from rtefw.cli import main
from rtefw.engine import requirements
from rtefw.grading.classroom import batches
from rtefw.grading.classroom.class_file import read_class
from rtefw.grading.classroom.marks import Change, MarkStore, marks_path, texts_of

COLUMNS = ["student", "question_id", "answer", "label", "score", "points", "confidence", "review", "reason"]
OFFLINE = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise SystemExit(f"{event} {arguments}")

sys.addaudithook(refuse)
sys.modules.update(dict.fromkeys(["torch", "transformers", "spacy", "stanza", "fastapi", "nltk", "openpyxl"]))
from rtefw.cli import main
main()
"""
KILLED_AT_THE_THIRD_BATCH = """
import os, signal
from rtefw.grading.classroom import batches
from rtefw.cli import main

def grade(*arguments, real=batches._grade, calls=[]):
    calls.append(1)
    return real(*arguments) if len(calls) < 3 else os.kill(os.getpid(), signal.SIGKILL)

batches.ANSWERS_AT_ONCE, batches._grade = 5, grade
main()
"""


@pytest.fixture
def grade(monkeypatch):
    def run(answers, *options, out="out.csv", model=("--model", "light")):
        arguments = ["grade", answers, "--key", KEY, "--out", out, *model, *options]
        monkeypatch.setattr(sys, "argv", ["rtefw", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or read_rows(out)

    return run


def run_script(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def with_marks(marks):
    header, *rows = table("answers.csv")
    return saved([[*header, "mine"], *([*row, marks.get(at, "")] for at, row in enumerate(rows))])


def test_every_layout_gives_the_same_24_marks(grade):
    expected = grade(EXPORTS / "answers.csv")
    assert list(expected[0])[: len(COLUMNS)] == COLUMNS
    assert [[it["student"], it["question_id"]] for it in expected] == [
        it[:2] for it in table("answers.csv")[1:]
    ]
    assert [(it["points"], it["review"]) for it in expected if not it["answer"]] == [("0", "no")] * 3
    assert {it["points"] for it in expected} >= {"0", "2"}
    for name in READERS:
        marks = sorted([row[column] for column in COLUMNS] for row in grade(EXPORTS / name))
        assert marks == [[row[column] for column in COLUMNS] for row in expected], name


def test_the_sample_class_is_graded_with_no_network_no_extra_and_an_empty_cache():
    copied = run_script(OFFLINE, "sample-class")
    graded = run_script(OFFLINE, *copied.stdout.splitlines()[-1].split()[1:])
    assert graded.returncode == 0, graded.stderr
    assert "12 students, 7 questions, 84 answers" in graded.stdout
    totals = {row[0]: row[2] for row in openpyxl.load_workbook("sample-class/grades.xlsx")["Totals"].values}
    assert totals["Student 01"] > totals["Student 09"]
    assert not Path(os.environ["RTEFW_CACHE"]).exists()
    assert "is there already" in run_script(OFFLINE, "sample-class").stderr


def test_without_its_extra_the_default_model_is_never_replaced(grade, monkeypatch):
    fitting = requirements._satisfying_version
    monkeypatch.setattr(requirements, "_satisfying_version", lambda it: it.name != "torch" and fitting(it))
    error = grade(EXPORTS / "answers.csv", model=())
    assert 'pip install "rtefw[neural]"' in error
    assert "--model light" in error
    assert not Path("out.csv").exists()


def test_marks_from_a_column_and_from_the_review_page_count(grade):
    answers = with_marks({4: "0.5", 5: "0"})
    read = read_class(answers, KEY)
    change = Change("The pitch goes up.", 1.75, None)
    MarkStore(marks_path(answers)).save(read.questions[2], [change], texts_of(read.answers))
    rows = grade(answers, "--marks", "mine")
    assert [(rows[at]["points"], rows[at]["review"]) for at in (4, 22, 5)] == [
        ("0.5", "no"),
        ("0.5", "no"),
        ("1.75", "no"),
    ]
    assert "would overwrite" in grade(answers, "--format", "csv", out=marks_path(answers))
    assert "no such file of marks" in grade(answers, "--marks-db", "other.sqlite")


def test_the_teachers_marks_stay_when_the_grades_are_graded_again(grade):
    first = grade(with_marks({0: "0.5", 4: "0"}), "--marks", "mine", out="checked.csv")
    assert grade("checked.csv") == first
    header, *rows = table("key.csv")
    doubled = saved([header, *([*row[:3], 4] for row in rows)], "key.csv")
    assert [it.mark and it.mark.points for it in read_class("checked.csv", doubled).answers[:2]] == [1, None]


def test_a_picture_is_flagged_and_gets_no_other_pictures_mark(grade):
    rows = [["name", "q1", "mine"], ["A", '<img src="a.png">', 2], ["B", '<img src="b.png">', ""]]
    marked, other = grade(saved(rows), "--marks", "mine")
    assert (marked["points"], marked["review"]) == ("2", "no")
    assert (other["review"], other["reason"]) == ("yes", "It has a picture, which the grader cannot see.")


@pytest.mark.parametrize("error", ["#NAME?", "#¿NOMBRE?", "#VALUE!", "#DIV/0!", "Err:509"])
def test_an_answer_that_a_spreadsheet_lost_is_flagged(grade, error):
    [row] = grade(saved([["name", "q1"], ["A", error]]))
    assert (row["review"], row["confidence"]) == ("yes", "0.0")
    assert "For you to mark: 'A, q1'" in "".join(read_class("quiz.csv", KEY).notes)


UNREAD = [
    ["email", "q1"],
    ["a@example.org", "#NAME?"],
    ["b@example.org", "#NAME?"],
    ["c@example.org", "电路中有一个缺口，所以灯泡不亮。"],
    ["d@example.org", ""],
]


def test_an_unreadable_answer_has_no_points_until_the_teacher_types_them(grade):
    rows = grade(saved(UNREAD))
    columns = ("label", "score", "points", "proposed_points", "review")
    assert [[row[it] for it in columns] for row in rows[:3]] == [["", "", "", "", "yes"]] * 3
    gradebook = ("--format", "moodle", "--accept-proposals")
    assert "could not read 3 answers" in grade("quiz.csv", *gradebook, out="import.csv")

    rows[0]["points"], rows[2]["points"] = "2", "0"
    write_rows("out.csv", rows)
    assert "has been changed" in grade("quiz.csv")
    assert "no mark for 'b@example.org, q1'." in grade("out.csv", *gradebook, out="import.csv")
    assert not Path("import.csv").exists()
    rows[1]["points"] = "1"
    write_rows("out.csv", rows)
    totals = grade("out.csv", "--format", "moodle", "--out-of", 20, out="import.csv")
    assert [row["out"] for row in totals] == ["20.00", "10.00", "0.00", "0.00"]


@pytest.mark.parametrize("rows", [UNREAD, [*UNREAD, ["a@example.org", "x"]]])
def test_a_total_with_an_unreadable_answer_is_left_empty(rows):
    grade_to_file("out.xlsx", read_class(saved(rows), KEY, attempts="all"), Grader("light"))
    totals = [row[2:6] for row in openpyxl.load_workbook("out.xlsx")["Totals"].values]
    assert (totals[1], totals[4]) == ((None, 2, 1, "needs a mark"), (0, 2, 0, 0))


def test_flagged_answers_keep_a_gradebook_from_being_written(grade):
    answers = EXPORTS / "moodle_responses.csv"
    assert "--accept-proposals" in grade(answers, "--format", "moodle")
    assert len(grade(answers, "--format", "moodle", "--accept-proposals")) == 8


def test_batches_give_the_grades_of_the_whole_class(grade, monkeypatch):
    answers = with_marks({0: "0", 4: "2", 17: "0", 21: "1"})
    whole = grade(answers, "--marks", "mine")
    assert whole != grade(answers)
    monkeypatch.setattr(batches, "ANSWERS_AT_ONCE", 5)
    for row, expected in zip(grade(answers, "--marks", "mine"), whole, strict=True):
        assert float(row.pop("score")) == pytest.approx(float(expected.pop("score")))
        assert row | {"checksum": ""} == expected | {"checksum": ""}


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_killed_run_leaves_no_output_and_resumes(grade, monkeypatch):
    answers = saved(table("answers.csv"))
    arguments = ["grade", answers, "--key", KEY, "--model", "light", "--out", "out.csv"]
    assert run_script(KILLED_AT_THE_THIRD_BATCH, *arguments).returncode == -signal.SIGKILL
    assert {it.name for it in Path().iterdir()} == {"quiz.csv", "cache"}
    assert len(list(Path("cache").glob("unfinished/*/*.npz"))) == 2

    firsts, real = [], Grader.grade
    monkeypatch.setattr(
        Grader, "grade", lambda self, batch: firsts.append(batch[0].text) or real(self, batch)
    )
    monkeypatch.setattr(batches, "ANSWERS_AT_ONCE", 5)
    rows = table("answers.csv")
    rows[1][3] = "Edited since."
    resumed = grade(saved(rows))
    assert firsts == [rows[at][3] for at in (1, 11, 16, 21)]
    assert not list(Path("cache").glob("unfinished/*"))
    assert resumed == grade(answers)
