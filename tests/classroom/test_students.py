"""Which rows are one student's, and which of their attempts count."""

from datetime import date, datetime, timedelta
from random import Random

import pytest
from classes import KEY, SMALL_KEY, notes, saved, small_class, triples, workbook

from rtefw import RtefwError, read_class


def test_namesakes_stay_apart_and_a_row_of_sums_is_no_student():
    read = small_class("Name,E-mail,q1\nSam,a@example.org,x\nSam,b@example.org,\nTotal,,\n")
    assert triples(read) == [("Sam (a@example.org)", "q1", "x"), ("Sam (b@example.org)", "q1", "")]


@pytest.mark.parametrize(
    "rows",
    [
        "name,q1\nSam,x\nsam,y\n",
        "name,question_id,answer\nSam,q1,x\nsam,q1,y\n",
        "name,question_id,answer,attempt\nSam,q1,x,1\nsam,q1,y,1\n",
        "Timestamp,Your name,Student ID,Why is it dark?\n,Sam,n/a,x\n,sam,n/a,y\n",
    ],
)
def test_a_name_alone_never_makes_two_rows_one_student(rows):
    read = small_class(rows)
    assert triples(read) == [("Sam", "q1", "x"), ("Sam (2)", "q1", "y")]
    assert "graded as different students" in notes(read)
    assert triples(small_class(rows, attempts="last")) == [("Sam", "q1", "y")]


def test_a_numbered_attempt_needs_no_id():
    rows = "name,question_id,answer,attempt\nSam,q1,new,2\nSam,q1,old,1\n"
    assert triples(small_class(rows)) == [("Sam", "q1", "new")]


@pytest.mark.parametrize("no_id", ["-", "N/A", "0", "idk", "?"])
def test_students_who_have_no_id_are_not_one_student(no_id):
    rows = f"name,student id,q1\nA,{no_id},x\nB,{no_id},y\n"
    assert triples(small_class(rows)) == [("A", "q1", "x"), ("B", "q1", "y")]


@pytest.mark.parametrize("attempts", [None, "last", "all"])
@pytest.mark.parametrize("id_", ["7", "TBD", "parent@example.org"])
@pytest.mark.parametrize(
    "names",
    [
        ("Ann Lee", "Bob Lee"),
        ("Student 1", "Student 12"),
        ("山田太郎", "山田次郎"),
        ("राम", "रीमा"),
        ("Daniel", "Daniela"),
        ("Ann Lee", "Ann"),
        ("Zoë", "Zoe"),
        ("张小明", "小明"),
        ("Michael", "Micheal"),
    ],
)
def test_different_names_under_one_id_are_different_students(names, id_, attempts):
    read = small_class(f"name,student id,q1\n{names[0]},{id_},x\n{names[1]},{id_},y\n", attempts=attempts)
    assert triples(read) == [(names[0], "q1", "x"), (names[1], "q1", "y")]
    assert f"share the email or id '{id_.casefold()}'" in notes(read)
    assert "could not tell apart" in read.gradebook_obstacle


def test_numbers_may_start_again_in_each_section():
    assert [it.text for it in small_class("student no,section,q1\n1,7A,x\n1,7B,y\n").answers] == ["x", "y"]


@pytest.mark.parametrize("retyped", ["ann lee", "ANN  LEE", "Ａnn Lee", "Ann\xa0Lee\u200b", ""])
def test_case_spacing_and_an_empty_name_make_no_new_student(retyped):
    rows = f"name,email,section,attempt,q1\nAnn Lee,a@x.org,7A,1,old\n{retyped},A@x.org,7 a,2,new\n"
    read = small_class(rows)
    assert triples(read) == [("Ann Lee", "q1", "new")]
    assert not read.gradebook_obstacle


@pytest.mark.parametrize("rows", ["p@x.org,1,x\np@x.org,2,y", "a@x.org,1,x\nb@x.org,1,y"])
def test_any_id_that_two_students_share_keeps_a_gradebook_from_being_written(rows):
    read = small_class(f"email,student id,q1\n{rows}\n")
    assert [answer.text for answer in read.answers] == ["x", "y"]
    assert "could not tell apart" in read.gradebook_obstacle


def test_a_row_without_a_name_goes_to_neither_of_two_siblings():
    read = small_class("name,email,q1\nAnn,p@x.org,x\nBob,p@x.org,y\n,p@x.org,z\n")
    assert triples(read) == [("Ann", "q1", "x"), ("Bob", "q1", "y"), ("p@x.org", "q1", "z")]


def test_no_two_students_are_shown_under_one_name():
    read = small_class("name,q1\nSam,x\nSam,y\nSam (2),z\n")
    assert [answer.student for answer in read.answers] == ["Sam", "Sam (3)", "Sam (2)"]


