"""What each system's reader makes of its files."""

import re
from contextlib import suppress

import openpyxl
import pytest
from classes import EXPORTS, KEY, READERS, notes, saved, small_class, table, triples
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rtefw.grading.classroom.class_file import read_class
from rtefw.plugin import ExportReader, Item, Response, RtefwError, Submission
from rtefw_plugins.exports.plain import LongTable

EXPECTED = [(student, id_, answer) for student, id_, _, answer in table("answers.csv")[1:]]
MOODLE = "Last name,First name,Email address,Status,Started,Question 1,Response 1,Right answer 1\n"
SEEDED = settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@pytest.mark.parametrize("name", READERS)
def test_every_layout_holds_the_same_answers(name):
    read = read_class(EXPORTS / name, KEY)
    assert read.source.reader.name == READERS[name]
    assert sorted(triples(read)) == EXPECTED
    assert not any(answer.mark for answer in read.answers)


def test_moodles_grades_report_is_refused_with_the_right_one():
    with pytest.raises(RtefwError, match=r"Grades report.*Export the Responses report"):
        read_class(EXPORTS / "moodle_grades_report.csv", KEY)


def test_moodles_random_questions_are_told_apart_by_their_text():
    read = small_class(
        MOODLE
        + "01,Student,a@example.org,Finished,,Why is it hot?,current,-\n"
        + "02,Student,b@example.org,Finished,,Why is it dark?,-,-\n"
    )
    assert triples(read) == [("Student 01", "q2", "current"), ("Student 02", "q1", "")]
    assert "Not every student was given 'q2', 'q1'" in notes(read)


def test_random_questions_without_their_text_are_refused():
    rows = "First name,State,Response 1,Right answer 1\nA,Finished,x,open\nB,Finished,y,hot\n"
    with pytest.raises(RtefwError, match="different questions at the same position"):
        small_class(rows)


def test_moodles_attempts_go_by_time_and_unfinished_ones_are_left_out():
    read = small_class(
        MOODLE
        + "01,Student,a@example.org,Finished,10 March 2026  9:00 AM,Why is it hot?,second,-\n"
        + "01,Student,a@example.org,Finished,9 March 2026  1:00 PM,Not in the key?,first,-\n"
        + "01,Student,a@example.org,In progress,11 March 2026  9:00 AM,Why is it hot?,third,-\n"
        + "02,Student,b@example.org,-,-,-,-,-\n"
        + "Overall average,,,,,,,\n"
    )
    assert triples(read) == [("Student 01", "q2", "second")]
    assert not read.quiz.missing
    assert "(not finished): 'Student 01'" in notes(read)
    assert "(no attempt): 'Student 02'" in notes(read)


@pytest.mark.parametrize(
    ("name", "answer_column"),
    [("canvas_student_analysis.csv", 8), ("canvas_new_quizzes_student_analysis.csv", 9)],
)
def test_a_question_that_canvas_never_gave_has_no_answer(name, answer_column):
    rows = table(name)
    rows[1][answer_column : answer_column + 2] = "", ""
    read = read_class(saved(rows), KEY)
    assert read.size == 23
    assert [id_ for student, id_, _ in triples(read) if student == rows[1][0]] == ["q2", "q3"]


@pytest.mark.parametrize(("rule", "texts"), [("last", ["new"]), ("first", ["old"]), ("all", ["new", "old"])])
def test_canvas_lists_the_newest_attempt_first(rule, texts):
    rows = "name,id,attempt,7: Why is it dark?,2.0,n correct\nA,1,2,new,0,0\nA,1,1,old,0,0\n"
    read = small_class(rows, attempts=rule)
    assert [answer.text for answer in read.answers] == texts
    assert "Repeated attempts by 1 student ('A')" in notes(read)


def test_google_forms_in_another_language():
    rows = table("google_forms_quiz_download.csv")
    spanish = [it.replace("[Score]", "[Puntuación]").replace("[Feedback]", "[Comentarios]") for it in rows[0]]
    rows[0] = ["Marca temporal", "Nombre de usuario", "Puntuación total", *spanish[3:]]
    read = read_class(saved(rows), KEY)
    assert triples(read) == EXPECTED
    assert read.answers[0].identity == {"name": "Student 01", "email": "student01@example.org"}


