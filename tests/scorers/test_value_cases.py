from pathlib import Path

import pytest

from rtefw.plugin import RubricItem
from rtefw_plugins.scorers.values import Choice, Date, Number

BLOCKS = Path(__file__).with_name("value_cases.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]


def mark(question, items, answer):
    credits = []
    for name, reference in (item.split("=") for item in items):
        item = RubricItem((reference,), name, is_alone=len(items) == 1)
        scorer = max(Number(), Date(), Choice(), key=lambda scorer: scorer.recognizes(item, question))
        credits += scorer.score(item, question, [answer], None)
    assert all(words in answer for credit in credits for words in credit.evidence)
    return f"{sum(credit.share for credit in credits):g}{'?' * any(credit.doubt for credit in credits)}"


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block[:30])
def test_answers_as_students_type_them(block):
    heading, *lines = block.splitlines()
    question, *items = heading.split(" | ")
    expected = {answer: points for points, answer in (line.split(" ", 1) for line in lines)}
    assert {answer: mark(question, items, answer) for answer in expected} == expected
