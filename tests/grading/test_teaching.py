"""Learning from marks, grouping answers and choosing which to check."""

import random

import numpy as np
import pytest
from scipy.special import ndtr
from simulated_teacher import outcomes, proposed_order, read_classes

from rtefw import Answer, Grader, Mark, Question
from rtefw.engine.target import LABELS
from rtefw.grading import probit
from rtefw.plugin import Remarks

pytestmark = pytest.mark.usefixtures("only_text")

QUESTION = Question("q", "Which gas is it, and what does it do?", ("Ethene dissolves in the water.",))
WORDS = ["cold", "jar", "quickly", "green", "light", "under", "bubble", "smell", "glass", "rises", "warm"]


def sheet_of(grader, texts):
    return grader.sheets(Answer("", QUESTION, text) for text in texts)["q"]


def points_of(sheet, marks):
    return {text: grade.points for text, grade in zip(sheet.texts, sheet.grades(marks), strict=True)}


def keyword_class(size):
    """Random words, of which `vanishes` earns the point and `fades` half of it."""
    generator, worth = random.Random(0), {"vanishes": 1, "fades": 0.5, "stays": 0}
    keywords = generator.choices(list(worth), k=size)
    return {" ".join([*generator.sample(WORDS, 4), keyword]): worth[keyword] for keyword in keywords}


def test_expectation_propagation_agrees_with_sampling():
    generator = np.random.default_rng(0)
    root = generator.normal(size=(6, 6))
    kernel, mean, signs = root @ root.T, generator.normal(size=6), np.array([1.0, -1, 1, 1])
    draws = generator.multivariate_normal(mean, kernel, 400_000)
    expected = np.average(ndtr(draws[:, 4:]), axis=0, weights=ndtr(signs * draws[:, :4]).prod(axis=1))
    ridge, cross = probit.fit(mean[:4], kernel[:4, :4], signs), kernel[4:, :4]
    variance = np.diag(kernel)[4:] - np.square(ridge.explained(cross)).sum(axis=1)
    assert probit.probability(mean[4:] + ridge.mean(cross), variance) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("model", [{}, {"labels": LABELS[2], "otherwise": (0.3, 0.7)}])
def test_a_few_marks_teach_a_rule_that_the_model_lacks(scripted, model):
    truth = keyword_class(80)
    sheet, marks = sheet_of(scripted(**model), truth), {}
    for _ in range(16):
        text = sheet.groups(marks)[0][0]
        assert text not in marks
        marks[text] = Mark(truth[text])
    assert set(points_of(sheet, {}).values()) == {0}
    assert points_of(sheet, marks) == truth


def test_a_mark_reaches_the_same_wording_and_not_its_negation(scripted):
    texts = ["The gas vanishes.", "gas vanishes", "The gas never vanishes."]
    grader = scripted(otherwise=(0.05, 0.05, 0.1, 0.7, 0.1))
    _, alike, negated = grader.grade_texts(texts, QUESTION.references, marks={texts[0]: 1})
    assert (alike.points, alike.review, negated.points) == (1, False, 0)
    assert "raised" in alike.reason


def test_marks_may_be_on_answers_that_are_not_to_be_graded(scripted):
    [grade] = scripted().grade_texts("gas vanishes", QUESTION.references, marks={"The gas vanishes.": 1})
    assert (grade.points, grade.by_teacher) == (1, False)


@pytest.mark.parametrize(
    ("first", "second", "together"),
    [
        ("It dissolves in water.", "because it disolves in the water", True),
        ("It can't dissolve", "it cannot dissolve!", True),
        ("It becomes liquid", "It becomes a liquid", True),
        ("vitamin A", "vitamin", False),
        ("It dissolves", "It does not dissolve", False),
        ("It dissolves", "It hardly dissolves", False),
        ("It is ethene", "It is ethane", False),
        ("A is heavier than B", "B is heavier than A", False),
        ("from A to B", "to A from B", False),
        ("1.5 V", "15 V", False),
        ("Aa", "AA", False),
        ("(x + y) * z", "x + y * z", False),
        ("🙂", "🙁", False),
        ("It is.", "They are.", False),
        ("电路是断开的", "电路不是断开的", False),
    ],
)
def test_groups_are_tight(scripted, first, second, together):
    assert len(sheet_of(scripted(), [first, second]).groups({})) == (1 if together else 2)


def test_the_order_is_common_doubts_first_and_marked_answers_last(scripted):
    sure = (0.99, 0.01, 0, 0, 0)
    says, remarks = {"sure": sure, "trick": sure}, {"trick": Remarks(doubts=("It is a trick.",))}
    sheet = sheet_of(scripted(says, remarks=remarks), ["", "marked", "sure", "trick", *["popular"] * 9])
    assert sheet.groups({"marked": Mark(0)}) == [["popular"], ["trick"], ["sure"], [""], ["marked"]]


def test_a_sheet_with_nothing_for_the_model_can_be_marked(scripted):
    sheet, marks = sheet_of(scripted(), ["", *QUESTION.references]), {QUESTION.references[0]: Mark(0.5)}
    assert list(points_of(sheet, marks).values()) == [0, 0.5]
    assert sheet.groups(marks) == [[""], list(QUESTION.references)]


def test_teaching_a_large_class_is_bounded(scripted, monkeypatch):
    sizes, fit = [], probit.fit
    monkeypatch.setattr(probit, "fit", lambda *given: sizes.append(len(given[0])) or fit(*given))
    truth = keyword_class(2500)
    sheet = sheet_of(scripted(), truth)
    marks = {text: Mark(truth[text]) for text in list(truth)[:1000]}
    assert points_of(sheet, marks) == truth
    assert sorted(text for group in sheet.groups(marks) for text in group) == sheet.texts
    assert max(sizes) <= 600


def test_the_simulated_teacher_improves_the_answers_left_unmarked(real):
    real("semeval-2013")
    classes, grader = dict(list(read_classes("train").items())[::10]), Grader("light")
    sheets = grader.sheets(answer for answers in classes.values() for answer in answers)
    gained = 0
    for id_, answers in classes.items():
        order = proposed_order(sheets[id_], answers, len(answers) * 30 // 100)
        before, after = (outcomes(sheets[id_], answers, order, percent) for percent in (0, 30))
        gained += (after[1] - before[1])[after[2] == 0].sum()
    assert gained > 10