@pytest.mark.parametrize(
    ("asked", "students"), [("Mood", ["Anonymous 1", "Anonymous 2"]), ("Name2", ["A", "B"])]
)
def test_anonymous_rows_of_microsoft_forms_are_different_students(asked, students):
    header = f"ID,Start time,Completion time,Email,Name,{asked},Why is it dark?\n"
    read = small_class(header + "1,,,anonymous,,A,x\n2,,,anonymous,,B,y\nTotal,,,,,,\n")
    assert [answer.student for answer in read.answers] == students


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
    assert triples(read) == [("Sam", "q1", "x"), ("sam (2)", "q1", "y")]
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
@pytest.mark.parametrize("id_", ["7", "TBD", "2.02401E+11", "parent@example.org"])
@pytest.mark.parametrize(
    "names", [("Ann Lee", "Bob Lee"), ("Student 1", "Student 12"), ("山田太郎", "山田次郎"), ("राम", "रीमा")]
)
def test_different_names_under_one_id_are_different_students(names, id_, attempts):
    read = small_class(f"name,student id,q1\n{names[0]},{id_},x\n{names[1]},{id_},y\n", attempts=attempts)
    assert triples(read) == [(names[0], "q1", "x"), (names[1], "q1", "y")]
    assert f"share the email or id '{id_.casefold()}'" in notes(read)


def test_similar_names_under_one_id_are_shown():
    read = small_class("name,student id,q1\nDaniel,7,x\nDaniela,7,y\n")
    assert "('Daniel = Daniela'): the last one counts" in notes(read)


def test_numbers_may_start_again_in_each_section():
    assert [it.text for it in small_class("student no,section,q1\n1,7A,x\n1,7B,y\n").answers] == ["x", "y"]


@pytest.mark.parametrize(
    "retyped", ["ann lee", "Lee, Ann", "Annie Lee", "A. Lee", "Ann", "Ann Lee Jr", "Anne Lee", ""]
)
def test_a_name_retyped_under_one_id_is_one_student(retyped):
    read = small_class([["name", "email", "q1"], ["Ann Lee", "a@x.org", "old"], [retyped, "a@x.org", "new"]])
    assert triples(read) == [("Ann Lee", "q1", "new")]


@pytest.mark.parametrize(
    "names", [("Zoë Núñez", "Zoe Nunez"), ("Michael", "Micheal"), ("张小明", "小明"), ("김민수", "민수")]
)
def test_a_name_is_retyped_in_any_script(names):
    read = small_class(f"name,email,section,q1\n{names[0]},a@x.org,7A,old\n{names[1]},a@x.org,7 a,new\n")
    assert triples(read) == [(names[0], "q1", "new")]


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
    assert "Some rows of 'Sam' have an email or id, and some have none" in notes(read)


def test_beside_the_questions_id_a_plain_id_is_the_students():
    assert triples(small_class("id,question_id,answer\n101,q1,x\n101,q2,y\n"))[1] == ("101", "q2", "y")


@pytest.mark.parametrize("top", ["Name:,Week 3 quiz,Date:,9 March\nname,q1,q2", "Name:,q1,Why is it hot:"])
def test_a_title_of_labels_is_no_header(top):
    assert triples(small_class(f"{top}\nSam,x,y\n")) == [("Sam", "q1", "x"), ("Sam", "q2", "y")]


def test_googles_attempts_go_by_time_in_a_sorted_file():
    rows = (
        "Timestamp,Email Address,Why is it dark?\n"
        "2026/03/09 1:05:00 PM GMT+1,a@example.org,new\n2026/03/09 9:08:00 AM GMT+1,a@example.org,old\n"
    )
    assert [it.text for it in small_class(rows).answers] == ["new"]


@pytest.mark.parametrize(
    "rows",
    [
        "```csv\nemail,q1\na@example.org,x\nTotal,\n```\n",
        "```\nemail,question_id,answer\na@example.org,q1,x\n```\n",
    ],
)
def test_a_markdown_fence_is_no_student(rows):
    assert triples(small_class(rows)) == [("a@example.org", "q1", "x")]


def test_a_long_table_repeats_one_question_at_a_time():
    read = small_class("student,question_id,answer\n004108,q1,old\n004108,q2,None\n004108,Q1,new\n")
    assert triples(read) == [("004108", "q2", "None"), ("004108", "q1", "new")]


