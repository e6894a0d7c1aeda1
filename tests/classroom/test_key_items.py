"""Rubric items in the key, in the outputs, and in grades that are read back."""

import json
from dataclasses import replace
from datetime import datetime, time
from pathlib import Path

import pytest
from classes import notes, saved, small_class, workbook
from support import read_rows

from rtefw import Grader, RtefwError, write_grades
from rtefw.grading.classroom.class_file import read_class
from rtefw.grading.classroom.key import read_key
from rtefw.plugin import RubricItem

ANSWERS = "email,q1\na@example.org,The water evaporates away.\nb@example.org,\n"
HEADER = "id,reference,points,item,item_points,kind,tolerance,step,feedback,wrong_answer\n"


def question(rows):
    return small_class(ANSWERS, HEADER + rows).questions[0]


def test_items_alternatives_and_penalties_as_teachers_write_them():
    key = """Question ID;Model answer;Item;Item marks;Kind;Step;Feedback;Wrong answer
        q1;It rises and then falls.;;;Text;0,5;Read page 3.;
        ;It evaporates.;Rise;1,5;;;Say how it rises.;
        ;It turns into vapour.;;;;;;
        ;It falls.;;1;-;;;
        q1;It becomes a gas.;rise;1,5;;;Say how it rises.;
        ;;Boil;-1;;;;It boils.
        Total;;;2,5;;;;
    """
    read = small_class(ANSWERS, key)
    [asked] = read.questions
    rise = ("It evaporates.", "It turns into vapour.", "It becomes a gas.")
    assert (asked.references, asked.points, asked.step) == (("It rises and then falls.",), 2.5, 0.5)
    assert asked.items == (
        RubricItem(rise, "Rise", 1.5, "text", feedback="Say how it rises."),
        RubricItem(("It falls.",), "", 1, "text", feedback="Read page 3."),
        RubricItem(("It boils.",), "Boil", -1, "text", feedback="Read page 3."),
    )
    assert "+1.5 'Rise', 3 alternatives; kind: text" in notes(read)


@pytest.mark.parametrize(
    ("rows", "points", "of_items"),
    [
        ("q1,It rises.,4,a\n,It falls.,,b\n", 4, [2, 2]),
        ("q1,It rises.,,a\n,It falls.,,b\n", 2, [1, 1]),
        ("q1,It rises.,4,a,3\n,It falls.,,b\n", 4, [3, 1]),
        ("q1,It rises.,1,a,1\n,It falls.,,b,1\n", 1, [1, 1]),
        ("q1,It rises.,2\n,It boils.,,,-1\n", 2, [2, -1]),
        ("q1,It rises.,2,,,,,,Look again.\n", 2, [2]),
        ("q1,It rises.,2,,,Short answer\n,It lifts.\n", 2, []),
    ],
)
def test_what_items_are_worth(rows, points, of_items):
    asked = question(rows)
    assert (asked.points, [item.points for item in asked.items]) == (points, of_items)


def test_items_that_cannot_reach_full_marks_are_pointed_out():
    read = small_class(ANSWERS, HEADER + "q1,It rises.,5,a,1\n,It falls.,,b,1\n")
    assert "NO FULL MARKS: the items add up to only 2 of 5 points." in notes(read)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",,,b,1", "the item has no reference_answer"),
        (",It falls.,,b,0", "worth 0 points"),
        (",It falls.,,b,one", "'one' is not a number"),
        (",It falls.,,b", "the other items take all 2"),
        (",It falls.,,A,1", "item_points is 1 here but 2 above"),
        (",It falls.,,b,1,nmber", "there is no kind 'nmber'"),
        (",It falls.,,b,1,text,2%", "has a tolerance"),
        (",It falls.,,b,1,,,0.5", "step is 0.5 here but 1 above"),
        (",It falls.,1,b", "use a column item_points"),
    ],
)
def test_a_fault_names_its_row(row, message):
    with pytest.raises(RtefwError, match=rf"key.csv, line 3: .*{message}"):
        question(f"q1,It rises.,2,a,2,,,1\n{row}\n")


