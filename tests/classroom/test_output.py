import codecs
import json
import re
import shutil
import tempfile
from pathlib import Path

import openpyxl
import pytest
from classes import EXPORTS, KEY, small_class, table
from support import read_rows

from rtefw import Grade, Grader, RtefwError
from rtefw.files.output import BLANK_CHECKSUM
from rtefw.files.xlsx import CUT
from rtefw.grading.classroom.class_file import read_class
from rtefw.grading.classroom.output import write_grades

# Those of the sample import files, for each student and question.
POINTS = ["222", "211", "000", "000", "120", "022", "000", "210"]
RISKY = [["student", "student_id", "q1"], ["=A1", "004108", "=1+1"], ["张伟", "7", "- a\n- b"]]


def write(out, read, points=lambda answer: 1, **options):
    graded = [(it, Grade("correct", 0.5, points(it), 0.9, points(it) == 1, "Why.")) for it in read.answers]
    return write_grades(out, read, graded, **{"accept_proposals": True} | options)


def without_checksum(path):
    return re.sub(r"rtefw-checksum:\w+", "", Path(path).read_text()).splitlines()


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
    notes = write("out.csv", read, sample_points, format="moodle", assignment="Science quiz", out_of=6)
    expected = (EXPORTS / "moodle_grade_import.csv").read_text().replace("Q", "q")
    assert [line.rpartition(",")[0] for line in without_checksum("out.csv")] == expected.splitlines()
    assert notes[-1] == "4 flagged answers are still unreviewed."


def test_canvass_import_file():
    read = read_class(EXPORTS / "canvas_student_analysis.csv", KEY)
    write("out.csv", read, sample_points, format="canvas", assignment="Science quiz (5501)")
    header, possible, *students = table("canvas_grade_import.csv")
    assert without_checksum("out.csv") == list(map(",".join, [header, possible, *students[::-1]]))


@pytest.mark.parametrize(
    "answers",
    [
        "email,q1,q2\na@example.org,2,0\na@example.org,0,1\n",
        "email,question_id,answer\na@example.org,q1,1\na@example.org,q2,1\na@example.org,q1,0\n",
    ],
)
def test_of_all_attempts_the_best_is_the_total(answers):
    write("out.csv", small_class(answers, attempts="all"), lambda it: int(it.text), format="moodle", out_of=3)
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
    assert read_rows("totals.csv")[0]["all"] == "100.00"


def test_no_grades_never_replace_a_file():
    write("out.csv", small_class("name,q1\nA,x\n"))
    earlier = Path("out.csv").read_bytes()
    with pytest.raises(RtefwError, match="no grades to write"):
        write_grades("out.csv", small_class("name,q1\nA,x\n"), iter([]))
    assert Path("out.csv").read_bytes() == earlier


def test_a_question_never_given_is_not_in_the_total():
    read = small_class(
        "student,question_id,answer\na@example.org,q1,x\na@example.org,q2,x\nb@example.org,q2,y\n",
        blanks="unseen",
    )
    notes = write("out.csv", read, format="moodle")
    assert read_rows("out.csv")[1]["Feedback: quiz"] == "q2: 1 of 1"
    assert re.search("fewer than 3 points' worth.*: 'b@example.org'", notes[2])
    assert [row["quiz"] for row in read_rows("out.csv")] == ["66.67", "100.00"]
    write("out.csv", read, format="canvas")
    assert [row["quiz"] for row in read_rows("out.csv")] == ["3.00", "2.00", "3.00"]