def test_a_picture_is_neither_a_blank_nor_too_long():
    read = small_class([["student", "q1"], ["A", f'<p><img src="data:image/png;base64,{"A" * 90_000}"></p>']])
    assert re.fullmatch(r"<p>\[picture \w{6}\]</p>", read.answers[0].text)
    assert "cannot see the pictures in these answers: 'A, q1'" in notes(read)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("", "the file is empty"),
        ("student,q1\n", "no answers to grade"),
        ("a,b\n1,2\n", r"line 1: these are not the headings.*'a', 'b'"),
        ("student,question_id,anwser\nA,q1,x\n", "no column 'answer'. Did you mean 'anwser'"),
        ("student,question_id,answer,Answer\nA,q1,x,y\n", "several columns are named 'answer'"),
        ("student,question_id,answer\nA,q1,x\n,q1,y\n", "line 3: the row names no student"),
        ("student,question_id,answer\nA,,x\n", "line 2: the row names no question"),
        ("student,q1\nA,no, it is off\n", "line 2: the row has 3 cells"),
        ("student,q1,q1\nA,x,y\n", "two columns answer the key's 'q1'"),
    ],
)
def test_faults_are_named_with_their_place(answers, message):
    with pytest.raises(RtefwError, match=message):
        small_class(answers)


def test_one_workbook_may_hold_the_key_and_several_classes():
    book = openpyxl.Workbook()
    sheets = {"Key": table("key.csv"), "7A": [["name", "q1"], ["A", "x"]], "7B": [["name", "q1"], ["B", "y"]]}
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("all.xlsx")
    with pytest.raises(RtefwError, match=r"'7A'.*'7B'.*--sheet"):
        read_class("all.xlsx", "all.xlsx")
    assert triples(read_class("all.xlsx", "all.xlsx", sheet="7b")) == [("B", "q1", "y")]


def test_a_file_that_changes_while_in_use_is_refused():
    read = small_class("student,q1\nA,x\n")
    saved("student,q1\nB,y\nA,x\n")
    with pytest.raises(RtefwError, match="changed while it was in use"):
        list(read.stream())


class Quizzer(ExportReader):
    """A stranger's system."""

    name = "quizzer"

    def recognizes(self, header):
        return header.has("Quizzer login")

    def submissions(self, export):
        for row in export:
            yield Submission(row, {"username": row[0]}, [Response(Item(id=row[1]), row[2])])


class Rival(Quizzer):
    name = "rival"


def test_a_strangers_reader_is_recognised_like_any_other(install):
    rows = "Quizzer login,question_id,answer,seconds\ns01,q2,current,40\n"
    install(Quizzer)
    assert triples(read := small_class(rows)) == [("s01", "q2", "current")]
    assert "Columns skipped: 'seconds'." in read.notes
    install(Quizzer, Rival)
    with pytest.raises(RtefwError, match=r"quizzer and rival.*--reader"):
        small_class(rows)
    assert small_class(rows, reader="rival").size == 1


def test_an_export_with_references_gives_pairs():
    [pair] = LongTable().read(saved("question,answer,reference\nWhy?,a gap,It is open.\n"))
    assert (pair.question, pair.text, pair.references) == ("Why?", "a gap", ("It is open.",))
    with pytest.raises(RtefwError, match="line 2: there is no reference"):
        list(LongTable().read(EXPORTS / "answers.csv"))


TABLES = [name for name in [*READERS, "key.csv"] if name.endswith(".csv") and "1252" not in name]
CELLS = st.sampled_from(
    [
        "",
        "-",
        "0",
        "-1",
        "1e999",
        "²",
        "q1",
        "Response 9",
        "ItemID",
        "7: x",
        "answer",
        "student",
        "<br>",
        "1 / 0",
    ]
) | st.text("aQ1 .:/[(*\\'\"=\n\0电\u200b", max_size=4)
EDITS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 30), st.none() | CELLS), min_size=1, max_size=5)


@pytest.mark.parametrize("name", TABLES)
@settings(SEEDED, max_examples=40)
@given(edits=EDITS, export_points=st.booleans())
def test_an_edited_table_gives_a_result_or_our_own_error(name, edits, export_points):
    rows = table(name)[:4]
    for row, column, cell in edits:
        at = column % max(len(rows[row]), 1)
        rows[row][at : at + 1] = [] if cell is None else [cell]
    files = (EXPORTS / "answers.csv", saved(rows)) if name == "key.csv" else (saved(rows), KEY)
    with suppress(RtefwError):
        read = read_class(*files, export_points=export_points and name != "key.csv")
        assert len({(it.student, it.question.id) for it in read.answers}) == read.size > 0
