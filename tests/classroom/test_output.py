import codecs
import json
import tempfile
from pathlib import Path

import openpyxl
import pytest
from classes import EXPORTS, KEY, small_class, table
from support import read_rows

from rtefw import Grade, RtefwError
from rtefw.grading.classroom.class_file import read_class
from rtefw.grading.classroom.output import write_grades

# Those of the sample import files, for each student and question.
POINTS = ["222", "211", "000", "000", "120", "022", "000", "210"]
RISKY = [["student", "student_id", "q1"], ["=A1", "004108", "=1+1"], ["张伟", "7", "- a\n- b"]]


def write(out, read, points=lambda answer: 1, **options):
    graded = [(it, Grade("correct", 0.5, points(it), 0.9, points(it) == 1, "Why.")) for it in read.answers]
    return write_grades(out, read, graded, **options)


def sample_points(answer):
    return int(POINTS[int(answer.student[-1]) - 1][int(answer.question.id[-1]) - 1])


def test_csv_is_for_excel_and_holds_no_formula():
    write("out.csv", small_class(RISKY))
    assert Path("out.csv").read_bytes().startswith(codecs.BOM_UTF8)
    rows = [(it["student"], it["id_number"], it["answer"], it["review"]) for it in read_rows("out.csv")]
    assert rows == [("'=A1", "004108", "'=1+1", "yes"), ("张伟", "7", "'- a\n- b", "yes")]


@pytest.mark.parametrize("out", ["out.csv", "out.xlsx", "out.jsonl"])
def test_grades_can_be_read_back_as_answers(out):
    read = small_class(RISKY)
    write(out, read)
    again = read_class(out, "key.csv", marks=["points"])
    assert [(it.student, it.text, it.mark.points) for it in again.answers] == [
        (it.student, it.text, 1) for it in read.answers
    ]


def test_the_students_ids_are_read_back_too():
    read = read_class(EXPORTS / "canvas_student_analysis.csv", KEY)
    write("out.xlsx", read, lambda answer: answer.question.points)
    assert read_class("out.xlsx", KEY).answers == read.answers


def test_a_workbook_keeps_text_as_text_and_has_totals():
    read = small_class([*RISKY, ["C", "8", "{=1+1}"], ["D", "9", "<r><t>a < b</r>"], ["E", "10", "\x1b\0"]])
    write("out.xlsx", read)
    book = openpyxl.load_workbook("out.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert list(book["Totals"].values)[:2] == [
        ("student", "id_number", "points", "out_of", "unreviewed", "q1"),
        ("=A1", "004108", 1, 2, 1, 1),
    ]
    write("again.xlsx", read)
    assert Path("again.xlsx").read_bytes() == Path("out.xlsx").read_bytes()


def test_a_workbook_puts_no_answer_in_the_systems_temporary_folder(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "no such folder")
    write("out.xlsx", small_class(RISKY))
    assert {it.name for it in Path().iterdir()} == {"quiz.csv", "key.csv", "out.xlsx"}


def test_json_lines_keep_types():
    write("out.jsonl", small_class(RISKY))
    first = json.loads(Path("out.jsonl").read_text(encoding="utf-8").splitlines()[0])
    assert (first["answer"], first["points"], first["score"], first["id_number"]) == (
        "=1+1",
        1,
        0.5,
        "004108",
    )


def test_moodles_import_file():
    read = read_class(EXPORTS / "moodle_responses.csv", KEY)
    notes = write("out.csv", read, sample_points, format="moodle", assignment="Science quiz")
    expected = (EXPORTS / "moodle_grade_import.csv").read_text().replace("Q", "q")
    assert Path("out.csv").read_text().splitlines() == expected.splitlines()
    assert notes[-1] == "4 flagged answers are still unreviewed."


def test_canvass_import_file():
    read = read_class(EXPORTS / "canvas_student_analysis.csv", KEY)
    write("out.csv", read, sample_points, format="canvas", assignment="Science quiz (5501)")
    header, possible, *students = table("canvas_grade_import.csv")
    assert Path("out.csv").read_text().splitlines() == list(
        map(",".join, [header, possible, *students[::-1]])
    )


