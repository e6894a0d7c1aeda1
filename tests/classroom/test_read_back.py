"""Grades that are read back as answers lose no mark, and no reason to refuse a gradebook."""

from pathlib import Path

import openpyxl
import pytest
from classes import small_class
from support import command

from rtefw import Grade, Grader, RtefwError, read_class, write_grades
from rtefw.grading.classroom.marks import Change, MarkStore, marks_path, texts_of


def graded(rows="email,q1,q2\na@x.org,x,y\nb@x.org,x,z\n", changes=(), **options):
    """The class of a workbook of grades in which some cells, such as `Totals!C2`, were changed."""
    read = small_class(rows, **options)
    grade = Grade("correct", 0.5, 1, 0.9, False, "Why.")
    write_grades("grades.xlsx", read, [(answer, grade) for answer in read.answers])
    book = openpyxl.load_workbook("grades.xlsx")
    for place, value in dict(changes).items():
        sheet, cell = place.split("!")
        book[sheet][cell] = value
    book.save("checked.xlsx")
    return "checked.xlsx"


def test_a_column_of_marks_that_is_not_named_is_refused():
    path = graded(changes={"Answers!Z1": "my mark", "Answers!Z5": 0.5})
    with pytest.raises(RtefwError, match=r'row 5: a column was added.*--marks "my mark"'):
        read_class(path, "key.csv")
    assert read_class(path, "key.csv", marks=["my mark"]).answers[3].mark.points == 0.5


def test_a_column_of_comments_is_no_obstacle():
    assert read_class(graded(changes={"Answers!Z1": "comment", "Answers!Z2": "good"}), "key.csv").size == 4


@pytest.mark.parametrize("changes", [{"Totals!C2": 3}, {"Totals!C2": 3, "Totals!F2": 2}])
def test_a_change_to_the_totals_is_refused(changes):
    with pytest.raises(RtefwError, match="sheet 'Totals', row 2: points were changed"):
        read_class(graded(changes=changes), "key.csv")


@pytest.mark.parametrize("totals", [{}, {"Totals!C2": 3, "Totals!F2": 2}])
def test_a_change_beside_the_answer_counts(totals):
    read = read_class(graded(changes={"Answers!F2": 2} | totals), "key.csv")
    assert read.answers[0].mark.points == 2


def test_an_anonymous_row_stays_out_of_a_gradebook():
    read = read_class(graded("name,q1\nAnn,x\n,y\n"), "key.csv")
    assert "could not find 'Anonymous 2'" in read.gradebook_obstacle


def test_points_that_are_all_zero_are_no_marks():
    with pytest.raises(RtefwError, match="no points for single answers"):
        small_class("name,id,7: Why is it dark?,2.0,n correct\nA,1,a gap,0,0\n", export_points=True)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("email,q1,Define osmosis\na@x.org,x,y\n", "would lack 'Define osmosis'"),
        ("Timestamp,email,q1,q2\n,a@x.org,x,\n,b@x.org,x,\n,c@x.org,,y\n", "may have branches"),
    ],
)
def test_a_reason_against_a_gradebook_stays(rows, reason):
    obstacle = read_class(graded(rows), "key.csv").gradebook_obstacle
    assert reason in obstacle
    assert obstacle.endswith("delete the column unsettled.")


def test_multiple_choice_stays_multiple_choice():
    text = "What happens?: The current falls; The voltage falls"
    rows = (
        f"email,Question 1,Response 1\na@x.org,{text},The current falls\nb@x.org,{text},The voltage falls\n"
    )
    path = graded(rows, key="question,reference\nWhat happens?,The current falls\n")
    grades = Grader("light").grade(read_class(path, "key.csv").answers)
    assert [(grade.points, grade.review) for grade in grades] == [(1, False), (0, False)]


def test_marks_from_the_review_page_are_not_left_out_of_a_gradebook():
    path = graded()
    read = read_class("quiz.csv", "key.csv")
    MarkStore(marks_path(Path("quiz.csv"))).save(
        read.questions[1], [Change("z", 1, None)], texts_of(read.answers)
    )
    arguments = [
        "grade",
        path,
        "--key",
        "key.csv",
        "--model",
        "light",
        "--format",
        "moodle",
        "--out",
        "import.csv",
    ]
    assert "would lack your marks in quiz.marks.sqlite" in command(*arguments, "--accept-proposals").stderr
    assert not command(*arguments, "--accept-proposals", "--marks-db", "quiz.marks.sqlite").returncode
