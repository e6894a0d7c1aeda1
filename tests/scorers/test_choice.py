import random

import pytest

from rtefw.plugin import RtefwError, RubricItem
from rtefw_plugins.scorers.values import Choice

LETTERED = "Which is magnetic? A) tin B) iron C) iron pyrite D) a copper wire"
PRIMES = "Select all the primes. (a) 2 (b) 9 (c) 11 (d) 2.5 (e) 13"
# The question, the reference, and the answers that are right, wrong and flagged, set apart by `|`.
CASES = [
    (
        LETTERED,
        "B",
        "b|(B)|B) iron|Iron.|The answer is B|option b|B, because it is attracted",
        "A|iron pyrite",
        "not B",
    ),
    (LETTERED, "iron", "B|It is iron|I think it's B", "copper wire|A and B|idk", "B or C|steel|iron oxide"),
    (PRIMES, "a, c, e", "e c a|ACE|13, 2 and 11|a;c;e", "b|2.5", "a, c|2, 9, 11, 13"),
    ("Which metal?: Tin; Iron; Lead", "Iron", "iron", "Tin|Iron; Lead", "B|irron"),
    ("Which are gases?: Neon; Iron; Argon", "Neon; Argon", "Argon; Neon|neon and argon", "Iron", "Neon"),
    ("下列哪个是金属？A.氧 B.铁 C.碳", "B", "选B|Ｂ|铁|答案是B", "C|碳", "不是B"),
    ("Choose the right letter.", "C", "c|C.|(c)", "D", "C or D"),
    (
        "Whales are fish.",
        "False",
        "F|no|FALSE.|Not true|错|faux|False, they are mammals",
        "T|yes|对",
        "true/false|mammals",
    ),
    (
        "Is ice less dense?",
        "Yes",
        "y|Yes it is|yes, it does not sink|是的",
        "No.|No, it sinks",
        "yes or no|no idea why it is so very light",
    ),
]


@pytest.mark.parametrize(("question", "reference", "right", "wrong", "flagged"), CASES)
def test_answers(question, reference, right, wrong, flagged):
    groups = [(1, right), (0, wrong), ("flagged", flagged)]
    expected = {answer: verdict for verdict, answers in groups for answer in answers.split("|")}
    item = RubricItem((reference,))
    assert Choice().recognizes(item, question) > 0.9
    credits = Choice().score(item, question, list(expected), None)
    assert dict(zip(expected, ["flagged" if c.doubt else c.share for c in credits], strict=True)) == expected


@pytest.mark.parametrize(
    ("question", "reference"),
    [
        ("Put in order: egg; adult; larva", "egg; larva; adult"),
        ("Is it lit? Why?", "No, there is a gap."),
        ("Which vitamin prevents scurvy?", "C"),
        ("Name (a) the solvent and (b) the solute.", "a) water b) salt"),
        (LETTERED, "Only ferromagnetic metals are."),
    ],
)
def test_other_questions_are_not_claimed(question, reference):
    assert not Choice().recognizes(RubricItem((reference,)), question)


def test_a_reference_must_be_an_option():
    with pytest.raises(RtefwError, match="none of the question's options"):
        Choice().check(RubricItem(("nickel",)), LETTERED)


def test_any_order_and_notation_of_the_same_options_is_right():
    generator, options = (
        random.Random(0),
        dict(zip("ABCDE", ["oak", "red oak", "elm", "ash", "yew"], strict=True)),
    )
    question = "Which? " + " ".join(f"{letter}. {text}" for letter, text in options.items())
    for _ in range(300):
        wanted, chosen = (generator.sample("ABCDE", generator.randint(1, 3)) for _ in range(2))
        written = [generator.choice([letter, letter.lower(), options[letter]]) for letter in chosen]
        answer = generator.choice([", ", "; ", " and "]).join(written)
        (credit,) = Choice().score(RubricItem((", ".join(wanted),)), question, [answer], None)
        assert (credit.share == 1) == (set(wanted) == set(chosen)), answer