@pytest.mark.parametrize(
    ("answers", "out", "format_", "message"),
    [
        ("name,q1\nA,x\n", "out.csv", "moodle", "Add a column `email`"),
        ("name,email,q1\nA,a@example.org,x\n,,y\n", "out.csv", "canvas", "could not find 'Anonymous"),
        ("name,q1\nAl Li,x\nAl Li,y\nBo,z\n", "out.csv", "canvas", "share a name: 'Al Li', 'Al Li .2.'\\."),
        ("name,q1\nAl Li,x\nAl Li (2),y\n", "out.csv", "canvas", "share a name"),
        ("name,email,q1\nAl Li,a@x.org,x\nal li,,y\n", "out.csv", "canvas", "share a name"),
        ("name,email,q1\nA,a@example.org,x\nB,,y\n", "out.csv", "moodle", "could not find 'B'"),
        ("name,email,q1\nA,a@x.org,x\nB,a@x.org,y\n", "out.csv", "moodle", "who share 'a@x.org'"),
        ("name,q1\nA,x\n", "out.txt", None, "end the name in .csv"),
        ("name,q1\nA,x\n", "out.xlsx", "canvas", "ends in .csv"),
        ("name,q1\nA,x\n", "out.csv", "moodel", "Did you mean 'moodle'"),
    ],
)
def test_what_cannot_be_written_leaves_the_old_file(answers, out, format_, message):
    read = small_class(answers)
    write("earlier.csv", read)
    earlier = Path("earlier.csv").rename(out).read_bytes()
    with pytest.raises(RtefwError, match=message):
        write(out, read, format=format_)
    assert Path(out).read_bytes() == earlier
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


CLASS = "name,email,q1,q2\nA,a@example.org,x,y\nB,b@example.org,z,w\n"
EVERY_FORMAT = pytest.mark.parametrize(
    ("out", "format_"),
    [("o.csv", "csv"), ("o.xlsx", "xlsx"), ("o.jsonl", "jsonl"), ("o.csv", "moodle"), ("o.csv", "canvas")],
)


@EVERY_FORMAT
def test_an_unchanged_output_is_replaced_wherever_it_is_copied_to(out, format_):
    read = small_class(CLASS)
    write(out, read, format=format_)
    Path("elsewhere").mkdir()
    copy = Path(shutil.copyfile(out, f"elsewhere/copy-of-{out}"))
    earlier = copy.read_bytes()
    for path in (out, copy):
        write(path, read, lambda answer: 0, format=format_)
    assert copy.read_bytes() == Path(out).read_bytes() != earlier


