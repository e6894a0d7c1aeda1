"""The key, how questions are matched with it, and the marks that a file holds."""

from pathlib import Path

import pytest
from classes import EXPORTS, KEY, SMALL_KEY, notes, saved, small_class, table, triples
from support import read_rows, write_rows

from rtefw import Mark, Question, RtefwError
from rtefw.grading.classroom.class_file import read_class
from rtefw.grading.classroom.output import obstacle
from rtefw.grading.reasons import SAME_AS_MARKED


def matched(answers, key=SMALL_KEY):
    return {text: id_ for _, id_, text in triples(small_class(answers, key))}


def test_references_and_wrong_answers_in_rows_or_columns():
    key = """Question ID;Question;Reference 1;Reference 2;Wrong answer;Points;Topic
        q1;Why?;open;a gap;closed;1,5;circuits
        ;;broken;;magic;
        q1;;open
    """
    read = small_class("student,q1\nA,x\n", key)
    assert read.questions == [Question("q1", "Why?", ("open", "a gap", "broken"), 1.5, ("closed", "magic"))]
    assert "Columns of the key that were skipped: 'Topic'." in read.notes


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("question_id,answer\nq1,x\n", "this is not a key"),
        ("question_id,reference\nq1,\n", "no question has a reference"),
        ("question_id,reference\n,x\n", "line 2: the row names no question"),
        ("question_id,reference,points\nq1,x,2\nq1,y,1\n", "line 3: the question is worth 1 here but 2"),
        ("question_id,reference,points\nq1,x,0\n", "line 2: .*above 0"),
        ("question_id,question,reference\nq1,Why?,x\nq1,How?,y\n", "line 3: 'q1' has another wording"),
        ("question_id,reference,wrong_answer\nq1,x,x\n", "line 2: .*as a reference and as a wrong answer"),
    ],
)
def test_faults_in_a_key(key, message):
    with pytest.raises(RtefwError, match=message):
        small_class("student,q1\nA,x\n", key)


@pytest.mark.parametrize(
    "header",
    ["Q2,Q1", "Answer 2,Answer 1", "2. why is it HOT,<p>Why is it&nbsp;dark ?</p>", "q2,Why is it dark?"],
)
def test_headings_match_however_they_were_typed(header):
    assert matched(f"student,{header}\nA,hot,dark\n") == {"hot": "q2", "dark": "q1"}


def test_the_wording_goes_before_an_id_that_disagrees():
    rows = "student,question_id,question,answer\nA,q1,Why is it hot?,hot\nA,q2,Why is it dark?,dark\n"
    assert matched(rows) == {"hot": "q2", "dark": "q1"}


def test_a_sign_tells_questions_apart():
    key = "question,reference\nWhat is 5 + 3?,8\nWhat is 1.5 doubled?,3\n"
    assert matched("name,What is 5 - 3?,What is 5+3?,What is 15 doubled?\nA,2,8,30\n", key) == {"8": "q1"}


def test_questions_with_one_wording():
    key = "question_id,question,reference\na,Explain.,x\nb,Explain.,y\n"
    assert matched("name,id,8: Explain.,1,9: Explain.,1,n correct\nA,1,1st,0,2nd,0\n", key) == {
        "1st": "a",
        "2nd": "b",
    }
    assert matched("name,question_id,question,answer\nA,b,Explain.,2nd\nA,c,Explain.,3rd\n", key) == {
        "2nd": "b"
    }
    with pytest.raises(RtefwError, match="could be any of 'a', 'b'"):
        matched("name,Explain.\nA,x\n", key)
    with pytest.raises(RtefwError, match="'8', '9' both match the key's 'q1'"):
        matched("name,question_id,question,answer\nA,8,Why is it dark?,x\nA,9,Why is it dark?,y\n")


@pytest.mark.parametrize(
    "rows",
    [
        "name,Explain.,Explain.\nA,1st,2nd\n",
        "Timestamp,Name,Explain.,Explain.\n,A,1st,2nd\n",
        f"Timestamp,Name{',Explain.,Explain. [Score],Explain. [Feedback]' * 2}\n,A,1st,-- / 1,,2nd,-- / 1,\n",
    ],
)
def test_columns_with_one_heading_go_by_order(rows):
    with pytest.raises(RtefwError, match="one to fill in"):
        small_class(rows, None)
    assert [row["question_id"] for row in read_rows("quiz-key.csv")] == ["q1", "q2"]
    key = "question_id,question,reference\na,Explain.,x\nb,Explain.,y\n"
    assert matched(rows, key) == {"1st": "a", "2nd": "b"}


@pytest.mark.parametrize("text", ["", "What is shown?"])
def test_random_questions_never_share_their_right_answers(text):
    heading, cell = ("Question 1,", f"{text},") if text else ("", "")
    rows = f"Name,State,{heading}Response 1,Right answer 1\nA,Finished,{cell}x,cat\nB,Finished,{cell}y,dog\n"
    assert [it.question.references for it in small_class(rows, None).answers] == [("cat",), ("dog",)]