@pytest.mark.parametrize("heading", ["student id", "student", "学号"])
@pytest.mark.parametrize("id_", ["2.02401E+11", "2,02401E+11", "1E+17"])
def test_an_id_in_scientific_notation_is_refused(heading, id_):
    with pytest.raises(RtefwError, match="line 2: a spreadsheet has destroyed the id"):
        small_class([[heading, "q1"], [id_, "x"]])


@pytest.mark.parametrize("id_", [110101200801010000, date(2026, 3, 7)])
def test_an_id_that_a_workbook_cannot_hold_is_refused(id_):
    with pytest.raises(RtefwError, match="row 2: a spreadsheet has destroyed the id"):
        read_class(workbook([["student id", "q1"], [id_, "x"]]), KEY)


@pytest.mark.parametrize(("attempt", "texts"), [(1, ["x", "y"]), (2, ["y"])])
def test_a_row_without_an_id_is_another_attempt_only_if_its_number_is_new(attempt, texts):
    rows = f"name,email,question_id,attempt,answer\nSam,a@x.org,q1,1,x\nSam,,q1,{attempt},y\n"
    assert [it.text for it in small_class(rows).answers] == texts


def test_an_id_may_be_typed_on_a_students_first_row_alone():
    rows = "name,email,question_id,answer\nSam,a@x.org,q1,1\nSam,,q2,2\nSam,b@x.org,q1,3\nSam,,q2,4\n"
    students = [it.student for it in small_class(rows).answers]
    assert students == ["Sam (a@x.org)"] * 2 + ["Sam (b@x.org)"] * 2


def test_a_namesake_without_an_id_takes_no_answer_from_one_who_has_it():
    rows = "name,email,question_id,answer\nSam,a@x.org,q1,1\nSam,,q1,2\nSam,,q2,3\nSam,a@x.org,q2,4\n"
    read = small_class(rows)
    assert [it.text for it in read.answers if it.student == "Sam (a@x.org)"] == ["1", "4"]
    assert "the name 'Sam', and not all have an email or id" in notes(read)


@pytest.mark.parametrize(
    "row",
    [
        "Max points,2,1",
        "Points possible,2 pts,1 pt",
        'Durchschnitt,"1,5",1',
        "平均分,1.5,",
        "---,---,---",
        "Class avg,1,1",
        "KEY,open,hot",
        "Class 7A,,",
        "Answer key,open,hot",
        "Musterlösung,offen,heiß",
    ],
)
def test_a_row_of_sums_or_model_answers_is_named_and_is_no_student(row):
    read = small_class(f"name,q1,q2\n{row}\nAnn,x,y\n")
    assert {answer.student for answer in read.answers} == {"Ann"}
    assert "1 row left out" in notes(read)


@pytest.mark.parametrize("row", ["Max,,2,1", "Mark,,42,", "Sum,,a gap,", "Mean,m@x.org,2,1"])
def test_a_student_may_have_the_name_of_a_sum(row):
    assert (
        len({answer.student for answer in small_class(f"name,email,q1,q2\n{row}\nAnn,,x,y\n").answers}) == 2
    )


def times(old, new, others=()):
    """A form's sheet in which the newer of two attempts comes first."""
    rows = [[new, "a@x.org", "new"], [old, "a@x.org", "old"]]
    others = [[time, f"s{number}@x.org", "other"] for number, time in enumerate(others)]
    return [["Zeit", "Adresse", "Why is it dark?"], *rows, *others]


@pytest.mark.parametrize(
    ("old", "new", "others"),
    [
        ("3/9/2026 9:00:00", "3/9/2026 10:00:00", []),
        ("3/9/2026 9:00:00", "3/10/2026 8:00:00", []),
        ("3/9/2026 9:00:00", "4/2/2026 8:00:00", ["3/20/2026 9:00:00"]),
        ("9/3/2026 9:00:00", "2/4/2026 8:00:00", ["20/3/2026 9:00:00"]),
        ("09.03.2026 09:00:00", "02.04.2026 08:00:00", []),
        ("09/03/2026 9.00.00", "09/03/2026 13.05.00", []),
        ("2026/03/09 9:08:00 AM GMT+1", "2026/04/02 1:05:00 PM GMT+2", []),
        ("2026/03/09 9:08:00 a. m. GMT+1", "2026/03/09 1:05:00 p. m. GMT+1", []),
        ("2026/03/09 9:08:00 da manhã GMT", "2026/03/09 1:05:00 da tarde GMT", []),
        ("2026/03/09 9:08:00 AM OEZ", "2026/03/09 1:05:00 PM OEZ", []),
        ("2026/3/9 上午 9:08:00", "2026/3/9 下午 1:05:00", []),
        ("2026-03-09 09:00", "2026-04-02 08:00", []),
    ],
)
@pytest.mark.parametrize(("rule", "text"), [(None, "new"), ("first", "old")])
def test_attempts_go_by_their_times_in_any_notation(old, new, others, rule, text):
    assert small_class(times(old, new, others), attempts=rule).answers[0].text == text