@EVERY_FORMAT
def test_a_change_to_any_byte_keeps_a_file_from_being_replaced(out, format_):
    read = small_class(CLASS)
    write(out, read, format=format_)
    whole = Path(out).read_bytes()
    places = [*range(0, len(whole), len(whole) // 40), *range(len(whole) - 40, len(whole))]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    for edited in [*flipped, whole + b"\n", whole[:-1], b"mine", b"rtefw-checksum:"]:
        Path(out).write_bytes(edited)
        with pytest.raises(RtefwError, match="has been changed since rtefw wrote it"):
            write(out, read, format=format_)
        assert Path(out).read_bytes() == edited


def test_a_workbook_with_a_typed_mark_is_kept_under_any_name():
    read = small_class(CLASS)
    write("out.xlsx", read)
    book = openpyxl.load_workbook("out.xlsx")
    book["Answers"]["F2"] = 2
    book.save("out.xlsx")
    for name in ("out.xlsx", "new/../out.xlsx"):
        with pytest.raises(RtefwError, match="has been changed"):
            write(name, read)
    assert read_class("out.xlsx", "key.csv").answers[0].mark.points == 2


@EVERY_FORMAT
def test_a_file_that_is_saved_while_grading_runs_is_kept(out, format_):
    read = small_class(CLASS)

    def graded():
        Path(out).write_text("mine")
        yield read.answers[0], Grade("correct", 1, 2, 1, False, "")

    with pytest.raises(RtefwError, match="has been changed"):
        write_grades(out, read, graded(), format_)
    assert Path(out).read_text() == "mine"
    assert {it.name for it in Path().iterdir()} == {"quiz.csv", "key.csv", out}


@EVERY_FORMAT
def test_an_empty_file_is_replaced_and_no_answer_is_taken_for_the_checksum(out, format_):
    read = small_class(CLASS.replace("w", BLANK_CHECKSUM))
    Path(out).touch()
    for _ in range(2):
        write(out, read, format=format_)
    if format_ not in ("moodle", "canvas"):
        assert read_class(out, "key.csv").answers[-1].text == BLANK_CHECKSUM


@pytest.mark.parametrize("lock", ["~$out.xlsx", ".~lock.out.xlsx#"])
def test_a_file_that_a_spreadsheet_has_open_is_named(lock):
    read = small_class(CLASS)
    write("out.xlsx", read)
    Path(lock).touch()
    with pytest.raises(RtefwError, match=r"out\.xlsx: this file is open in Excel"):
        write("out.xlsx", read)


@pytest.mark.parametrize("call", ["open", "replace"])
def test_a_file_that_windows_has_locked_is_named(monkeypatch, call):
    read, real = small_class(CLASS), getattr(Path, call)
    write("out.xlsx", read)

    def locked(path, *arguments, **options):
        if path.name == "out.xlsx":
            raise PermissionError(13, "Permission denied", str(path))
        if arguments == (Path("out.xlsx"),):
            raise PermissionError(13, "Access is denied", str(path), None, "out.xlsx")
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, call, locked)
    with pytest.raises(RtefwError, match=r"out\.xlsx: this file is open in Excel"):
        write("out.xlsx", read)


@pytest.mark.parametrize(
    ("format_", "out_of", "column"),
    [
        ("moodle", None, ["80.00"]),
        ("moodle", 20, ["16.00"]),
        ("canvas", None, ["10.00", "8.00"]),
        ("canvas", 2.5, ["2.50", "2.00"]),
    ],
)
def test_eight_of_ten_is_four_fifths_of_the_gradebooks_scale(format_, out_of, column):
    read = small_class("email,q1\na@example.org,x\n", "question_id,reference_answer,points\nq1,Yes.,10\n")
    notes = write("out.csv", read, lambda answer: 8, format=format_, out_of=out_of)
    assert [row["quiz"] for row in read_rows("out.csv")] == column
    assert notes[0].startswith(f"The grades are out of {float(column[-1]) / 0.8:g}.")


def test_a_bonus_does_not_stop_moodles_import():
    notes = write("out.csv", small_class(CLASS), lambda answer: 3 * (answer.student == "A"), format="moodle")
    assert [row["quiz"] for row in read_rows("out.csv")] == ["100.00", "0.00"]
    assert "these are capped: 'A'." in notes[2]


@pytest.mark.parametrize(
    ("format_", "out_of"), [("csv", 10), ("moodle", 0), ("canvas", -1), ("canvas", float("nan"))]
)
def test_a_scale_that_cannot_apply_is_refused(format_, out_of):
    with pytest.raises(RtefwError, match=r"out.of"):
        write("out.csv", small_class(CLASS), format=format_, out_of=out_of)


@pytest.mark.parametrize("format_", ["moodle", "canvas"])
def test_a_gradebook_needs_reviewed_flags_or_consent(format_):
    read = small_class(CLASS)
    with pytest.raises(RtefwError, match=r"4 flagged answers are still unreviewed.*--accept-proposals"):
        write("out.csv", read, format=format_, accept_proposals=False)
    assert not Path("out.csv").exists()
    write("out.csv", read, lambda answer: 0, format=format_, accept_proposals=False)
    assert Path("out.csv").exists()


def test_canvas_finds_students_by_name():
    rows = "Timestamp,Name,Why is it dark?\n3/9/2026 9:00:00,Student One,A gap.\n"
    notes = write("out.csv", small_class(rows), format="canvas")
    assert list(read_rows("out.csv")[1].values()) == ["Student One", "", "", "", "", "1.00"]
    assert "by name: 'Student One'" in notes[1]


@pytest.mark.parametrize("text", ["water " * 5_700, "🙂" * 17_000, "<r>" + "x" * 32_760 + "</r>"], ids=len)
def test_an_answer_too_long_for_a_cell_is_cut_and_not_graded_again(text):
    write("out.xlsx", small_class([["name", "q1"], ["A", text], ["B", "x" * 32_767]]))
    cut, whole = (row[2] for row in list(openpyxl.load_workbook("out.xlsx")["Answers"].values)[1:])
    assert (cut[:1000], cut[-len(CUT) :], whole) == (text[:1000], CUT, "x" * 32_767)
    assert len(cut.encode("utf-16-le")) <= 2 * 32_767
    assert Grader("light").grade(read_class("out.xlsx", "key.csv").answers[:1])[0].needs_mark
