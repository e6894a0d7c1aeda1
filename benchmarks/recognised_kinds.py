"""Whether recognising kinds and splitting references grades real answers as well as the kind `text` does.

    python benchmarks/recognised_kinds.py [MODEL] [--half tuning] [--answers N]

Each corpus in RTEFW_DATA is halved by question. Study only the tuning half, and report the other.
Only the questions that get another kind than `text`, or are split, are graded.
"""

import argparse
import json
import os
import random
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from agreement import true_points, with_interval
from rubrics import read_rows

from rtefw import Answer, Grader, Question, RubricItem
from rtefw.engine.folds import number_groups
from rtefw.grading.rubric import rubric_of
from rtefw.plugin import TEXT, Source
from rtefw_plugins.readers.semeval import SemevalXml

Marked = tuple[Question, str, float]
"""A question, an answer, and the share of the points that people gave it."""
EVOUNA_QUESTIONS = 800
EVOUNA_SYSTEMS = ("fid", "gpt35", "chatgpt", "gpt4", "newbing")


def data(path: str) -> Path:
    return Path(os.environ["RTEFW_DATA"], path)


def mohler() -> Iterator[Marked]:
    for row in read_rows("mohler", "mohler2011.csv"):
        if row["in_paper"] == "1":
            question = Question(row["question_id"], row["question"], (row["reference_answer"],), 5)
            yield question, row["student_answer"], float(row["score_avg"]) / 5


def evouna() -> Iterator[Marked]:
    rows = json.loads(data("evouna/TQ.json").read_text(encoding="utf-8"))
    for number, row in enumerate(rows[:EVOUNA_QUESTIONS]):
        if not row["improper"]:
            references = tuple(filter(str.strip, row["golden_answer"].split("/")))
            question = Question(str(number), row["question"], references)
            for system in EVOUNA_SYSTEMS:
                if row[f"answer_{system}"] and row[f"judge_{system}"] in (True, False):
                    yield question, row[f"answer_{system}"], float(row[f"judge_{system}"])


def saf() -> Iterator[Marked]:
    for path in sorted(data("saf/training").glob("*/*.xml")):
        root = ElementTree.parse(path).getroot()
        scores = [float(score.text) for score in root.iter("score")]
        references = tuple(reference.text for reference in root.iter("referenceAnswer"))
        question = Question(path.stem, root.findtext("questionText"), references, max(scores))
        for response, score in zip(root.iter("response"), scores, strict=True):
            yield question, response.text or "", score / question.points


def ads() -> Iterator[Marked]:
    for row in map(json.loads, data("ads/train.jsonl").read_text(encoding="utf-8").splitlines()):
        references = tuple(filter(None, (row[f"reference{number}"] for number in (1, 2, 3))))
        yield Question(row["q_id"], row["question"], references, 10), row["answer"], float(row["score"]) / 10


def semeval(corpus: str) -> Iterator[Marked]:
    for pair in SemevalXml(corpus=corpus).read(Source("semeval-2013").locate()):
        if pair.split == "train":
            yield Question(pair.group, pair.question, pair.references, 2), pair.text, true_points(pair.gold)


def corpora() -> dict[str, Iterator[Marked]]:
    training = {name: semeval(name.lower()) for name in ("SciEntsBank", "Beetle")}
    return {"Mohler": mohler(), "EVOUNA": evouna(), "SAF": saf(), "ADS": ads(), **training}


def kind_taken(question: Question) -> str:
    rubric = rubric_of(question)
    return "split" if rubric.is_split else rubric.kinds[0]


def taken(corpus: Iterator[Marked], half: str) -> list[Marked]:
    halved = (row for row in corpus if zlib.crc32(row[0].text.encode()) % 2 == (half == "tuning"))
    return [row for row in halved if kind_taken(row[0]) != TEXT]


def as_text(question: Question) -> Question:
    return replace(question, items=(RubricItem(question.references, points=question.points, kind=TEXT),))


def outcomes(grader: Grader, rows: list[Marked]) -> np.ndarray:
    """Shape (answers, 2): the error in the share of the points, and whether the answer is flagged."""
    grades = grader.grade(Answer("", question, text) for question, text, _ in rows)
    return np.array(
        [
            (abs((grade.points or 0) / question.points - share), grade.review)
            for grade, (question, _, share) in zip(grades, rows, strict=True)
        ]
    )


def print_row(name: str, rows: list[Marked], recognised: np.ndarray, text: np.ndarray) -> None:
    questions = number_groups([question.id for question, _, _ in rows])
    errors, flagged = np.stack([recognised, text]).transpose(2, 0, 1)
    rise = errors[0] - errors[1]
    cells = [
        f"{len(rows)} ({len(set(questions))})",
        " / ".join(f"{own.mean():.3f}" for own in errors),
        with_interval(rise, questions) if len(set(questions)) > 2 else f"{rise.mean():.3f}",
        " / ".join(f"{own.mean():.0%}" for own in flagged),
        " / ".join(f"{own.sum()} of {seen:.0f}" for own, seen in zip(
            (errors >= 0.5) & (flagged == 0), (1 - flagged).sum(axis=1), strict=True
        )),
    ]  # fmt: skip
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", nargs="?", default="default")
    parser.add_argument("--half", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--answers", type=int, help="the most to sample from each corpus")
    arguments = parser.parse_args()
    grader = Grader(arguments.model)
    print("Each pair is recognised / text. A bad mark is off by half the points or more.\n")
    print(
        "| Corpus | Answers (questions) | Mean error | Rise (95% interval) | Flagged | Bad among unflagged |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for name, corpus in corpora().items():
        if not (rows := taken(corpus, arguments.half)):
            print(f"| {name} | 0 | | | | |")
            continue
        rows = random.Random(0).sample(rows, min(arguments.answers or len(rows), len(rows)))
        recognised = outcomes(grader, rows)
        text = outcomes(grader, [(as_text(question), *rest) for question, *rest in rows])
        groups = defaultdict(list, {name: list(range(len(rows)))})
        for index, (question, _, _) in enumerate(rows):
            groups[f"{name}: {kind_taken(question)}"].append(index)
        for group, own in sorted(groups.items()):
            print_row(group, [rows[index] for index in own], recognised[own], text[own])


if __name__ == "__main__":
    main()
