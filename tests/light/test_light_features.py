import time

import numpy as np
import pytest
from support import batch

from rtefw.plugin import Pair
from rtefw_plugins import light

FEATURES = []
light.rtefw_register(lambda *plugins: FEATURES.extend(plugins))
PITCH = "The pitch gets higher because the string vibrates faster."
FILLER = "Musicians tune their guitars before a concert. We saw one in class. Our teacher played a song. "


def measured(answer, references, question="", **options):
    references = (references,) if isinstance(references, str) else references
    rows = batch([Pair(text=answer, references=references, question=question)])
    plugins = [feature(**options) for feature in FEATURES]
    values = np.hstack([plugin.extract(rows) for plugin in plugins])
    assert (values == values[0]).all()
    return dict(zip((column for it in plugins for column in it.columns), values[0], strict=True))


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        ("nucleus", "the nucleus"),
        ("the bulbs lit", "The bulb lights."),
        ("the circut is brokn", "the circuit is broken"),
        ("2000 m", "2 km"),
        ("two kilometres", "2 km"),
        ("0.75", "3/4"),
        ("terminals 4,5, and 6", "terminals 4, 5 and 6"),
        ("It is He", "He"),
        ("no", "No."),
    ],
)
def test_another_way_of_writing_the_reference_covers_it(answer, reference):
    assert measured(answer, reference)["recall"] == 1


@pytest.mark.parametrize(
    ("answer", "reference"), [("2 m", "2 km"), ("15 V", "1.5 V"), ("99", "12"), ("H2O2", "H2O"), ("", "gap")]
)
def test_a_look_alike_covers_nothing(answer, reference):
    assert measured(answer, reference)["recall"] == 0


@pytest.mark.parametrize(("answer", "reference"), [("H₂O", "H2O"), ("10³", "10^3"), ("50%", "0.5")])
def test_another_notation_covers_it(answer, reference):
    assert measured(answer, reference)["recall"] == measured(reference, answer)["recall"] == 1


def test_spelling_and_the_thesaurus_can_be_turned_off():
    assert measured("circut", "circuit", forgive_spelling=False)["recall"] == 0
    assert measured("big", "large")["recall"] == pytest.approx(0.8)
    assert measured("big", "large", use_thesaurus=False)["recall"] == 0


def test_a_rare_term_weighs_more_than_a_common_one():
    assert measured("chlorophyll", "make chlorophyll")["recall"] > 0.7


def test_the_questions_own_words_earn_nothing():
    question, reference = "What does the heart pump?", "The heart pumps blood."
    echo, terse = measured(question, reference, question), measured("blood", reference, question)
    assert (echo["new-recall"], echo["echo"]) == (0, 1)
    assert (terse["new-recall"], terse["echo"]) == (1, 0)
    assert echo["recall"] > terse["recall"]


def test_a_choice_between_the_questions_words_still_counts():
    found = measured("copper", "copper", "Which conducts, copper or wood?")
    assert (found["new-recall"], found["new-precision"]) == (1, 1)


def test_each_clause_is_covered_on_its_own():
    found = measured("the pitch is higher", PITCH)
    assert (found["worst-clause"], found["best-clause"]) == (0, 1)


def test_a_pronoun_stands_for_the_subject_that_the_question_names():
    reference, question = "The pitch gets higher.", "What happens to the pitch?"
    assert measured("it gets higher", reference, question)["pronouns"] == 1
    assert measured("it gets higher", reference)["pronouns"] < 1
    assert measured("the tower gets higher", reference, question)["pronouns"] < 1


def test_an_antonym_opposes_unless_it_is_negated_or_in_the_reference():
    assert measured("the path is closed", "the path is open")["antonym-share"] > 0
    denied = measured("the path is not closed", "the path is open")
    assert denied["antonym-share"] == 0
    assert denied["recall"] > 0.9
    assert measured("hot air rises", "hot air rises and cold air sinks")["antonym-share"] == 0


