"""A teacher who marks SciEntsBank's unseen domains in the review page's order, and one who marks at random.

    python benchmarks/simulated_teacher.py [MODEL] [--plot FILE.svg]

The teacher reads the first answer of the first group, gives that one student the true points, and looks at
nothing else. The grader marks the rest of the group, equal texts included, and may get them wrong.
Agreement is over the whole class, marked answers included.
"""

import argparse
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from agreement import calibration_error, true_points, with_interval
from line_plot import line_plot

from rtefw import Answer, Grader, Mark, Question
from rtefw.grading.sheet import Sheet
from rtefw.plugin import Source
from rtefw.plugin.cleaning import clean
from rtefw_plugins.readers.semeval import SemevalXml

PERCENTS = (0, 2, 5, 10, 15, 20, 25, 30, 35, 40)


def read_classes(split: str) -> dict[str, list[Answer]]:
    """The answers to each question, with their true marks, in an order that says nothing of these."""
    pairs = SemevalXml(corpus="scientsbank").read(Source("semeval-2013").locate())
    classes = defaultdict(list)
    for pair in pairs:
        if pair.split == split:
            question = Question(pair.group, pair.question, pair.references)
            classes[pair.group].append(Answer(pair.id, question, pair.text, Mark(true_points(pair.gold))))
    for answers in classes.values():
        random.Random(0).shuffle(answers)
    return classes


def proposed_order(sheet: Sheet, answers: list[Answer], count: int) -> list[int]:
    rows = {clean(answer.text): row for row, answer in enumerate(answers)}
    marks = {}
    for _ in range(min(count, len(rows))):
        text = sheet.groups(marks)[0][0]
        marks[text] = answers[rows[text]].mark
    return [rows[text] for text in marks]


def outcomes(sheet: Sheet, answers: list[Answer], order: list[int], percent: int) -> np.ndarray:
    """For each answer: right in 2-way, right in points, marked, flagged, and the confidence."""
    marked = set(order[: len(answers) * percent // 100])
    shown = [answer if row in marked else replace(answer, mark=None) for row, answer in enumerate(answers)]
    grades = sheet.grade(shown)
    true = np.array([answer.mark.points for answer in answers])
    rows = [(grade.points, grade.by_teacher, grade.review, grade.confidence) for grade in grades]
    given, *rest = np.array(rows).T
    return np.array([(given == 1) == (true == 1), given == true, *rest])


def summarise(name: str, percent: int, questions: list[np.ndarray]) -> float:
    two_way, right, marked, flagged, confidence = np.hstack(questions)
    unmarked = marked == 0
    passed = unmarked & (flagged == 0)
    numbers = np.arange(len(questions)).repeat([question.shape[1] for question in questions])
    print(
        f"{name:9}{percent:5}%   {with_interval(two_way, numbers)}{right.mean():8.3f}"
        f"{passed.sum() / unmarked.sum():11.0%}{right[passed].mean():8.3f}"
        f"{calibration_error(confidence[unmarked], right[unmarked] == 1):7.3f}"
    )
    return two_way.mean()


def describe_groups(sheets: dict[str, Sheet], classes: dict[str, list[Answer]]) -> None:
    agreeing = []
    for id_, answers in classes.items():
        true = {clean(answer.text): answer.mark for answer in answers}
        agreeing += [true[text] == true[first] for first, *rest in sheets[id_].groups({}) for text in rest]
    texts = sum(len(sheet.texts) for sheet in sheets.values())
    print(f"Of {texts:,} distinct texts, {len(agreeing)} join a group, {sum(agreeing)} rightly.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", nargs="?", default="default")
    parser.add_argument("--split", default="unseen-domains")
    parser.add_argument("--plot", type=Path, help="where to write the curves, as SVG")
    options = parser.parse_args()
    classes = read_classes(options.split)
    sheets = Grader(options.model).sheets(answer for answers in classes.values() for answer in answers)
    describe_groups(sheets, classes)
    orders = {
        "proposed": {
            id_: proposed_order(sheets[id_], answers, len(answers) * PERCENTS[-1] // 100)
            for id_, answers in classes.items()
        },
        "random": {id_: list(range(len(answers))) for id_, answers in classes.items()},
    }
    print("Order    Marked   2-way (95% interval)    Points  Unflagged   right    ECE")
    curves = {
        f"{name} order": [
            summarise(
                name, percent, [outcomes(sheets[id_], classes[id_], order[id_], percent) for id_ in order]
            )
            for percent in PERCENTS
        ]
        for name, order in orders.items()
    }
    if options.plot:
        labels = "Answers marked by the teacher (%)", f"2-way agreement, model {Path(options.model).name}"
        options.plot.write_text(line_plot(PERCENTS, curves, *labels), encoding="utf-8")


if __name__ == "__main__":
    main()
