import random
from itertools import permutations
from pathlib import Path

import pytest

from rtefw import Answer, Grader, Question, RtefwError
from rtefw.grading.rubric import rubric_of
from rtefw.plugin import RubricItem

PLANETS = ["Mercury", "Venus", "Earth", "Mars"]


@pytest.fixture(scope="module")
def grader():
    return Grader("light")


def cases():
    asked = []
    for line in Path(__file__).with_name("word_cases.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            yield (*asked, *line.strip().rsplit(" = ", 1))
        elif not line.startswith("#"):
            asked = line.split(" | ")


@pytest.mark.parametrize(("question", "reference", "points", "answer", "expected"), list(cases()))
def test_answers_get_their_points_and_flags(grader, question, reference, points, answer, expected):
    [grade] = grader.grade_texts([answer], reference, question, points=float(points))
    if number := expected.strip(" ?~"):
        assert grade.points == float(number), grade.reason
    if not expected.endswith("~"):
        assert grade.review == expected.endswith("?"), grade.reason


@pytest.mark.parametrize(
    ("question", "reference", "kind"),
    [
        ("Where is the Louvre?", "Paris, France", "text"),
        ("Which country has Port of Spain as its capital?", "Trinidad and Tobago", "term"),
        ("Who found the structure of DNA?", "Watson and Crick", "list"),
        ("Name the inner planets, in any order.", "Mercury, Venus, Earth, Mars", "list"),
        ("Name the inner planets in order.", "Mercury, Venus, Earth, Mars", "sequence"),
        ("What causes tides?", "The pull of the Moon's gravity causes tides.", "statement"),
        ("Why does ice float?", "It is less dense.", "text"),
        ("如何倒水？", "先把第1个杯子里的水倒掉，再把第2个杯子装满水，最后把第3个杯子放回原处", "text"),
        ("What is a leaf?", "A node of a tree that has no children of its own.", "text"),
    ],
)
def test_the_kind_is_recognised(question, reference, kind):
    assert rubric_of(Question("q", question, (reference,))).kinds == (kind,)


@pytest.mark.parametrize(
    ("question", "reference", "points", "expected"),
    [
        ("Describe Mars.", "Mars is red. It has two moons. Its air is thin.", 6, [2, 2, 2]),
        ("Describe Mars.", "- Mars is red\n- It has two moons", 3, [1.5, 1.5]),
        ("Describe Mars.", "1. Mars is red 2. It has two moons - both small", 2, [1, 1]),
        ("Why does ice melt?", "It gains heat (1 mark), so its bonds break (2 marks).", 3, [1, 2]),
        ("Why does ice melt?", "It gains heat [1]; its bonds break [1]", 4, [2, 2]),
        ("Why use trams? (2 marks)", "They are quiet. They make no fumes.", 2, [1, 1]),
        ("Why use trams?", "Any two of: they are quiet; they make no fumes; they are cheap", 4, [2, 2, 2]),
        ("Give two uses of fat.", "It stores energy. It keeps us warm. It pads the organs.", 2, [1, 1, 1]),
        ("说出火星的三个特点。", "①火星是红色的行星 ②它有两颗很小的卫星 ③它的大气非常稀薄", 3, [1, 1, 1]),
        ("Why use trams?", "Trams run quietly; they make no fumes; fares stay low.", 3, [1, 1, 1]),
        ("How do leaves work?", "Leaves absorb sunlight. They take in air. They make food.", 6, [2, 2, 2]),
        ("Why did Rome fall?", "Invasion by Goths. Heavy taxes. Plague killed many people.", 3, [1, 1, 1]),
        ("Why use trains?", "They are faster; they pollute less; they are safer", 3, [1, 1, 1]),
        ("State three facts about Mars.", "It is red, it has two moons, and its air is thin.", 6, [2, 2, 2]),
        ("State the rules of trade.", "Buyers are many, goods are alike, entry is free.", 3, [1, 1, 1]),
        ("简述叶的作用。", "叶片能够吸收太阳光；吸收二氧化碳；向空气中释放氧气。", 6, [2, 2, 2]),
        ("为什么要种树？", "树木能够净化空气；树根可以防止水土流失", 4, [2, 2]),
        ("Why does it rain?", "Heat makes vapour. The vapour forms clouds. The clouds burst.", 3, [3]),
        ("Why does a fuse blow?", "Current rises. The wire heats up. It therefore melts.", 3, [3]),
        ("Describe Mars.", "It is red, it has two moons, and its air is thin.", 2, [2]),
        ("Why does ice melt?", "The ice gains heat. Its bonds break.", 2, [2]),
        ("What does a fuse do?", "The wire gets hot. This breaks the circuit.", 2, [2]),
        ("Describe Mars.", "Mars is red. It has two moons. Its air is thin.", 2, [2]),
    ],
)  # fmt: skip
def test_only_separate_points_are_split(question, reference, points, expected):
    rubric = rubric_of(Question("q", question, (reference,), points))
    assert [item.points for item in rubric.items] == expected


def test_one_of_three_facts_earns_a_third(grader):
    reference = "Mars is covered in red dust. It has two small moons. Its atmosphere is very thin."
    [grade] = grader.grade_texts(["Its atmosphere is very thin"], reference, "Describe Mars.", points=6)
    assert grade.points == 2


def test_a_term_among_other_items_is_no_hedge(grader):
    items = (RubricItem(("glucose",), "fuel"), RubricItem(("oxygen",), "gas"))
    question = Question("q", "What does respiration need?", ("glucose and oxygen",), 2, items=items)
    [grade] = grader.grade([Answer("", question, "oxygen and glucose")])
    assert (grade.points, grade.review) == (2, False)


@pytest.mark.parametrize(
    ("answer", "points"),
    [
        ("9.8 m/s2, because gravity pulls the ball down.", 3),
        ("Gravity pulls the ball down, so 9.8 m/s2", 3),
        ("Under 9.8 m/s2, because gravity pulls the ball down.", 2),
    ],
)
def test_only_its_own_clause_qualifies_a_number(grader, answer, points):
    items = (RubricItem(("9.8 m/s²",), "value"), RubricItem(("Gravity pulls the ball down.",), "cause", 2))
    question = Question("q", "Give the ball's acceleration and its cause.", points=3, items=items)
    assert grader.grade([Answer("", question, answer)])[0].points == points


def test_a_list_takes_every_order_and_a_sequence_one(grader):
    separators = random.Random(0)
    answers = [separators.choice([", ", " ", "; ", " and "]).join(order) for order in permutations(PLANETS)]
    listed = grader.grade_texts(answers, ", ".join(PLANETS), "Name the inner planets.")
    ordered = grader.grade_texts(answers, ", ".join(PLANETS), "Name the inner planets in order.")
    assert [grade.points for grade in listed] == [1] * 24
    assert [grade.points for grade in ordered] == [1] + [0] * 23
    assert not any(grade.review for grade in listed + ordered)


def test_more_guesses_never_earn_more_than_their_share(grader):
    chance, wrong = random.Random(0), ["Jupiter", "Saturn", "Uranus", "Neptune", "Pluto"]
    guesses = [chance.sample(PLANETS + wrong, chance.randint(1, 9)) for _ in range(50)]
    grades = grader.grade_texts(
        map(", ".join, guesses), ", ".join(PLANETS), "Name the inner planets.", points=4
    )
    for guess, grade in zip(guesses, grades, strict=True):
        right = len(set(guess) & set(PLANETS))
        assert grade.points == int(right * min(1, 4 / len(guess)))


def test_any_text_is_scored_or_refused(grader):
    chance = random.Random(0)
    pieces = [
        *",;:.()/-•或和的不①́²٣",
        " ",
        " ",
        " or ",
        " and ",
        " then ",
        " not ",
        "Any two of: ",
        "(1)",
        "1. ",
    ]
    pieces += ["salt", "Henry", "VIII", "A", "I", "北京", "😀", "can't", "->", "(2 marks)", "the "]

    def text():
        return "".join(chance.choices(pieces, k=chance.randint(1, 8))).strip() or "salt"

    scored = 0
    for kind in ["", "term", "list", "sequence", "statement"] * 40:
        reference = text()
        items = (RubricItem((reference,), kind=kind),) if kind else ()
        question = Question("q", text(), (reference,), items=items)
        try:
            grades = grader.grade([Answer("", question, text()) for _ in range(4)])
        except RtefwError as error:
            assert "failed in" not in str(error), reference  # noqa: PT017
        else:
            scored += all(0 <= grade.points <= 1 for grade in grades)
    assert scored > 100


def test_a_list_of_one_is_refused():
    question = Question("q", "Name them.", ("salt",), items=(RubricItem(("salt",), kind="list"),))
    with pytest.raises(RtefwError, match="too few members"):
        rubric_of(question)


def test_an_endless_list_is_left_to_the_teacher(grader):
    grade = grader.grade_text(
        ", ".join(PLANETS * 500), ", ".join(PLANETS), "Name the inner planets in order."
    )
    assert (grade.points, grade.review) == (0, True)
