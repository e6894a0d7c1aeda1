"""Rubrics: kinds, the sum of the items, and what marks teach about them."""

import copy
import itertools
import math
import random
from dataclasses import replace

import pytest

from rtefw import Answer, Mark, Question, RtefwError, RubricItem
from rtefw.grading.records import answer_text
from rtefw.grading.rubric import rubric_of
from rtefw.plugin import Credit, Point, Scorer, registry


class Keyword(Scorer):
    """Met by its word. `word?` is unsure of it, and `word!` doubts it."""

    name = "keyword"

    def recognizes(self, item, question):
        return float(item.references[0].startswith("key:"))

    def check(self, item, question):
        if " " in item.references[0]:
            raise RtefwError("give one word.")

    def split(self, item, question):
        words = item.references[0].split(" & ")
        return [RubricItem((word,), kind=self.name) for word in words] if len(words) > 1 else ()

    def score(self, item, question, answers, scorers):
        word = item.references[0].removeprefix("key:")
        found = {
            word: Credit.of(1, "Found.", evidence=[word]),
            f"{word}?": Credit.of(1, confidence=0.6),
            f"{word}!": Credit({1: 1}, doubt="It shouts."),
            f"{word}/3": Credit({1 / 3: 1}, parts=(Point("a third", "met"),)),
        }
        return [next(filter(None, map(found.get, answer.split())), Credit.of(0)) for answer in answers]


@pytest.fixture(autouse=True)
def plugins(monkeypatch):
    """A registry with no scorer but this module's."""
    plugins = registry.Registry([])
    plugins.register(registry.Entry(Keyword))
    monkeypatch.setattr(registry, "installed", lambda: plugins)
    return plugins


def keywords(points, **worths):
    items = [
        RubricItem((word,), word, worth, "keyword", feedback=f"Mind {word}.")
        for word, worth in worths.items()
    ]
    return Question("q", "Which?", points=points, items=tuple(items))


def grades_of(grader, question, *texts):
    return grader.grade(Answer("", question, text) for text in texts)


def test_items_add_up_between_zero_and_the_cap(scripted):
    grader, question = scripted(), keywords(3, red=2, green=1, blue=1, black=-2)
    texts = {"red": 2, "green blue": 2, "red green blue": 3, "green black": 0, "red blue black": 1, "": 0}
    grades = grades_of(grader, question, *texts)
    assert [grade.points for grade in grades] == list(texts.values())
    assert not grader.batches
    assert not any(grade.review for grade in grades)
    assert [(item.points, item.evidence) for item in grades[4].items] == [
        (2, ("red",)), (0, ()), (1, ("blue",)), (-2, ("black",))
    ]  # fmt: skip
    assert grades[4].reason == 'Met: "red"; "blue". Missed: "green". Penalty: "black".'
    assert (grades[4].feedback, grades[2].feedback) == ("Mind green. Mind black.", "")
    assert [grade.label for grade in grades[1:4]] == [
        "partially_correct_incomplete",
        "correct",
        "contradictory",
    ]


def test_a_cap_makes_some_doubts_moot(scripted):
    texts = ["red green blue?", "red green blue!", "red blue?", "red blue!"]
    grades = grades_of(scripted(), keywords(2, red=1, green=1, blue=1), *texts)
    assert [(grade.points, grade.review) for grade in grades] == [(2, False)] * 2 + [(2, True)] * 2
    assert [grade.remarks.doubts for grade in grades] == [(), (), (), ("It shouts.",)]


@pytest.mark.parametrize("seed", range(10))
def test_confidence_and_score_agree_with_enumeration(scripted, seed):
    generator = random.Random(seed)
    worths = {"first": 2} | {f"word{number}": generator.choice([-1, 0.5, 1, 2]) for number in range(4)}
    cap = generator.randint(1, 4)
    [grade] = grades_of(scripted(), keywords(cap, **worths), " ".join(f"{word}?" for word in worths))
    chances = [
        (
            min(max(sum(itertools.compress(worths.values(), met)), 0), cap),
            math.prod(0.4 + 0.2 * each for each in met),
        )
        for met in itertools.product([0, 1], repeat=len(worths))
    ]
    assert grade.points == chances[-1][0]
    assert grade.confidence == pytest.approx(
        sum(chance for total, chance in chances if total == grade.points)
    )
    assert grade.score == pytest.approx(sum(total * chance for total, chance in chances) / cap)