def test_random_questions_with_one_wording_go_by_their_right_answers():
    rows = "Name,State,Question 1,Response 1,Right answer 1\nA,Finished,What?,x,cat\nB,Finished,What?,y,dog\n"
    key = "question_id,question,reference\na,What?,dog\n"
    assert matched(rows, key + "b,What?,cat\n") == {"x": "b", "y": "a"}
    with pytest.raises(RtefwError, match=r"'a' is several questions.*'cat', 'dog'"):
        small_class(rows, key)
    with pytest.raises(RtefwError, match="could be any of"):
        matched(rows, key + "b,What?,a kitten\n")


def test_position_follows_the_numbers_of_a_sorted_key():
    header, *rows = table("key.csv")
    export = EXPORTS / "moodle_responses_old_default.csv"
    read = read_class(export, saved([header, *reversed(rows)]))
    assert triples(read) == triples(read_class(export, KEY))
    assert "q1 (2 points), matched by position" in notes(read)
    with pytest.raises(RtefwError, match="the file has 3 questions and the key has 2"):
        read_class(export, saved([header, *rows[2:]]))


def test_another_quizs_key_is_never_matched_by_position():
    with pytest.raises(RtefwError, match="no question matches"):
        matched("name,Why is it cold?,Why is it wet?\nA,x,y\n")


def test_a_question_missing_from_the_key_is_named_and_keeps_totals_from_being_written():
    rows = "email,Class,Why is it dark?,Why is it so hot?\na@example.org,7A,x,y\n"
    read = small_class(rows)
    assert read.size == 1
    assert "not in the key: 'Why is it so hot?'. If it is the key's 'q2'" in notes(read)
    assert "Columns skipped: 'Class'." in read.notes
    assert "would lack 'Why is it so hot?'" in obstacle(read, "moodle")
    on_purpose = small_class(rows, SMALL_KEY + "q3,Why is it so hot?,,\n")
    assert "the key gives no reference: 'q3'" in notes(on_purpose)
    assert not obstacle(on_purpose, "moodle")


@pytest.mark.parametrize("heading", ["Define osmosis", "Osmosis", "解释渗透", "Mood"])
@pytest.mark.parametrize("first", ["email", "Timestamp,email"])
def test_a_heading_of_any_length_is_a_question(first, heading):
    time = "2026-03-09 09:00," * ("," in first)
    read = small_class(f"{first},Why is it dark?,{heading}\n{time}a@example.org,x,y\n")
    assert f"would lack '{heading}'" in read.gradebook_obstacle


@pytest.mark.parametrize("heading", ["Class", "Date:", "Total /10", "Score (%)", "Gruppe", "备注"])
def test_a_known_detail_is_no_question_unless_the_key_has_it(heading):
    rows = [["email", "Why is it dark?", heading], ["a@example.org", "x", "y"]]
    read = small_class(rows)
    assert (read.size, read.gradebook_obstacle) == (1, "")
    assert f"Columns skipped: '{heading}'." in read.notes
    assert small_class(rows, SMALL_KEY + f"q3,{heading},y,1\n").size == 2


@pytest.mark.parametrize("reference", ["2-Jan", "01. Feb", "Mar-40", "#NAME?"])
def test_a_reference_that_a_spreadsheet_changed_is_refused(reference):
    with pytest.raises(RtefwError, match=r"key.csv, line 2: a spreadsheet took an answer"):
        small_class("name,q1\nA,x\n", f"id,reference\nq1,{reference}\n")
    assert small_class("name,q1\nA,x\n", f"id,reference\nq1,{reference}.\n").size == 1


def test_a_mark_may_be_a_percentage():
    assert marks("student,question_id,answer,mine\nA,q1,x,75%\nB,q2,y,50 %\n", marks=["mine"]) == [1.5, 0.5]


def test_without_a_key_the_exports_references_serve():
    rows = "First name,State,Question 1,Response 1,Right answer 1\nA,Finished,Why?,a gap,It is open.\n"
    assert small_class(rows, None).questions == [Question("q1", "Why?", ("It is open.",))]


@pytest.mark.parametrize(
    "name", ["canvas_student_analysis.csv", "moodle_responses_old_default.csv", "answers.csv"]
)
def test_otherwise_a_key_to_fill_in_is_written_once(name):
    draft = f"{Path(name).stem}-key.csv"
    with pytest.raises(RtefwError, match=f"one to fill in is now at {draft}"):
        read_class(EXPORTS / name)
    write_rows(draft, [row | {"reference_answer": "Because."} for row in read_rows(draft)])
    with pytest.raises(RtefwError, match=f"If that is {draft}"):
        read_class(EXPORTS / name)
    read = read_class(EXPORTS / name, draft)
    assert read.size == 24
    assert {question.points for question in read.questions} == {2 if "canvas" in name else 1}


