"""Grading without marks, and keeping the marks that there are."""

import random
import subprocess
import sys
from dataclasses import replace

import pytest
from support import AWKWARD_TEXTS, answer_rows, small_recipe

import rtefw
from rtefw import Answer, Grader, Mark, Question, RtefwError
from rtefw.engine.target import LABELS
from rtefw.grading.reasons import hedged_verdicts
from rtefw.plugin import Point, Remarks
from rtefw.plugin.pair import MOST_CHARACTERS

pytestmark = pytest.mark.usefixtures("only_text")

ICE = Question("ice", "What happens to the ice?", ("The ice melts.",), points=4)
SURE = (0.9, 0.04, 0.02, 0.02, 0.02)


def class_of(texts, question=ICE, marks=()):
    return [Answer(f"Student {n:02}", question, text, dict(marks).get(n)) for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("labels", "says", "label", "points", "score", "confidence"),
    [
        (LABELS[5], SURE, "correct", 4, 0.92, 0.9),
        (LABELS[5], (0.2, 0.6, 0.1, 0.1, 0), "partially_correct_incomplete", 2, 0.5, 0.6),
        # `correct` is the likeliest label, but no likelier than not.
        (LABELS[5], (0.45, 0.35, 0.2, 0, 0), "partially_correct_incomplete", 2, 0.625, 0.35),
        (LABELS[5], (0.35, 0, 0.3, 0.2, 0.15), "contradictory", 0, 0.35, 0.65),
        (LABELS[3], (0.1, 0.6, 0.3), "contradictory", 0, 0.1, 0.9),
        (LABELS[3], (0.1, 0.3, 0.6), "irrelevant", 0, 0.1, 0.9),
        (LABELS[2], (0.7, 0.3), "correct", 4, 0.7, 0.7),
        (LABELS[2], (0.3, 0.7), "irrelevant", 0, 0.3, 0.7),
    ],
)
def test_probabilities_become_points(scripted, labels, says, label, points, score, confidence):
    [grade] = scripted(otherwise=says, labels=labels).grade(class_of(["water"]))
    assert (grade.label, grade.points) == (label, points)
    assert (grade.score, grade.confidence) == pytest.approx((score, confidence))
    assert grade.review == (confidence < 0.8)


def test_a_score_is_read_on_the_scale_of_its_training(scripted):
    says = {"a": [11.0], "b": [6.0], "c": [2.5]}
    grades = scripted(says, [0.0], labels=(), scale=(2, 10)).grade(class_of(says))
    assert [grade.points for grade in grades] == [4, 2, 0]
    assert grades[1].score == pytest.approx(0.5)


@pytest.mark.parametrize("task", [{"ways": [2]}, {"task": "score", "ways": None, "learner": "ridge"}])
def test_a_saved_model_grades(task):
    rows = [row | {"label": row["score"]} if "task" in task else row for row in answer_rows()]
    recipe = {key: value for key, value in small_recipe(rows, **task).items() if value is not None}
    rtefw.run(recipe, out="run")
    reference = answer_rows()[0]["reference"]
    good, bad = Grader("run").grade_texts([f"{reference} too", "something else entirely"], reference)
    assert good.points == 1 > bad.points


def test_models_that_give_no_credit_are_refused(scripted):
    with pytest.raises(RtefwError, match="predicts similarities"):
        Grader("cilin")
    with pytest.raises(RtefwError, match="the labels spam, ham"):
        scripted(labels=("spam", "ham"))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Answer("A", ICE, "It melts.", 0),
        lambda: Answer("A", ICE, None),
        lambda: Mark(None),
        lambda: replace(ICE, points="2"),
        lambda: replace(ICE, text=None),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(make):
    with pytest.raises(RtefwError, match=r"[Gg]ive"):
        make()


def test_the_key_settles_answers_without_the_model(scripted):
    grader = scripted(otherwise=SURE)
    question = replace(ICE, wrong_answers=("It freezes.",))
    texts = ["", " <p>&nbsp;</p>", "the ice MELTS", "<p>The ice melts.</p>", "it freezes"]
    grades = grader.grade(class_of(texts, question))
    assert [(it.label, it.points) for it in grades] == (
        [("non_domain", 0)] * 2 + [("correct", 4)] * 2 + [("irrelevant", 0)]
    )
    assert all(grade.confidence == 1 and not grade.review for grade in grades)
    assert not grader.batches


