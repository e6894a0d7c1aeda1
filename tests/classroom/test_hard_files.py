"""Files that are easy to misread, each graded by the command under its default settings."""

import sys
from pathlib import Path

import openpyxl
import pytest
from classes import KEY
from support import read_rows

from rtefw.cli import main

HARD = Path(__file__).with_name("hard")
TWO_QUESTIONS = HARD / "key_two_questions.csv"
PIZZA = "I like pizza"


@pytest.fixture
def grade(monkeypatch, capsys):
    """The rows of the grades and what was printed, or None and the error."""

    def run(name, *options, key=KEY, out="out.csv"):
        arguments = ["grade", HARD / name, *(["--key", key] if key else []), "--model", "light", "--out", out]
        monkeypatch.setattr(sys, "argv", ["rtefw", *map(str, [*arguments, *options])])
        with pytest.raises(SystemExit) as ending:
            main()
        if ending.value.code:
            return None, ending.value.code
        return read_rows(out) if out.endswith(".csv") else [], capsys.readouterr().out

    return run


def students(rows):
    return list(dict.fromkeys(row["student"] for row in rows))


@pytest.mark.parametrize("name", ["canvas_german_oldest_attempt.csv", "google_sheet_newest_first.csv"])
def test_the_newest_attempt_counts(grade, name):
    rows, _ = grade(name)
    assert len(rows) == 3
    assert PIZZA not in {row["answer"] for row in rows}


@pytest.mark.parametrize(
    ("name", "key", "expected", "questions"),
    [
        ("ids_16_digits.xlsx", KEY, ["2026000000004101", "2026000000004102"], 3),
        ("siblings_similar_names.csv", KEY, ["Daniel Example", "Daniela Example"], 3),
        ("stacked_classes_other_order.csv", KEY, ["Ann", "Bob", "Cy"], 3),
        ("max_points_row_as_student.csv", KEY, ["Ann", "Bob"], 3),
        ("two_row_header_as_student.xlsx", KEY, ["Ann", "Bob"], 3),
        ("msforms_spanish_row_number_as_id.xlsx", KEY, ["Pupil B", "Pupil A"], 3),
        ("google_sheet_german_anonymous.csv", KEY, ["Pupil A", "Pupil B"], 3),
        ("google_sheet_spanish_email_as_question.csv", KEY, ["Pupil A", "Pupil B"], 3),
        ("google_sections_repeat_question.csv", KEY, ["a@example.org", "b@example.org"], 2),
        ("encoding_big5.csv", KEY, ["王小明", "陳美玲"], 1),
        ("encoding_cp1250.csv", KEY, ["Łukasz Żółć", "Jiří Dvořák"], 1),
        ("encoding_shift_jis.csv", KEY, ["山田 太郎", "佐藤 花子"], 1),
        ("plain_table.ods", KEY, ["Ann", "Bob"], 3),
        ("stray_cell_XFD5001.xlsx", KEY, ["Ann"], 1),
        ("stray_cell_S1000000.xlsx", KEY, ["Ann"], 1),
        ("google_trailing_space.csv", TWO_QUESTIONS, ["student01@example.org", "student02@example.org"], 2),
        ("moodle_german.csv", TWO_QUESTIONS, ["Pupil 01 One"], 2),
        ("microsoft_french.csv", TWO_QUESTIONS, ["Student 01", "Student 02"], 2),
        ("moodle_all_tries.csv", TWO_QUESTIONS, ["Student One", "Student Two"], 2),
    ],
)
def test_every_student_has_an_answer_to_every_question(grade, name, key, expected, questions):
    rows, printed = grade(name, key=key)
    assert students(rows) == expected
    assert len(rows) == len(expected) * questions
    assert all(row["answer"] for row in rows)
    assert "NOT GRADED" not in printed


@pytest.mark.parametrize(
    ("name", "key", "column", "expected"),
    [
        ("ids_formatted_zeros.xlsx", KEY, "id_number", {"004108", "004109"}),
        ("msforms_spanish_row_number_as_id.xlsx", KEY, "email", {"s0@example.org", "s1@example.org"}),
        ("google_sheet_spanish_email_as_question.csv", KEY, "email", {"s0@example.org", "s1@example.org"}),
        ("moodle_german.csv", TWO_QUESTIONS, "email", {"student01@example.org"}),
        ("microsoft_french.csv", TWO_QUESTIONS, "canvas_id", {None}),
        (
            "moodle_all_tries.csv",
            TWO_QUESTIONS,
            "email",
            {"student.one@example.org", "student.two@example.org"},
        ),
        ("moodle_all_tries.csv", TWO_QUESTIONS, "points", {"1"}),
    ],
)
def test_the_values_of_a_column(grade, name, key, column, expected):
    assert {row.get(column) for row in grade(name, key=key)[0]} == expected