@pytest.mark.parametrize(
    ("value", "shown", "kind", "reference"),
    [
        (datetime(1969, 7, 20), "d-mmm-yy", "", "20 July 1969"),
        (time(15, 45), "h:mm AM/PM", "", "3:45 PM"),
        (time(15, 45), "h:mm", "date", "15:45"),
        (datetime(1921, 3, 4), "m/d/yyyy", "Date", "4 March 1921"),
        ("14 July 1789", "General", "", "14 July 1789"),
        (datetime(2003, 1, 2), "m/d/yyyy", "", None),
        (datetime(2026, 1, 2), "d-mmm", "number", None),
        (time(3, 1), "h:mm", "", None),
    ],
)
def test_a_workbooks_date_is_taken_only_where_it_was_meant(value, shown, kind, reference):
    key = workbook([["id", "reference", "kind"], ["q1", value, kind]], {"B2": shown})
    if reference:
        assert read_key(key).questions[0].references == [reference]
    else:
        with pytest.raises(RtefwError, match="row 2: a spreadsheet took"):
            read_key(key)


@pytest.mark.parametrize(("cell", "tolerance"), [(0.025, "2.5%"), ("± 0.2", "0.2"), ("+/-2%", "2%")])
def test_a_tolerance(cell, tolerance):
    key = workbook([["id", "reference", "tolerance"], ["q1", "9.8", cell]], {"C2": "0%"})
    assert read_key(key).questions[0].whole.tolerance == tolerance


def test_outputs_show_items_and_feedback_and_can_be_read_back():
    key = HEADER + "q1,The water evaporates.,,rise,1\n,Drops fall.,,fall,2,,,,Is 1 < 2?\n"
    read, grader = small_class(ANSWERS, key), Grader("light")
    answers = [replace(read.answers[0], item_marks={"fall": 0}), read.answers[1]]
    graded = list(zip(answers, grader.grade(answers), strict=True))
    for name in "out.csv", "out.xlsx", "out.jsonl":
        write_grades(name, read, graded)
        again = read_class(name, "key.csv").answers
        assert [(answer.mark, answer.item_marks) for answer in again] == [(None, {"fall": 0}), (None, {})]
    row = read_rows("out.csv")[0]
    assert row["items"] == 'Met: rise (1 of 1) "water evaporates" | Missed: fall (0 of 2)'
    assert row["feedback"] == "Is 1 < 2?"
    record = json.loads(Path("out.jsonl").read_text().splitlines()[0])
    assert [(item["name"], item["share"]) for item in record["items"]] == [("rise", 1), ("fall", 0)]
    write_grades("moodle.csv", read, graded, "moodle", accept_proposals=True)
    assert read_rows("moodle.csv")[0]["Feedback: quiz"] == "q1: 1 of 3 (Is 1 &lt; 2?)"
    with pytest.raises(RtefwError, match=r"out.csv, line 2: .* does not fit the items"):
        read_class("out.csv", saved(key.replace(",fall,", ",drop,"), "edited.csv"))


def test_kinds_and_splits_are_printed_and_a_split_can_be_stopped():
    key = HEADER + "q1,The ice melts (1 mark) and then the water boils (2 marks),3\n"
    printed = notes(small_class(ANSWERS, key))
    assert "split into 2 items:\n      +1 'The ice melts'" in printed
    assert "To stop one, write text in a column named kind." in printed
    assert "split" not in notes(small_class(ANSWERS, key.replace(",3\n", ",3,,,text\n")))
    assert "; kind: number within 2%" in notes(small_class(ANSWERS, HEADER + "q1,9.8 m/s,,,,,±2%\n"))


def test_students_dates_in_a_workbook_are_graded_where_a_date_is_asked_for():
    rows = [["name", "q1", "q2"], ["A", datetime(1969, 7, 20), datetime(2026, 1, 2)]]
    answers = workbook(rows, {"B2": "d-mmm-yy", "C2": "d-mmm"})
    read = read_class(answers, saved('id,reference\nq1,"July 20, 1969"\nq2,1/2\n', "key.csv"))
    grades = Grader("light").grade(read.answers)
    assert [(grade.points, grade.needs_mark) for grade in grades] == [(1, False), (0, True)]
