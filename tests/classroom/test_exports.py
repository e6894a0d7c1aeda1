"""What each system's reader makes of its files."""

import re
from contextlib import suppress

import openpyxl
import pytest
from classes import EXPORTS, KEY, READERS, notes, saved, small_class, table, triples
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import read_rows

from rtefw import Grader, Question, read_class
from rtefw.grading.unreadable import why_unreadable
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
    assert read.export.reader.name == READERS[name]
    assert sorted(triples(read)) == EXPECTED
    assert not any(answer.mark for answer in read.answers)


def test_moodles_columns_may_be_moved():
    rows = [row[8:] + row[:8] for row in table("moodle_responses.csv")]
    assert sorted(triples(read_class(saved(rows), KEY))) == EXPECTED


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


def test_a_picture_is_neither_a_blank_nor_too_long():
    read = small_class([["student", "q1"], ["A", f'<p><img src="data:image/png;base64,{"A" * 90_000}"></p>']])
    assert re.fullmatch(r"<p>\[picture \w{6}\]</p>", read.answers[0].text)
    assert "For you to mark: 'A, q1'. It has a picture" in notes(read)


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


TIME = "9 March 2026  9:00 AM"
REPORT = [
    "Last name",
    "First name",
    "Email address",
    "Status",
    "Started",
    "Completed",
    "Duration",
    "Grade/1.00",
]


def moodle_rows(*attempts):
    """A report of one question, from each student's text, response and right answer."""
    rows = [
        [n, "Pupil", f"p{n}@x.org", "Finished", TIME, TIME, "1 min", "-", *own]
        for n, own in enumerate(attempts)
    ]
    return [[*REPORT, "Question 1", "Response 1", "Right answer 1"], *rows]


def test_a_report_of_first_tries_is_refused():
    rows = moodle_rows(["Why is it dark?", "x", "-"], ["Why is it dark?", "y", "-"])
    rows[1][3] = ""
    with pytest.raises(RtefwError, match=r"line 2: this is an early try.*'Last try'"):
        small_class(rows)


@pytest.mark.parametrize(
    "key",
    [
        None,
        "question,reference\nWhich are metals?,tin; Iron\n",
        "question,reference\nWhich are metals?: Air; Tin; Iron,Tin; Iron\n",
    ],
)
def test_several_right_options_count_in_any_order(key):
    rows = moodle_rows(
        ["Which are metals?: Tin; Air; Iron", "Tin; Iron", "Tin; Iron"],
        ["Which are metals?\n: Iron\n; Tin\n; Air", "Iron\n; Tin", "Iron\n; Tin"],
        ["Which are metals?: Air; Iron; Tin", "Air; Iron; Tin", "Iron; Tin"],
        ["Which are metals?: Iron; Air; Tin", "-", "Iron; Tin"],
    )
    read = small_class(rows, key)
    assert len(read.questions) == 1
    assert "; kind: choice" in notes(read)
    assert [grade.points for grade in Grader("light").grade(read.answers)] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Which is a gas?: CO; Co", "CO", "Co"),
        ("A. Tin rusts. B. Iron rusts. What is true?: The first; The second", "The second", "The first"),
    ],
)
def test_options_that_differ_in_case_or_follow_lettered_statements(text, right, wrong):
    read = small_class(moodle_rows([text, right, right], [text, wrong, right]), None)
    grades = Grader("light").grade(read.answers)
    assert [(grade.points, grade.review) for grade in grades] == [(1, False), (0, False)]


def test_the_reference_of_a_multiple_choice_question_must_be_an_option():
    rows = moodle_rows(["Which is a metal?: Tin; Air", "Tin", "-"])
    with pytest.raises(RtefwError, match=r"line 2: 'q1' is multiple choice, and 'B' is none of its options"):
        small_class(rows, "question,reference\nWhich is a metal?,B\n")