@pytest.mark.parametrize(
    ("reference", "other"), [("Aa", "aa"), ("CO", "Co"), ("AaBb", "AABB"), ("1.5", "15")]
)
def test_symbols_are_not_taken_for_the_reference(scripted, reference, other):
    assert scripted().grade_text(other, reference).points == 0


def test_a_known_wrong_answer_teaches_only_its_neighbours(scripted):
    texts = ["the particles slow down", "particles do not slow down", "so particles speed up", "heat spreads"]
    grades = scripted(otherwise=SURE).grade_texts(
        texts, "The particles speed up.", wrong_answers="Particles slow down."
    )
    assert [grade.points for grade in grades] == [0, 1, 1, 1]
    assert '"Particles slow down"' in grades[0].reason
    assert grades[2].confidence == grades[3].confidence == 0.9


def test_remarks_flag_and_explain(scripted):
    points = (
        Point("The ice melts.", "met"),
        Point("It cools", "missed"),
        Point("It shrinks", "contradicted"),
    )
    doubt = Remarks(points=points, doubts=("It is a list of keywords.",))
    remarks = {"earns": doubt, "fails": doubt, "hielo": Remarks(unreadable="It is in Spanish.")}
    says = {"earns": SURE, "fails": SURE[::-1], "hielo": SURE[::-1]}
    earns, fails, foreign = scripted(says, remarks=remarks, min_confidence=0).grade(class_of(says))
    assert (earns.review, earns.points, earns.confidence) == (True, 4, 0.5)
    assert 'Not found in the answer\'s own words, though it may mean the same: "It cools".' in earns.reason
    assert "Missed" not in earns.reason
    assert fails.reason.endswith(
        'Met: "The ice melts". Missed: "It cools"; "It shrinks". It is a list of keywords.'
    )
    assert not fails.review
    assert (foreign.review, foreign.confidence, foreign.reason) == (True, 0, "It is in Spanish.")


def test_a_forfeit_takes_the_points_until_the_teacher_gives_them_back(scripted):
    trick = Remarks(doubts=("It is a list of keywords.",), forfeits=True)
    texts = ["heat melt ice", "the heat melt ice", "fails"]
    grader = scripted({"fails": SURE[::-1]}, SURE, remarks=dict.fromkeys(texts, trick))
    forfeited, _, failed = grader.grade_texts(texts, "Heat melts the ice.")
    assert (forfeited.points, forfeited.review, failed.points, failed.review) == (0, True, 0, False)
    assert forfeited.score < 0.1
    assert "would have earned points" in forfeited.reason
    assert grader.grade_texts(texts, "Heat melts the ice.", marks={texts[1]: 1})[0].points == 1


def test_a_picture_is_no_blank():
    grade = Grader("light").grade_text('<p><img src="a.png"></p>', "It melts.")
    assert (grade.review, grade.confidence) == (True, 0)


def test_an_unreadable_answer_gets_no_proposal_and_its_mark_teaches_nothing(scripted):
    foreign = ["el hielo se derrite", "el hielo se derrite ya"]
    grader = scripted(otherwise=SURE, remarks=dict.fromkeys(foreign, Remarks(unreadable="It is in Spanish.")))
    texts = [*foreign, "#NAME?", "#NAME?", 'it melts <img src="a.png">', "el hielo", "it melts"]
    before = grader.grade(class_of(texts))
    assert [(it.needs_mark, it.points) for it in before] == [(True, 0)] * 5 + [(False, 4)] * 2
    assert sorted(grader.batches[0]) == sorted([*foreign, *texts[5:]])
    after = grader.grade(class_of(texts, marks={0: Mark(0), 2: Mark(4), 4: Mark(0)}))
    assert [after[row] == before[row] for row in range(7)] == [False, True, False, True, False, True, True]
    assert not any(after[row].needs_mark for row in (0, 2, 4))
    assert grader.grade_text("#N/A", "#N/A").points == 1


def test_an_overlong_answer_is_flagged_and_stops_nothing(scripted):
    long, short = scripted().grade_texts(["x" * (MOST_CHARACTERS + 1), "The ice melts"], "The ice melts.")
    assert (long.review, long.confidence, short.points) == (True, 0, 1)


def test_each_distinct_text_is_judged_once_in_bounded_batches(scripted):
    grader = scripted()
    grades = grader.grade(class_of([f"{' ' * (n % 2)}water  {n // 2}" for n in range(9000)]))
    assert grades[::2] == grades[1::2]
    assert list(map(len, grader.batches)) == [2000, 2000, 500]


