import pytest
from support import batch

from rtefw.plugin import Pair
from rtefw.plugin.checks import as_feature
from rtefw_plugins.checks.points import ReferencePoints

PITCH = "The pitch gets higher because a tighter string vibrates faster."
GAP = "Opening the switch makes a gap in the circuit, so current cannot flow through the bulb."


@pytest.fixture
def verdicts(remarks_of):
    return lambda *texts: " ".join(it.verdict for it in remarks_of(ReferencePoints(), *texts).points)


@pytest.mark.parametrize(
    ("answer", "reference", "expected"),
    [
        (PITCH, PITCH, "met met"),
        ("The pitch is higher.", PITCH, "met missed"),
        ("Guitars are made of wood.", PITCH, "missed missed"),
        ("", PITCH, "missed missed"),
        ("The pitch is higher because the string vibrates slower.", PITCH, "met contradicted"),
        ("The pitch does not get higher.", PITCH, "contradicted missed"),
        ("Current can flow through the bulb.", GAP, "missed contradicted"),
        ("the path is not closed", "The path is open.", "met"),
        ("sound travels slower than light", "Light travels faster than sound.", "met"),
        ("sound travels faster than light", "Light travels faster than sound.", "contradicted"),
        ("nucleous", "the nucleus", "met"),
        ("Lyon, Paris", "Paris and Lyon", "met"),
        ("Paris", "Paris and Lyon", "missed"),
        ("1798", "1789", "contradicted"),
        ("2000 m", "2 km", "met"),
        ("6 x 4 = 24", "24", "met"),
        ("15 V", "1.5 V", "contradicted"),
        ("Yes, it does.", "No", "contradicted"),
        ("no", "No.", "met"),
    ],
)
def test_each_point_gets_its_verdict(verdicts, answer, reference, expected):
    assert verdicts(answer, reference) == expected


def test_the_words_of_the_question_meet_no_point(verdicts):
    question = "What happens to the pitch of a string?"
    assert verdicts("the pitch of the string", "The pitch of the string rises.", question) == "missed"


def test_a_point_of_another_reference_can_be_contradicted(remarks_of):
    references = ["The water evaporates.", "The salt stays in the dish."]
    answer = "The water evaporates. The salt does not stay in the dish."
    points = remarks_of(ReferencePoints(), answer, references).points
    assert ("The salt stays in the dish", "contradicted") in points


def test_a_contradiction_at_the_end_of_600_words_is_found(verdicts):
    middle = " ".join(f"We measured string number {number} in our group." for number in range(80))
    assert verdicts(f"{PITCH} {middle} A tighter string vibrates slower.", PITCH) == "met contradicted"


def test_words_are_given_as_written(remarks_of):
    remarks = remarks_of(ReferencePoints(), "The Curent can’t flow, but the circut is fine", "Current flows.")
    assert set(remarks.matched) == {"curent", "flow"}
    assert remarks.opposed == ("can't",)


def test_other_languages_get_words_but_no_verdicts(remarks_of):
    remarks = remarks_of(ReferencePoints(), "El agua nunca se evapora", "El agua se evapora con el calor")
    assert "agua" in remarks.matched
    assert not remarks.points


def test_every_row_of_an_answer_has_its_shares():
    pairs = [
        Pair(text="The pitch is lower.", references=(PITCH, "It is a sound.")),
        Pair(text=PITCH, references=(PITCH,)),
    ]
    assert as_feature(ReferencePoints()).extract(batch(pairs)).tolist() == [
        [0, 0.5],
        [0, 0.5],
        [1, 0],
    ]