@pytest.mark.parametrize(
    ("points", "step", "earned"), [(3, None, 1), (1, None, 0.25), (1, 0.5, 0.5), (1, 1, 0)]
)
def test_a_part_comes_in_steps(scripted, points, step, earned):
    [grade] = grades_of(scripted(), Question("q", "", ("key:red",), points, step=step), "red/3")
    assert (grade.points, grade.remarks.points) == (earned, (Point("a third", "met"),))


@pytest.mark.parametrize(("points", "earned"), [(1, [0.5, 0.5]), (2, [1, 1]), (6, [4, 2]), (10, [7, 3])])
def test_the_models_part_suits_the_worth_of_the_question(scripted, points, earned):
    says = {"most": (0.4, 0.55, 0, 0.05, 0), "little": (0.02, 0.52, 0, 0.46, 0)}
    grades = scripted(says).grade_texts(says, "The ice melts.", points=points)
    assert [(grade.points, grade.items) for grade in grades] == [(share, ()) for share in earned]


def test_kinds_are_recognised_and_references_split():
    assert rubric_of(Question("q", "", ("key:red",))).kinds == ("keyword",)
    assert rubric_of(Question("q", "", ("It is red.",))).is_plain
    rubric = rubric_of(Question("q", "", ("red & blue & red",), 2))
    assert (rubric.is_split, [item.name for item in rubric.items]) == (True, ["red", "blue", "red (2)"])


def test_copies_and_known_wrong_answers(scripted):
    question = replace(
        keywords(2, Aa=1, Co=1), references=("both of them", "Aa"), wrong_answers=("Aa or Co",)
    )
    grades = grades_of(scripted(), question, "both of them", "Aa", "aa co", "Aa or Co.", "#NAME?")
    assert [grade.points for grade in grades] == [2, 1, 0, 0, 0]
    assert [[item.share for item in grade.items] for grade in grades] == [[1, 1], [1, 0], [0, 0], [0, 0], []]
    assert grades[-1].needs_mark
    assert grades_of(scripted(), Question("q", "", ("key:Polish",)), "key:polish")[0].points == 0


@pytest.mark.parametrize(
    ("question", "reference", "typed", "compared"),
    [
        ("", "<h1>Hello</h1>", " <h2>Hello</h2>", "<h2>Hello</h2>"),
        ("", "<h1>Hello</h1>", "<p>&lt;h1&gt;Hello&lt;/h1&gt;</p>", "<h1>Hello</h1>"),
        ("", "&lt;p&gt;Hi&lt;/p&gt;", "<p>Hi</p>", "<p>Hi</p>"),
        ("", '<img src="a.png">', '<img src="b.png">', '<img src="b.png">'),
        ("Write a paragraph in HTML.", "<p>Hi</p>", "<b>Hi</b>", "<b>Hi</b>"),
        ("", "<p>It melts.</p>", "<p>gap&nbsp;</p>", "gap"),
        ("", "H<sub>2</sub>O", "<p>H2O</p>", "H2O"),
    ],
)
def test_tags_count_where_the_reference_is_markup(question, reference, typed, compared):
    asked = Question("q", question, (reference,))
    assert answer_text(asked, Answer("", asked, typed).text) == compared


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"score": lambda *_: []}, "'faulty' failed in `score`.*0 judgements for 1"),
        ({"score": lambda *_: [1.0]}, "a float for a Credit"),
        ({"score": lambda *_: [Credit({2: 1})]}, "not shares"),
        ({"check": lambda *_: 1 / 0}, "failed in `check` with ZeroDivisionError"),
        ({"requires": ("no-such-library",)}, "pip install"),
        ({"name": "faultz"}, "no kind 'faulty'. Did you mean 'faultz'"),
    ],
)
def test_a_faulty_scorer_is_named(scripted, plugins, members, message):
    plugins.register(registry.Entry(type("Faulty", (Keyword,), {"name": "faulty"} | members)))
    with pytest.raises(RtefwError, match=f"Question 'q': .*{message}"):
        grades_of(scripted(), Question("q", "", items=(RubricItem(("red",), kind="faulty"),)), "blue")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: keywords(1, red=-1), "only penalties"),
        (lambda: keywords(1, red=0), "other than 0"),
        (lambda: replace(keywords(1, red=1), step=2), "step of 2"),
        (lambda: Question("q", "", items=(RubricItem("red"),)), "as a tuple"),
        (lambda: Question("q", "", items=(RubricItem(("a",), "x"),) * 2), "two items named 'x'"),
        (lambda: rubric_of(keywords(2, **{"red": 1, "a b": 1})), "item 'a b': give one word"),
        (lambda: Answer("A", keywords(1, red=1), "", item_marks={"red": 2}), "from 0 to 1"),
    ],
)
def test_mistakes_in_a_rubric_are_explained(make, message):
    with pytest.raises(RtefwError, match=message):
        make()