@pytest.mark.parametrize(
    ("name", "key", "message"),
    [
        ("ids_scientific_notation.csv", KEY, "line 2: a spreadsheet has destroyed the id"),
        ("formulas_without_values.xlsx", KEY, "row 2: the formula =Raw!A1 was saved without its result"),
        ("excel_date_text_answers.csv", HARD / "excel_date_key.xlsx", "row 2: a spreadsheet took an answer"),
    ],
)
def test_what_a_spreadsheet_destroyed_is_refused(grade, name, key, message):
    assert message in grade(name, key=key)[1]
    assert not Path("out.csv").exists()


def test_an_answer_that_a_spreadsheet_changed_gets_full_marks_or_no_proposal(grade):
    rows, _ = grade("excel_date_answers.xlsx", key=HARD / "excel_date_text_key.csv")
    assert {row["student"] for row in rows if row["points"] != "1"} == {"Ann", "Bob", "Di"}
    assert {(row["points"], row["review"]) for row in rows} == {("1", "no"), ("", "yes")}
    again, _ = grade(Path("out.csv").absolute(), key=HARD / "excel_date_text_key.csv", out="again.csv")
    assert [row["points"] for row in again] == [row["points"] for row in rows]


def test_a_sheet_in_another_layout_is_named(grade):
    assert "NOT READ: the sheets '7B'" in grade("second_sheet_other_layout.xlsx")[1]
    assert students(grade("second_sheet_other_layout.xlsx", "--sheet", "7B")[0]) == ["Cy"]


def test_each_stacked_class_is_read_under_its_own_header(grade):
    rows, _ = grade("stacked_classes_other_order.csv")
    given = {(row["student"], row["question_id"]): row["answer"] for row in rows}
    assert all(given["Cy", id_] == given["Ann", id_] for id_ in ("q1", "q2", "q3"))


def test_a_guessed_encoding_is_named_and_can_be_changed(grade):
    assert "give the right one with --encoding" in grade("encoding_mac_roman.csv")[1]
    rows, printed = grade("encoding_mac_roman.csv", "--encoding", "mac-roman")
    assert students(rows) == ["José Muñoz", "Zoë Müller"]
    assert "guessed" not in printed


def test_a_mark_of_half_in_percent_is_half_the_points(grade):
    rows, _ = grade("mark_50_percent.xlsx", "--marks", "my mark")
    assert (rows[3]["points"], rows[3]["reason"]) == ("1", "Marked by the teacher.")


def test_an_answer_too_long_for_a_cell_is_marked_as_cut(grade):
    assert grade("answer_34k_blocks_xlsx.csv", out="out.xlsx")[0] == []
    short, long = (row[2] for row in list(openpyxl.load_workbook("out.xlsx")["Answers"].values)[1:])
    assert short == "a gap"
    assert "cut" in long[-80:].lower()


@pytest.mark.parametrize(
    ("name", "unread"), [("moodle_attachments.csv", [0, 2, 3]), ("canvas_picture.csv", [0])]
)
def test_pictures_and_attachments_are_left_to_the_teacher(grade, name, unread):
    rows, _ = grade(name, key=TWO_QUESTIONS)
    assert [at for at, row in enumerate(rows) if (row["points"], row["review"]) == ("", "yes")] == unread
    options = ["--format", "canvas", "--accept-proposals"]
    assert grade(name, *options, key=TWO_QUESTIONS, out="import.csv")[0] is None


def test_canvas_takes_students_by_name(grade):
    rows, _ = grade("google_names_only.csv", "--format", "canvas", key=TWO_QUESTIONS)
    assert (rows[1]["Student"], rows[1]["google_names_only"]) == ("Student One", "2.00")


def test_shuffled_options_are_one_question(grade):
    key = HARD / "moodle_shuffled_choices_key.csv"
    rows, printed = grade("moodle_shuffled_choices.csv", "--format", "moodle", key=key)
    assert [row["moodle_shuffled_choices"] for row in rows] == ["100.00"] * 4
    assert "NOT GRADED" not in printed


def test_only_the_right_option_earns_points(grade):
    rows, _ = grade("moodle_choice.csv", key=None)
    assert [(row["points"], row["review"]) for row in rows] == [("1", "no")] * 2 + [("0", "no")] * 4