def test_a_question_with_a_list_in_it_may_be_no_multiple_choice():
    text = "Pick one and explain: heat; light"
    read = small_class(
        moodle_rows([text, "heat", "-"], [text, "Heat moves.", "-"]),
        f"question,reference\n{text},It flows.\n",
    )
    assert read.questions == [Question("q1", text, ("It flows.",))]


@pytest.mark.parametrize(
    "text",
    [
        "See the sketch.Anhänge: Skizze 1.png (1,2\xa0MB)",
        "Fichiers joints : devoir.docx (85 Ko)",
        "附件：答案.pdf (512 字节)",
        "As I drew here: [image.png] it is open",
        "Attachments: Scan (1).pdf (85.2 KB)",
        "[my drawing]",
        "https://example.org/users/9/files/5/preview",
        "https://drive.example.org/open?id=1a2b",
        "my answer (1).pdf",
        "2-Jan",
        "#NAME?",
    ],
)
def test_a_mark_for_what_cannot_be_read_is_for_that_student_alone(text):
    read = small_class([["name", "q1", "mine"], ["A", text, 2], ["B", text, ""]], marks=["mine"])
    marked, other = Grader("light").grade(read.answers)
    assert (marked.points, other.points, other.review) == (2, 0, True)
    assert other.remarks.unreadable


@pytest.mark.parametrize(
    "text",
    [
        "[1, 2, 3]",
        "[H+] rises",
        "It is open. [I think]",
        "[apple, banana]",
        "6.02E+23",
        "x = a[index]",
        "Mass: 2.5 (3 kg)",
        "It is saved as a .pdf",
        "3-4",
        "Use a pdf.",
    ],
)
def test_ordinary_answers_are_not_taken_for_files(text):
    assert not why_unreadable(text)


@pytest.mark.parametrize(
    "top",
    [
        "name,Q2,Q1\n,Why is it hot?,Why is it dark?",
        "name,Why is it hot?,Why is it dark?\n,(1 mark),2",
        "name,Part A,Part B\nname,Q2,Q1",
        "name,Q2,Q1\nname,1,2",
    ],
)
def test_a_header_may_have_two_rows(top):
    assert triples(small_class(f"{top}\nSam,hot,dark\n")) == [("Sam", "q2", "hot"), ("Sam", "q1", "dark")]


@pytest.mark.parametrize(
    "rows",
    [
        "name,q1,q2\nA,dark,hot\nQ2,NAME,Q1\nhot,B,dark\n",
        "student,qid,answer\nA,q1,dark\nA,q2,hot\nName,answer,qid\nB,dark,q1\nB,hot,q2\n",
        "Time,Name,q1,q2\n2026-03-09 09:00,A,dark,hot\nZeit,Dein Name,q2,q1\n19.03.2026 09:00,B,hot,dark\n",
        "name,q1,q2\nA,dark,hot\nClass 7B\nname,q1,q2\nB,dark,hot\n",
        "name,q1,q2\nA,dark,hot\nname,Why is it hot?,Why is it dark?\nB,hot,dark\n",
        "name,qid,answer\nA,q1,dark\nA,q2,hot\nname,answer,qid\nB,dark,q1\nB,hot,q2\n",
    ],
)
def test_stacked_classes_are_each_read_under_their_own_header(rows):
    assert sorted(triples(small_class(rows))) == [
        (student, *answer) for student in "AB" for answer in [("q1", "dark"), ("q2", "hot")]
    ]


def test_a_second_header_that_shares_no_heading_is_refused():
    with pytest.raises(RtefwError, match="line 3: this row looks like the header of another table"):
        small_class("name,q1\nA,x\nstudent,q2\nB,y\n")


def test_an_answer_that_repeats_a_heading_starts_no_table():
    rows = "name,Why is it dark?,q2\nA,x,y\nB,Why is it dark?,email\nC,x,y\n"
    assert len(small_class(rows).answers) == 6


def test_titles_and_columns_without_a_heading_are_named():
    read = small_class("Week 3 quiz\nname,,,q1\nA,late,,x\n")
    assert "skipped as titles: 'Week 3 quiz'" in notes(read)
    assert "Columns skipped: 'column 2, which has no heading'." in read.notes