def test_four_of_six_teaches_four(scripted):
    marks = {"The gas vanishes.": 4, "Bubbles rise up.": 1}
    grades = scripted().grade_texts(
        ["gas vanishes", "bubbles rise up"], "It dissolves.", points=6, marks=marks
    )
    assert [(grade.points, grade.review) for grade in grades] == [(4, False), (1, False)]


@pytest.mark.parametrize("marked", [{"item_marks": {"red": 1}}, {"mark": Mark(2)}])
def test_a_mark_teaches_its_item_and_no_other(scripted, marked):
    question = keywords(3, red=1, green=1, blue=3)
    texts = ["crimson green", "the crimson green", "pink green"]
    first, *others = (Answer("", question, text) for text in texts)
    grades = scripted().grade([replace(first, **marked), first, *others])
    assert [[item.share for item in grade.items] for grade in grades] == [[1, 1, 0]] * 3 + [[0, 1, 0]]
    assert [grade.points for grade in grades] == [2, 2, 2, 1]
    assert [grade.items[0].by_teacher for grade in grades] == [True, False, False, False]


def test_a_mark_that_no_items_add_up_to_reaches_the_same_wording(scripted):
    question = keywords(4, red=2, green=2)
    grades = scripted().grade(
        [Answer("", question, "red pink", Mark(3)), Answer("", question, "the red pink")]
    )
    assert [(grade.points, grade.by_teacher) for grade in grades] == [(3, True), (3, False)]


def test_groups_are_by_the_items_met(scripted):
    texts = ["red one", "red two", "green one", "red? one"]
    sheet = scripted().sheets(Answer("", keywords(2, red=1, green=1), text) for text in texts)["q"]
    assert sheet.groups({}) == [["red? one"], ["green one"], ["red one", "red two"]]
    assert sheet.groups({}, {"red? one": {"red": 0, "green": 0}})[-1] == ["red? one"]
    with pytest.raises(RtefwError, match=r"no item 'rde'\. Did you mean 'red'"):
        sheet.grades({}, {"red one": {"rde": 1}})


def test_a_grader_takes_its_scorers_to_another_process(scripted, monkeypatch):
    sent = copy.copy(scripted())  # Like pickling, this goes through `__getstate__`.
    monkeypatch.setattr(registry, "installed", lambda: registry.Registry([]))
    assert grades_of(sent, Question("q", "", ("key:red",)), "red")[0].items[0].kind == "keyword"


def test_an_item_knows_whether_it_is_one_of_several():
    copper, wine = RubricItem(("copper",)), RubricItem(("wine",))
    assert rubric_of(Question("q", "Name an export.", items=(copper,))).items[0].is_alone
    several = rubric_of(Question("q", "Name two exports.", items=(copper, wine)))
    assert [item.is_alone for item in several.items] == [False, False]


@pytest.mark.parametrize(("marked", "points"), [("red green", 0), ("red green", 1), ("red", 0)])
def test_a_whole_mark_invents_no_penalty_and_no_feedback(scripted, monkeypatch, marked, points):
    def score(self, item, question, answers, scorers):
        found = [item.name in answer for answer in answers]
        return [Credit.of(is_found, confidence=0.98 if is_found else 0.85) for is_found in found]

    monkeypatch.setattr(Keyword, "score", score)
    question = keywords(2, red=1, green=1, blue=1, black=-1)
    others = [Answer("", question, text) for text in ("green red", "red blue", "red too")]
    for grade in scripted().grade([Answer("", question, marked, Mark(points)), *others]):
        assert grade.items[-1].share == 0
        assert "black" not in grade.feedback
        assert "red" not in grade.feedback


def test_only_a_mark_on_the_item_gives_feedback_against_its_scorer(scripted):
    answer = Answer("", keywords(2, red=1, green=1), "red")
    for marks, feedback in [
        ({"mark": Mark(0)}, "Mind green."),
        ({"item_marks": {"red": 0}}, "Mind red. Mind green."),
    ]:
        [grade] = scripted().grade([replace(answer, **marks)])
        assert (grade.points, grade.feedback) == (0, feedback)


def test_a_tolerance_may_be_a_number():
    assert [RubricItem(("5",), tolerance=given).tolerance for given in (0.2, 0, "2%")] == ["0.2", "0", "2%"]
