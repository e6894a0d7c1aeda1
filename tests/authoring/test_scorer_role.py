"""The conformance kit finds the faults of a scorer."""

import pytest

from rtefw.plugin import Credit, RtefwError, Scorer
from rtefw.testing import check_plugin


class Copy(Scorer):
    """Credits a copy."""

    name = "copy"

    def score(self, item, question, answers, scorers):
        return [Credit.of(float(answer in item.references)) for answer in answers]


def each(judge):
    return {
        "score": lambda self, item, question, answers, scorers: [judge(text, answers) for text in answers]
    }


def refuse(self, item, question):
    raise RtefwError("No.")


def test_a_sound_scorer_passes():
    assert check_plugin(Copy) is None


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        (each(lambda answer, answers: 1.0), "a Credit for each answer"),
        (each(lambda answer, answers: Credit.of(2)), "from 0 to 1"),
        (each(lambda answer, answers: Credit({1.0: 0.5})), "sum to 1"),
        (each(lambda answer, answers: Credit.of(1, evidence=["elsewhere"])), "pieces of the answer"),
        (each(lambda answer, answers: Credit.of(1 / len(answers))), "on its own"),
        ({"recognizes": lambda self, item, question: 0.9}, "claims the explanation"),
        ({"recognizes": lambda self, item, question: None}, "a number from 0 to 1"),
        ({"check": refuse}, "refuses every sample item"),
        ({"check": refuse, "recognizes": lambda self, item, question: 1}, "its `check` refuses"),
    ],
)
def test_a_fault_is_named(methods, message):
    with pytest.raises(AssertionError, match=message):
        check_plugin(type("Faulty", (Copy,), {"__doc__": "Has a fault.", "__module__": __name__} | methods))
