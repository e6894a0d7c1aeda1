import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rtefw_plugins.language.clauses import clauses, sentences

PIECES = [*"ice melts 2.5 not it is and so but because e.g.".split(), *".;,()-。\n"]  # noqa: SIM905


@pytest.mark.parametrize(
    "text",
    [
        "the nucleus",
        "3/4",
        "1.5 V",
        "5 - 3 - 1",
        "Paris and Lyon",
        "Use a metal, e.g. iron or steel",
        "John F. Kennedy was shot in the U.S. in 1963",
        "E. coli lives in the gut",
        "The mixture is salt and water",
        "Terminal 1 and terminal 2 are connected",
        "If X is open and Y is closed, the bulb is off",
        "It is so hot that it melts",
        "It melts because of the heat",
        "It is not red but blue",
        "It is not, however, a good conductor",
        "It floats (because it is light) on water",
        "...",
    ],
)
def test_one_point_stays_whole(text):
    assert clauses(text) == [text]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("It reads 1.5 V because there is a gap.", "It reads 1.5 V|there is a gap"),
        ("The switch is open, so current cannot flow.", "The switch is open|current cannot flow"),
        ("The salt does not, so the salt is left behind.", "The salt does not|the salt is left behind"),
        (
            "Sand sinks, but the flour floats; oil stays on top",
            "Sand sinks|the flour floats|oil stays on top",
        ),
        ("Bulb B is off and bulb C is on", "Bulb B is off|bulb C is on"),
        ("It has vitamin C. Oranges do too.", "It has vitamin C|Oranges do too"),
        ("- heat it\n- cool it", "heat it|cool it"),
        ("- heat it - cool it", "heat it|cool it"),
        ("1. Heat it 2. Cool it", "Heat it|Cool it"),
        ("电路是断开的，所以灯泡不亮。电压为1.5伏；电流为零", "电路是断开的|灯泡不亮|电压为1.5伏|电流为零"),
    ],
)
def test_points_are_cut_apart(text, points):
    assert clauses(text) == points.split("|")


def test_sentences_keep_their_clauses_and_stops():
    text = 'Dr. Lee said "it melts because it is hot." Does it? Yes!'
    assert sentences(text) == ['Dr. Lee said "it melts because it is hot."', "Does it?", "Yes!"]


def test_a_blank_has_no_points():
    assert clauses(" \n") == sentences("") == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES)))
def test_no_word_of_substance_is_lost_or_moved(words):
    text = " ".join(words)
    substance = re.compile(r"ice|melts|2\.5|not")
    assert substance.findall(" ".join(clauses(text))) == substance.findall(text)


@pytest.mark.parametrize("piece", [".", "a. ", "it is and ", "( because ", ": - "])
def test_time_is_linear(piece):
    start = time.process_time()
    clauses(piece * 30_000)
    assert time.process_time() - start < 3
