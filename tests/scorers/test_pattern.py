import random
import re

import pytest

from rtefw.plugin import RtefwError, RubricItem
from rtefw_plugins.scorers.values.pattern import Pattern


def test_the_whole_answer_must_match_one_pattern():
    item = RubricItem(("colou?r", r"(?i)hue \d{4}-\d{4}"))
    Pattern().check(item, "")
    credits = Pattern().score(item, "", ["color", "HUE 1234-5678", "Color", "colors"], None)
    assert [credit.share for credit in credits] == [1, 1, 0, 0]
    assert not Pattern().recognizes(item, "")


@pytest.mark.parametrize(
    "pattern",
    [
        "(",
        "(?R)",
        "(a|aa)+",
        "((a{999}){999}){999}",
        "a{999999999}",
        "(?x)a{9 9}",
        "a" * 1001,
        "(" * 400 + ")" * 400,
        "(" * 30 + "a" + ")+" * 30,
        "(?:(?:a{999})(?#){999})(?#){999}",
    ],
    ids=lambda pattern: pattern[:20],
)
def test_a_faulty_or_hostile_pattern_is_refused(pattern):
    with pytest.raises(RtefwError, match="The pattern"):
        Pattern().check(RubricItem((pattern,)), "")


def test_an_answer_that_takes_too_long_is_flagged():
    (credit,) = Pattern(seconds=0.01).score(RubricItem(("(a|aa)+",)), "", ["a" * 80 + "!"], None)
    assert (credit.share, credit.doubt) == (0, "The pattern took too long on it.")


def test_it_agrees_with_the_standard_library():
    generator = random.Random(0)
    for _ in range(200):
        pattern = "".join(generator.choices(["a", "b?", "[ab]+", "(a|bb)", ".", "a{2}"], k=3))
        answers = ["".join(generator.choices("ab", k=generator.randint(1, 5))) for _ in range(5)]
        credits = Pattern().score(RubricItem((pattern,)), "", answers, None)
        assert [credit.share for credit in credits] == [bool(re.fullmatch(pattern, text)) for text in answers]