@pytest.mark.parametrize(
    "answers",
    [
        "email,q1,q2\na@example.org,2,0\na@example.org,0,1\n",
        "email,question_id,answer\na@example.org,q1,1\na@example.org,q2,1\na@example.org,q1,0\n",
    ],
)
def test_of_all_attempts_the_best_is_the_total(answers):
    write("out.csv", small_class(answers, attempts="all"), lambda it: int(it.text), format="moodle")
    assert [row["quiz"] for row in read_rows("out.csv")] == ["2.00"]


@pytest.mark.parametrize("rule", ["all", "last", "first"])
@pytest.mark.parametrize(
    "answers",
    [
        "email,q1,q2\na@example.org,2,0\na@example.org,0,1\n",
        "email,question_id,answer\na@example.org,q1,0\na@example.org,q2,1\na@example.org,q1,2\n",
        # Each attempt drew another question.
        "email,Question 1,Response 1\na@example.org,Why is it dark?,2\na@example.org,Why is it hot?,1\n",
    ],
)
def test_all_attempts_read_back_give_the_totals_of_the_export(answers, rule):
    write("all.csv", small_class(answers, attempts="all"))
    for name in ("quiz", "all"):
        read = read_class(f"{name}.csv", "key.csv", attempts=rule)
        write(f"{name}-totals.csv", read, lambda it: int(it.text), format="moodle", assignment="Quiz")
        assert "Repeated attempts by 1 student" in "".join(read.notes)
    [again], [direct] = read_rows("all-totals.csv"), read_rows("quiz-totals.csv")
    assert again["Feedback: Quiz"] == direct["Feedback: Quiz"]


def test_grades_of_all_attempts_are_read_back_under_that_rule():
    write("all.xlsx", small_class("email,q1\na@example.org,2\na@example.org,0\n", attempts="all"))
    write("totals.csv", read_class("all.xlsx", "key.csv"), lambda it: int(it.text), format="moodle")
    assert read_rows("totals.csv")[0]["all"] == "2.00"


def test_no_grades_never_replace_a_file():
    Path("out.csv").write_text("earlier")
    with pytest.raises(RtefwError, match="no grades to write"):
        write_grades("out.csv", small_class("name,q1\nA,x\n"), iter([]))
    assert Path("out.csv").read_text() == "earlier"


def test_a_question_never_given_is_not_in_the_total():
    read = small_class(
        "student,question_id,answer\na@example.org,q1,x\na@example.org,q2,x\nb@example.org,q2,y\n"
    )
    notes = write("out.csv", read, format="moodle")
    assert read_rows("out.csv")[1]["Feedback: quiz"] == "q2: 1 of 1"
    assert "fewer than 3 points' worth: 'b@example.org'" in notes[1]


@pytest.mark.parametrize(
    ("answers", "out", "format_", "message"),
    [
        ("name,q1\nA,x\n", "out.csv", "moodle", "Add a column `email`"),
        ("name,email,q1\nA,a@example.org,x\nB,,y\n", "out.csv", "canvas", "could not find 'B'"),
        ("name,email,q1\nA,a@example.org,x\nB,,y\n", "out.csv", "moodle", "could not find 'B'"),
        ("name,email,q1\nA,a@x.org,x\nB,a@x.org,y\n", "out.csv", "moodle", "who share 'a@x.org'"),
        ("name,q1\nA,x\n", "out.txt", None, "end the name in .csv"),
        ("name,q1\nA,x\n", "out.xlsx", "canvas", "ends in .csv"),
        ("name,q1\nA,x\n", "out.csv", "moodel", "Did you mean 'moodle'"),
        pytest.param(f"name,q1\nA,{'x' * 40_000}\n", "out.xlsx", None, "row 2 does not fit", id="long"),
    ],
)
def test_what_cannot_be_written_leaves_the_old_file(answers, out, format_, message):
    read = small_class(answers)
    Path(out).write_text("earlier")
    with pytest.raises(RtefwError, match=message):
        write(out, read, format=format_)
    assert Path(out).read_text() == "earlier"
    assert {it.name for it in Path().iterdir()} == {"quiz.csv", "key.csv", out}


@pytest.mark.parametrize(
    "out", ["quiz.csv", "key.csv", "soft.csv", "hard.csv", "new/../quiz.csv", "here/key.csv"]
)
def test_no_input_is_overwritten_under_any_name(out):
    read = small_class("name,q1\nA,x\n")
    Path("soft.csv").symlink_to("quiz.csv")
    Path("hard.csv").hardlink_to("key.csv")
    Path("here").symlink_to(".")
    with pytest.raises(RtefwError, match="would overwrite"):
        write(out, read)
