"""How long the review page waits for a mark to be saved and the other answers to be graded again.

The class is 500 different answers from Beetle, put under one question. Run: python benchmarks/review.py
"""

import statistics
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import timed

from rtefw import Grader
from rtefw.classroom.class_file import read_class
from rtefw.classroom.marks import MarkStore
from rtefw.files.spreadsheet import write_rows
from rtefw.plugin import Source
from rtefw.web.review.desk import Desk
from rtefw_plugins.readers.semeval import SemevalXml

ANSWERS = 500
MARKS = 100


def large_class(folder: Path) -> Desk:
    pairs = list(SemevalXml(corpus="beetle").read(Source("semeval-2013").locate()))
    texts = list(dict.fromkeys(pair.text for pair in pairs))[:ANSWERS]
    answers, key = folder / "answers.csv", folder / "key.csv"
    rows = [(f"Student {number}", "q1", text) for number, text in enumerate(texts)]
    write_rows(answers, [("student", "question_id", "answer"), *rows])
    write_rows(key, [("question_id", "reference_answer"), ("q1", pairs[0].references[0])])
    return Desk(read_class(answers, key), Grader("light"), MarkStore(folder / "marks.sqlite"))


def mark_first(desk: Desk, question: dict, points: float) -> dict:
    desk.mark(question["id"], [(question["groups"][0][0], points, None)])
    return desk.question(question["id"])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        desk = large_class(Path(folder))
        question, waits = desk.question(desk.overview()["questions"][0]["id"]), []
        for number in range(MARKS):
            seconds, question = timed(partial(mark_first, desk, question, number % 2))
            waits.append(seconds)
    print(f"{MARKS} marks: median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s")