def test_the_branches_of_a_form_need_a_word_from_the_teacher():
    answers = [("x", ""), ("x", ""), ("", "y")]
    rows = [
        ["Timestamp", "Email", "q1", "q2"],
        *([TIME, f"{n}@x.org", *own] for n, own in enumerate(answers)),
    ]
    assert "Add --blanks unseen" in small_class(rows).gradebook_obstacle
    for blanks, size in [("unseen", 3), ("zero", 6)]:
        read = small_class(rows, blanks=blanks)
        assert (read.size, read.gradebook_obstacle) == (size, "")
    assert not small_class([*rows, [TIME, "both@x.org", "x", "y"]]).gradebook_obstacle


def test_a_question_in_two_branches_is_in_the_key_to_fill_in_once():
    rows = [["Timestamp", "Email", "Why?", "Why?"], [TIME, "a@x.org", "x", ""], [TIME, "b@x.org", "", "y"]]
    with pytest.raises(RtefwError, match="one to fill in"):
        small_class(rows, None)
    assert [row["question"] for row in read_rows("quiz-key.csv")] == ["Why?"]


@pytest.mark.parametrize(
    ("text", "is_picture"),
    [
        ("See my drawing [diagram]", True),
        ("[my diagram] shows it", True),
        ("[NaOH] rises", False),
        ("a[index]", False),
    ],
)
def test_moodle_may_have_put_brackets_in_the_place_of_a_picture(text, is_picture):
    [answer] = small_class(moodle_rows(["Why is it dark?", text, "-"])).answers
    assert bool(why_unreadable(answer.text)) == is_picture


def test_a_matching_question_is_one_question_with_one_right_answer():
    rows = moodle_rows(
        ["Match: {Iron; Gold} -> {Fe; Au}", "Iron -> Au; Gold -> Fe", "Iron -> Fe; Gold -> Au"],
        ["Match: {Gold; Iron} -> {Au; Fe}", "Iron -> Fe; Gold -> Au", "Gold -> Au; Iron -> Fe"],
    )
    read = small_class(rows, None)
    assert len(read.questions) == 1
    assert [grade.points for grade in Grader("light").grade(read.answers)] == [0, 1]


@pytest.mark.parametrize(
    "rows",
    [
        "Name,Submitted,q1\nAnn,2026-03-09 09:00,42\n",
        "Name,Email,Class,Start,End,Duration,Q1\nAnn,a@x.org,,2026-03-09 09:00,2026-03-09 09:10,10,42\n",
    ],
)
def test_a_plain_table_with_times_is_no_systems_export(rows):
    assert triples(small_class(rows)) == [("Ann", "q1", "42")]


def test_a_first_row_without_a_name_may_be_a_student():
    assert triples(small_class("name,Q1\n,a gap\nAnn,x\n"))[0] == ("Anonymous 1", "q1", "a gap")


def test_a_question_may_be_headed_like_a_name():
    key = "question,reference\nIris,The coloured ring.\nPupil,The hole.\n"
    assert small_class("Name,Iris,Pupil\nAnn,x,y\n", key).size == 2
    with pytest.raises(RtefwError, match="'Pupil' seems to name the students"):
        small_class("Email,Iris,Pupil\na@x.org,x,y\n", key)


def test_a_missing_row_needs_a_word_from_the_teacher():
    rows = "email,question_id,answer\na@x.org,q1,x\nb@x.org,q1,y\na@x.org,q2,z\n"
    assert "fewer questions for 'b@x.org'" in small_class(rows).gradebook_obstacle
    assert triples(small_class(rows, blanks="zero"))[3:] == [("b@x.org", "q2", "")]
    assert not small_class(rows, blanks="unseen").gradebook_obstacle
    assert not small_class("email,question_id,answer\na@x.org,q1,x\nb@x.org,q2,y\n").gradebook_obstacle