def marks(answers, **options):
    return [answer.mark and answer.mark.points for answer in small_class(answers, **options).answers]


def test_only_a_named_column_gives_marks():
    rows = 'student,question_id,answer,points,mine\nA,q1,x,0,"1,5"\nB,q1,y,0,\nC,q1,z,1,0\n'
    assert marks(rows) == [None, None, None]
    assert marks(rows, marks=["Mine"]) == [1.5, None, 0]
    assert marks(rows, marks=["mine"], export_points=True) == [1.5, 0, 0]


@pytest.mark.parametrize(
    ("proposed", "points", "reason", "mark"),
    [
        (4, 4, "It seems to agree.", None),
        (1.5, "1,50", SAME_AS_MARKED, None),
        (4, "", "It seems to agree.", None),
        (4, 0, "It seems to agree.", Mark(0)),
        (0, 4, "My own note.", Mark(2)),
        (2, 3, SAME_AS_MARKED, Mark(1.5)),
        ("", 2, "My own note.", Mark(1)),
    ],
)
def test_points_typed_over_the_graders_are_marks(proposed, points, reason, mark):
    header = ["student", "question_id", "answer", "points", "reason", "max_points", "proposed_points"]
    [answer] = small_class([header, ["Student 01", "q1", "x", points, reason, 4, proposed]]).answers
    assert answer.mark == mark


@pytest.mark.parametrize(
    ("column", "note"), [("proposed_points", "These are grades"), ("reason", "NOT USED")]
)
def test_the_teacher_hears_whether_typed_over_points_count(column, note):
    assert note in notes(small_class(f"name,question_id,answer,points,{column}\nSam,q1,x,1,1\n"))


@pytest.mark.parametrize("last_row", [",,Total,6", "Total:,,,6", ",,,6", ",Grand total,,6"])
def test_a_keys_row_of_sums_is_no_part_of_a_question(last_row):
    key = f"question_id,question,reference_answer,points\nq1,Why?,It is open.,\n{last_row}\n"
    assert small_class("name,Answer 1\nSam,x\n", key).questions == [Question("q1", "Why?", ("It is open.",))]


def test_further_references_are_neither_sums_nor_empty():
    key = "question_id,reference_answer,reference 2,points\nq1,negative,-,1\n,-,,1\n,mean,,1\nq2,open,-,1\n"
    references = [it.references for it in small_class("name,q1,q2\nSam,x,y\n", key).questions]
    assert references == [("negative", "-", "mean"), ("open",)]


@pytest.mark.parametrize("dash", ["-", "—", "N/A"])
def test_a_dash_in_the_key_is_an_empty_cell(dash):
    key = f"question_id,reference_answer,wrong_answer\nq1,{dash},\nq2,Total,{dash}\n"
    assert small_class("name,q1,q2\nSam,x,y\n", key).questions == [Question("q2", "", ("Total",))]


@pytest.mark.parametrize(
    "asked", ["What is the capital of France?", "Explain why this happens to ice.", "水为什么结冰？"]
)
def test_an_id_does_not_match_another_quizs_question(asked):
    with pytest.raises(RtefwError, match=r"key.csv, line 2: 'q1' is 'Why is it dark\?' here, but"):
        small_class(f"name,question_id,question,answer\nSam,q1,{asked},x\n")


@pytest.mark.parametrize(
    "asked", ["Explain the darkness in the room.", "Circuits", "Question 1 (short answer)"]
)
def test_an_id_matches_a_question_in_other_words(asked):
    assert triples(small_class(f"name,question_id,question,answer\nSam,q1,{asked},x\n")) == [
        ("Sam", "q1", "x")
    ]


def test_in_a_wide_table_a_column_of_marks_names_its_question():
    rows = "student,q1,q2,q2 my own mark,My own mark q1,total\nA,x,y,1,2,3\n"
    assert marks(rows, marks=["my own mark"]) == [2, 1]
    assert marks(rows, marks=["My own mark q1"]) == [2, None]
    assert not small_class(rows, marks=["my own mark"]).quiz.missing
    with pytest.raises(RtefwError, match="which question does 'total' mark"):
        marks(rows, marks=["total"])
    with pytest.raises(RtefwError, match=r"no column 'totl'.*Did you mean 'total'"):
        marks(rows, marks=["totl"])


def test_an_exports_points_count_on_request_and_on_the_keys_scale():
    rows = table("google_forms_quiz_download.csv")
    with pytest.raises(RtefwError, match="no points for single answers"):
        read_class(saved(rows), KEY, export_points=True)
    rows[1][7] = "1.00 / 2"
    read = read_class(saved(rows), KEY, export_points=True)
    assert [answer.mark for answer in read.answers] == [Mark(1), *[None] * 23]
    rows[1][7] = "1.00 / 5"
    with pytest.raises(RtefwError, match="out of 5, but the key's are out of 2"):
        read_class(saved(rows), KEY, export_points=True)
