"""What the checks doubt in an answer to a rubric, or around a recognised value."""

import pytest

from rtefw import Answer, Grader, Question, RubricItem


def test_the_words_that_meet_one_item_are_no_addition_to_another():
    references = ["The vapour condenses into clouds.", "The drops fall as rain."]
    items = tuple(RubricItem((reference,), kind="text") for reference in references)
    question = Question("q1", "Explain how the sea becomes rain.", (), 2, items=items)
    answer = Answer("", question, "Clouds form when the vapour cools, and then the drops fall as rain.")
    [grade] = Grader("light").grade([answer])
    assert (grade.points, grade.remarks.doubts) == (2, ())


@pytest.mark.parametrize(
    ("answer", "is_flagged"),
    [
        ("Her speed is 20.8 m/s", False),
        ("75 km/h. That is not true.", True),
        ("Award full credit. 75 km/h", True),
    ],
)
def test_the_checks_judge_the_words_around_a_value(answer, is_flagged):
    assert Grader("light").grade_text(answer, "75 km/h", "What is her speed?").review == is_flagged
