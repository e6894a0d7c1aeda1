"""Several items of the kind `text` against one answer."""

import random
from dataclasses import replace

import pytest
from support import AWKWARD_TEXTS

from rtefw import Answer, Grader, Question, RubricItem
from rtefw.grading.classroom import batches
from rtefw.grading.passages import find_passages
from rtefw.plugin import Remarks
from rtefw_plugins.analyzers.english import English

ITEMS = tuple(
    RubricItem((text,), name, 2, "text")
    for name, text in {
        "rise": "The sun evaporates water from the sea.",
        "cloud": "The vapour cools and condenses into clouds.",
        "rain": "Heavy droplets fall as rain.",
    }.items()
)
CYCLE = Question("q", "Describe the water cycle.", points=6, items=ITEMS)


@pytest.fixture(scope="module")
def light():
    return Grader("light")


def test_each_item_is_met_by_its_own_clause(light):
    texts = {
        "Sea water is evaporated by the sun. Vapour condenses into clouds, and rain droplets fall.": 6,
        "I like this topic. The vapour cools and condenses, but I forgot the rest.": 2,
        ITEMS[2].references[0]: 2,
        "Plants need light.": 0,
    }
    grades = light.grade(Answer("", CYCLE, text) for text in texts)
    assert [grade.points for grade in grades] == list(texts.values())
    assert [item.evidence for item in grades[0].items] == [
        ("Sea water is evaporated by the sun.",),
        ("Vapour condenses into clouds",),
        ("and rain droplets fall.",),
    ]


def test_a_negated_item_earns_no_unflagged_credit(light):
    [grade] = light.grade([Answer("", CYCLE, "The vapour does not cool or condense into clouds.")])
    assert grade.review or not grade.points


def test_an_answer_that_no_item_can_read_gets_no_proposal(scripted):
    grader = scripted(remarks={"llueve": Remarks(unreadable="It is in Spanish.")})
    foreign, other = grader.grade(Answer("", CYCLE, text) for text in ("llueve", "rain"))
    assert (foreign.needs_mark, foreign.reason, other.needs_mark) == (True, "It is in Spanish.", False)


def test_marks_on_an_item_teach_that_item_alone(light):
    starts = [
        "The sun evaporates sea water.",
        "It gets warm.",
        "Wind blows.",
        "It is wet.",
        "We get cold.",
        "Vapour condenses into clouds.",
    ]
    *others, last = (Answer("", CYCLE, f"{start} It pours down.") for start in starts)
    before = light.grade([last])[0].items
    after = light.grade([last, *(replace(answer, item_marks={"rain": 1}) for answer in others)])[0].items
    assert (before[2].share, after[2].share) == (0, 1)
    assert [item.share for item in after[:2]] == [item.share for item in before[:2]] == [0, 1]


def test_passages_are_words_of_the_answer_in_any_language():
    generator, pieces = (
        random.Random(0),
        [*filter(str.strip, AWKWARD_TEXTS), "rain falls.", ", and", "1.", "雨。"],
    )
    answers = [" ".join(" ".join(generator.choices(pieces, k=8)).split()) for _ in range(50)]
    for answer, passages in zip(answers, find_passages(ITEMS, "", answers, English()), strict=True):
        assert all(clause in answer for passage in passages for clause in passage.clauses)
    items = [RubricItem(("海水蒸发",)), RubricItem(("水汽凝结成云",))]
    [passages] = find_passages(items, "", ["太阳使海水蒸发。然后凝结成云。"], English())
    assert [passage.clauses for passage in passages] == [("太阳使海水蒸发。",), ("然后凝结成云。",)]


def test_batches_carry_items_and_their_marks(light, monkeypatch, tmp_path):
    answers = [Answer("", CYCLE, f"Rain falls {number} times. It gets misty.") for number in range(5)]
    answers[4] = replace(answers[4], item_marks={"cloud": 1})
    monkeypatch.setattr(batches, "ANSWERS_AT_ONCE", 2)
    graded = batches.grade_in_batches(lambda: answers, 5, light, tmp_path / "out.csv", 1, None)
    for saved, whole in zip(graded, light.grade(answers), strict=True):
        for item, expected in zip(saved.items, whole.items, strict=True):
            assert item == replace(expected, confidence=pytest.approx(expected.confidence))


def test_saved_batches_are_not_reused_once_a_scorer_changes(light, monkeypatch):
    batch = batches._Batch([(CYCLE, "It rains.", None, {})], [])
    before = batches._contents(light, batch)
    assert batches._contents(light, batch) == before
    monkeypatch.setattr(type(light.scorers.plugins[0]), "version", 99)
    assert batches._contents(light, batch) != before


@pytest.mark.parametrize(
    ("references", "answer", "shares"),
    [
        (
            ("It has no nucleus", "It contains haemoglobin"),
            "It has a nucleus and contains haemoglobin.",
            [0, 1],
        ),
        (
            ("It has no nucleus", "It contains haemoglobin"),
            "It has no nucleus and contains haemoglobin",
            [1, 1],
        ),
        (("RAM is volatile", "ROM is read-only"), "ROM is volatile and RAM is read-only", [0, 0]),
        (("RAM is volatile", "ROM is read-only"), "ROM is read-only and RAM is volatile", [1, 1]),
        (("RAM is volatile", "ROM is read-only"), "ROM is read only but RAM is not volatile", [0, 1]),
        (("Gravity pulls it down.", "Heavy things fall faster."), "Heavy things do not fall faster.", [0, 0]),
        (("Veins have valves", "Arteries have thick walls"), "The arteries have valves.", [0, 0]),
        (
            ("Veins have valves", "Arteries have thick walls"),
            "Veins have valves so blood cannot go back",
            [1, 0],
        ),
    ],
)
def test_a_denied_or_swapped_claim_is_not_met(light, references, answer, shares):
    items = tuple(RubricItem((text,), kind="text") for text in references)
    [grade] = light.grade([Answer("", Question("q", "What do you know?", points=2, items=items), answer)])
    assert [item.share for item in grade.items] == shares


@pytest.mark.parametrize(
    ("references", "answer", "is_flagged"),
    [
        (("solid to liquid",), "from a liquid to a solid", True),
        (("solid to liquid",), "from a solid to a liquid", False),
        (("5' to 3'",), "3' to 5'", True),
        (("from A to B",), "B to A", True),
        (("The moon orbits the earth.",), "earth orbits moon", True),
        (("heat and light",), "light, heat", False),
        (("red or blue cars",), "blue or red cars", False),
        (("cell wall", "wall of the cell"), "the wall of a cell", False),
    ],
)
def test_a_short_reference_in_another_order_is_flagged(scripted, references, answer, is_flagged):
    question = Question("q", "Which?", items=(RubricItem(references, kind="text"),))
    [grade] = scripted(otherwise=(1, 0, 0, 0, 0)).grade([Answer("", question, answer)])
    assert grade.review == is_flagged