def test_a_workbooks_times_are_compared_as_stored():
    rows = times(datetime(2026, 3, 9, 9, 0, 5), datetime(2026, 3, 9, 9, 0, 50))
    path = workbook(rows, {"A2": "m/d/yy h:mm", "A3": "m/d/yy h:mm"})
    assert [answer.text for answer in read_class(path, saved(SMALL_KEY, "key.csv")).answers] == ["new"]


@pytest.mark.parametrize("rule", [None, "last", "first"])
def test_dates_that_could_be_in_either_order_are_refused(rule):
    rows = times("3/9/2026 9:00:00", "4/2/2026 8:00:00")
    with pytest.raises(RtefwError, match=r"line 2 and line 3 are both attempts.*like 2026-03-09 14:30"):
        small_class(rows, attempts=rule)
    assert small_class(rows, attempts="all").size == 2


@pytest.mark.parametrize(
    "rows",
    [
        "email,q1\na@x.org,old\na@x.org,new\n",
        "student,question_id,answer\n004108,q1,old\n004108,Q1,new\n",
        "email,attempt,q1\na@x.org,1,old\na@x.org,1,new\n",
    ],
)
def test_attempts_in_no_order_count_only_when_the_command_says_how(rows):
    with pytest.raises(RtefwError, match=r"does not say which is later.*--attempts last"):
        small_class(rows)
    read = small_class(rows, attempts="last")
    assert [answer.text for answer in read.answers] == ["new"]
    assert "does not order the attempts" in notes(read)


def test_a_row_that_is_there_twice_needs_no_order():
    assert triples(small_class("email,q1\na@x.org,x\na@x.org,x\n")) == [("a@x.org", "q1", "x")]


def test_a_long_table_repeats_one_question_at_a_time():
    rows = "student,question_id,attempt,answer\n004108,Q1,2,new\n004108,q2,1,None\n004108,q1,1,old\n"
    assert triples(small_class(rows)) == [("004108", "q1", "new"), ("004108", "q2", "None")]


@pytest.mark.parametrize("seed", range(20))
def test_each_students_latest_attempt_counts_in_any_order_of_rows(seed):
    random = Random(seed)
    start = datetime(2026, 1, 1)
    moments = [start + timedelta(minutes=minutes) for minutes in random.sample(range(500_000), 12)]
    attempts = [(moment, f"s{random.randrange(5)}@x.org", f"text {moment}") for moment in moments]
    notation = random.choice(["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%Y/%m/%d %I:%M:%S %p GMT"])
    rows = [[moment.strftime(notation), email, text] for moment, email, text in attempts]
    read = small_class([["Timestamp", "Email", "q1"], *rows])
    latest = {email: text for _, email, text in sorted(attempts)}
    assert {answer.student: answer.text for answer in read.answers} == latest


def test_attempts_under_one_email_that_differ_in_an_unknown_column_are_refused():
    rows = "Timestamp,Email,Oppilas,q1\n2026-03-09 09:00,p@x.org,Ann,x\n2026-03-09 09:10,p@x.org,Ben,y\n"
    with pytest.raises(RtefwError, match=r"line 3: the rows of 'p@x\.org' differ under 'Oppilas'"):
        small_class(rows)
    assert small_class(rows, attempts="last").size == 1
    assert small_class(rows.replace("Oppilas", "First and last name")).size == 2


MICROSOFT = "ID,Start time,Completion time,Email,Name,Your name,q1\n"


def test_siblings_with_one_microsoft_account_stay_apart():
    rows = "".join(
        f"{n},,2026-03-09 09:0{n},p@x.org,Parent,{name},x\n" for n, name in [(1, "Ann"), (2, "Ben")]
    )
    assert [answer.student for answer in small_class(MICROSOFT + rows).answers] == ["Ann", "Ben"]


def test_a_later_export_pasted_below_counts_although_its_numbers_start_again():
    old, new = "7,,2026-03-09 09:00,a@x.org,Ann,,old\n", "1,,2026-03-16 09:00,a@x.org,Ann,,new\n"
    assert triples(small_class(MICROSOFT + old + MICROSOFT + new)) == [("Ann", "q1", "new")]
