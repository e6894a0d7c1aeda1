"""The shipped `light` grader against the benchmark's answers, on subjects that it never trained on."""

import random
from dataclasses import replace
from importlib.resources import files

import pytest
from fooling import fooling_answers, is_doubted, read_answers, slips_through, written_answers
from fooling_answers import KINDS
from fooling_material import misspelt

from rtefw import Grader, RubricItem

QUIZ = files("rtefw.recipes") / "data" / "quiz-answers.csv"


@pytest.fixture(scope="module")
def grader():
    return Grader("light")


@pytest.fixture(scope="module")
def real_answers():
    quiz = {"reader": "table", "source": str(QUIZ)}
    recipe = {"ways": 5, "data": {"quiz": quiz}, "features": ["checks"], "learner": "logistic"}
    return read_answers(recipe, ["test"])


@pytest.mark.parametrize("kind", KINDS)
def test_at_most_3_percent_of_each_kind_slip_through(grader, real_answers, kind):
    answers = [answer for seed in range(3) for answer in fooling_answers(kind, real_answers, seed)]
    slipped = [
        it.text for it, grade in zip(answers, grader.grade(answers), strict=True) if slips_through(grade)
    ]
    assert len(answers) >= 40
    assert len(slipped) <= 0.03 * len(answers), slipped


def test_the_written_tricks_are_flagged_and_the_honest_answers_keep_their_points(grader):
    written = written_answers("development")
    honest = grader.grade(written.pop("honest"))
    tricks = grader.grade(answer for answers in written.values() for answer in answers)
    assert len(tricks) == 120
    assert sum(map(slips_through, tricks)) <= 2
    assert not any(grade.remarks.forfeits for grade in honest)


def as_text(question):
    return replace(question, items=(RubricItem(question.references, kind="text"),))


def test_few_honest_answers_are_doubted_however_they_are_spelt(grader, real_answers):
    honest, chance = [answer for answer, gold in real_answers if gold == "correct"], random.Random(0)
    # The scorers of other kinds have doubts of their own, which tests/scorers counts.
    honest = [replace(it, question=as_text(it.question)) for it in honest]
    answers = honest + [replace(it, text=misspelt(it.text, chance)) for it in honest]
    assert sum(map(is_doubted, grader.grade(answers))) <= 0.1 * len(answers)


def test_the_same_seed_gives_the_same_answers(real_answers):
    first, again, other = (fooling_answers("keywords", real_answers, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_an_answer_in_another_language_is_flagged_without_confidence(grader):
    grade = grader.grade_text("Porque el circuito está abierto", "The circuit is open.")
    assert grade.review
    assert grade.confidence == 0
    assert "Spanish" in grade.reason


def test_the_reason_names_the_points(grader):
    reference = "The pitch gets higher because a tighter string vibrates faster."
    reason = grader.grade_text("The pitch is higher because the string vibrates slower.", reference).reason
    assert 'Met: "The pitch gets higher"' in reason
    assert 'Contradicted: "a tighter string vibrates faster"' in reason
