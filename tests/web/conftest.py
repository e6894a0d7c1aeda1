from importlib.util import find_spec
from pathlib import Path

import pytest
from support import write_rows

BULB = [
    "The switch makes a gap in the circuit.",
    "the switch makes a gap in the circuit",
    "The switch makes a gap in the circuit!",
    "The switch does not make a gap.",
    "The battery is flat.",
    "The battery is flat.",
    "The battery has gone flat.",
    '<img src=x onerror="document.title=1"><script>document.title=1</script>',
    "=1+1",
    "",
]


@pytest.fixture(scope="session")
def grader():
    import rtefw

    return rtefw.Grader("light")


@pytest.fixture
def quiz():
    """Writes `quiz.csv` and `key.csv`. The bulb question has the answers given, or awkward ones."""

    def write(bulb=BULB, points=2, marks=()):
        questions = {
            "bulb": ("Why is the bulb out?", "The open switch makes a gap in the circuit.", points, bulb),
            "salt": ("How do you get the salt?", "Evaporate the water.", 10, ["Boil it.", "Filter it."]),
            "skipped": ("What is pitch?", "The frequency.", 1, ["", ""]),
        }
        key, rows = [], []
        for id_, (wording, reference, worth, texts) in questions.items():
            key.append(
                {"question_id": id_, "question": wording, "reference_answer": reference, "points": worth}
            )
            for number, text in enumerate(texts):
                mark = dict(marks).get(number, "") if id_ == "bulb" else ""
                student = {"student": f"Student {number:02}", "email": f"s{number}@example.org"}
                rows.append({**student, "question_id": id_, "answer": text, "mine": mark})
        write_rows("quiz.csv", rows)
        write_rows("key.csv", key)

    write()
    return write


@pytest.fixture
def rubric_quiz(quiz):
    """Replaces the quiz with one whose first question has two items and a penalty."""
    Path("key.csv").write_text(
        "question_id,question,reference_answer,item,item_points,feedback\n"
        "rain,How does rain form?,The water evaporates.,rise,1,Say how it rises.\n"
        ",,The vapour condenses into clouds.,<i>cloud</i>,2,Say how clouds form.\n"
        ",,The sea boils.,boil,-1,\n"
        "html,Write a heading in HTML.,<h1>Hello</h1>,,,\n"
    )
    texts = ["The water evaporates.", "Birds carry it up.", "", "<h1>Hello</h1>", "<b>Hello</b>", "Hello"]
    rows = [
        {"student": f"Student {number % 3}", "question_id": "rain" if number < 3 else "html", "answer": text}
        for number, text in enumerate(texts)
    ]
    write_rows("quiz.csv", [row | {"mine": ""} for row in rows])


@pytest.fixture
def review(quiz, grader, skip_without):
    """Makes the review application for the quiz as it now stands."""
    if not find_spec("fastapi"):
        skip_without("the extra 'web'")
    from rtefw.grading.classroom.class_file import read_class
    from rtefw.web.access import Access
    from rtefw.web.review.app import review_app
    from rtefw.web.review.session import start_review

    def make(access=None):
        class_file = read_class("quiz.csv", "key.csv", marks=["mine"], blanks="unseen")
        return review_app(start_review(class_file, grader, Path("quiz.marks.sqlite")), access or Access())

    return make