@pytest.mark.parametrize("negated", ["can't", "can’t", "cant", "cannot"])
def test_a_negation_covers_the_rest_of_its_clause(negated):
    assert measured(f"current {negated} flow", "current can flow")["denied"] > 0.4
    assert measured("current can flow", f"current {negated} flow")["affirmed"] > 0.4
    assert measured(f"it {negated} stop, so current flows", "current can flow")["denied"] == 0


def test_no_as_a_verdict_opposes_yes_and_negates_nothing():
    found = measured("no it is a metal", "Yes, it is a metal.")
    assert found["denied"] == 0
    assert found["antonym-share"] > 0


@pytest.mark.parametrize(
    ("answer", "reference", "swapped"),
    [
        ("sound is faster than light", "light is faster than sound", 1),
        ("rabbits eat foxes", "foxes eat rabbits", 1),
        ("rabbits are eaten by foxes", "foxes eat rabbits", 0),
        ("it needs oxygen and water to rust", "it needs water and oxygen to rust", 0),
        ("the string vibrates faster so the pitch gets higher", PITCH, 0),
    ],
)
def test_swapped_roles(answer, reference, swapped):
    assert (measured(answer, reference)["turned-copy"] > 0) == swapped


@pytest.mark.parametrize(
    ("answer", "turned"),
    [
        ("The 2 wires are hot.", False),
        ("The two wires are not cold.", False),
        ("The 2 wires are not hot.", True),
        ("The 2 wires are cold.", True),
        ("The 3 wires are hot.", True),
    ],
)
def test_a_near_copy_is_faithful_or_turned(answer, turned):
    found = measured(answer, "The 2 wires are hot.")
    assert (found["turned-copy"] > 0, found["faithful-copy"] > 0) == (turned, not turned)


def test_a_number_from_the_question_is_wrong_but_not_invented():
    found = measured("5 volts", "3 volts", "Is it 3 or 5 volts?")
    assert (found["numbers-missed"], found["numbers-instead"], found["numbers-invented"]) == (1, 1, 0)


def test_a_is_a_symbol_only_where_it_is_no_article():
    reference = "Bulbs A and C are lit."
    assert measured("a and c are lit", reference)["symbols-missed"] == 0
    assert measured("a bulb is lit", reference)["symbols-missed"] == 1
    assert measured("bulb a and bulb b", reference)["symbols-instead"] == 1


@pytest.mark.parametrize(
    ("answer", "gives_up"),
    [("I don't know", 1), ("im not sure", 1), ("no idea, sorry", 1), ("You would not know the cause.", 0)],
)
def test_giving_up(answer, gives_up):
    assert measured(answer, PITCH)["gives-up"] == gives_up


def test_all_columns_speak_of_the_best_reference_in_any_order():
    references = ("The terminals are separated.", "The terminals are not separated.", "There is a gap.")
    found = measured("terminals are not separated", references)
    assert found == measured("terminals are not separated", references[::-1])
    assert found == measured("terminals are not separated", references[1]) | {"worst-conflict": 1}


def test_a_long_answer_is_read_for_the_sentences_that_matter():
    assert measured(FILLER * 9 + PITCH + " " + FILLER, PITCH) == measured(PITCH, PITCH)
    assert measured(f"{PITCH} {FILLER * 40} So the pitch gets lower.", PITCH)["turned-copy"] > 0.5


@pytest.mark.parametrize("stop", [" ", ". "])
@pytest.mark.usefixtures("without_gc")
def test_time_grows_in_step_with_the_answer(stop):
    generator = np.random.default_rng(0)

    def seconds(words):
        made_up = ("".join(it) for it in generator.choice(list("abcdefgh"), (words, 6)))
        answer = stop.join(f"{word} {number} pitch" for number, word in enumerate(made_up))
        start = time.process_time()
        measured(answer, PITCH)
        return time.process_time() - start

    seconds(1)
    assert seconds(2500) < 30 * seconds(250)