def test_marks_are_kept_exactly_even_where_they_disagree(scripted):
    marks = {0: Mark(1.25), 1: Mark(4), 3: Mark(5), 5: Mark(0, "contradictory"), 6: Mark(4)}
    texts = ["water", "water", "water", "steam", "steam", "The ice melts.", "", ""]
    grades = scripted().grade(class_of(texts, marks=marks))
    assert [grade.points for grade in grades] == [1.25, 4, 4, 5, 5, 0, 4, 0]
    assert [n for n, grade in enumerate(grades) if grade.by_teacher] == list(marks)
    assert [n for n, grade in enumerate(grades) if grade.review] == [2]
    assert (grades[0].label, grades[0].score) == ("partially_correct_incomplete", 1.25 / 4)
    assert (grades[3].score, grades[5].label) == (1, "contradictory")


def test_a_grade_depends_on_neither_the_order_nor_the_unmarked_answers():
    rows, grader = answer_rows(questions=1, answers=24), Grader("light")
    question = Question("q", rows[0]["question"], (rows[0]["reference"],), wrong_answers=("not bulb1",))
    marks = {n: Mark(float(rows[n]["label"] == "correct")) for n in range(6)}
    answers = class_of([row["answer"] for row in rows] + AWKWARD_TEXTS, question, marks)
    grades = dict(zip(answers, grader.grade(answers), strict=True))
    assert all(0 <= it.score <= 1 and 0 <= it.confidence <= 1 and it.reason for it in grades.values())
    shuffled = random.Random(0).sample(answers, len(answers))
    assert grader.grade(shuffled) == [grades[answer] for answer in shuffled]
    part = [grade.score for grade in grader.grade(answers[:10])]
    assert part == pytest.approx([grades[answer].score for answer in answers[:10]], abs=1e-9)


def test_classes_share_a_batch_and_nothing_else(scripted):
    grader = scripted()
    marked, plain = class_of(["water", "water too"], marks={0: Mark(4)}), class_of(["water", "water too"])
    together = grader.grade_classes([marked, [], plain])
    assert len(grader.batches) == 1
    assert together == [grader.grade(marked), [], grader.grade(plain)]
    assert together[0] != together[2]


def test_grading_without_marks_does_not_import_the_arithmetic_of_teaching():
    script = "import rtefw, sys; rtefw.Grader('light').grade_text('a', 'b'); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "scipy.special" not in modules.split()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: it.grade_text("a", []), "lacks a reference"),
        (lambda it: it.grade_text("a", "<p></p>"), "has a blank one"),
        (lambda it: it.grade_text(None, "b"), "Item 0 of `answers` is None"),
        (lambda it: it.grade_texts("a", "b", points=0), "worth 0 points"),
        (lambda it: it.grade_texts("a", "b", wrong_answers="b"), "as a reference and as a wrong answer"),
        (lambda it: it.grade_texts("a", "b", marks={"a": float("nan")}), "not a number"),
        (lambda it: it.grade(class_of("a") + class_of("a", replace(ICE, points=1))), "the id 'ice'"),
        (lambda it: it.sheets(class_of("a"))["ice"].grades({"b": Mark(1)}), "no such answer"),
        (lambda _: Question("q", "", "melts"), "tuples of strings"),
        (lambda _: Mark(1, "corect"), "Did you mean 'correct'"),
        (lambda it: Grader(it.model, min_confidence=80), "from 0 to 1"),
    ],
)
def test_mistakes_are_explained(scripted, call, message):
    with pytest.raises(RtefwError, match=message):
        call(scripted())


def test_an_answer_without_full_credit_is_not_said_to_meet_every_point(scripted):
    says = {"earns": SURE, "fails": SURE[::-1]}
    remarks = dict.fromkeys(says, Remarks(points=(Point("The ice melts.", "met"),)))
    earns, fails = scripted(says, remarks=remarks).grade(class_of(says))
    assert earns.reason.endswith('Met: "The ice melts".')
    assert fails.reason.endswith('Has the words, but perhaps not the sense, of: "The ice melts".')


@pytest.mark.parametrize(
    ("label", "told"),
    [("contradictory", "contradicted"), ("correct", "perhaps-contradicted"), ("non_domain", "missed")],
)
def test_a_contradiction_that_the_label_overrules_is_not_stated_as_a_fact(label, told):
    assert hedged_verdicts(label, [Point("The ice melts", "contradicted")]) == [("The ice melts", told)]
