"""How well rubric items of the kind `text` are scored in answers that make several points.

    python benchmarks/rubrics.py asap MODEL... [--answers N]     the test: ASAP-SAS prompts 1 and 5
    python benchmarks/rubrics.py fit MODEL... [--answers N]      the weights of rtefw/grading/text_items.py

The weights are fitted to rubrics.yaml, and to rubrics made by joining related questions of SciEntsBank's
training set and of Mohler. A joined answer meets the items whose questions it answers rightly.
"""

import argparse
import csv
import os
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from rtefw import Answer, Grader, Question, RubricItem
from rtefw.grading import text_items
from rtefw.plugin import Source
from rtefw.plugin.cleaning import clean
from rtefw_plugins.readers.semeval import SemevalXml

# The score for 0, 1, 2... items, by the `rule` of each prompt.
ASAP_RULES = {"1": (0, 1, 2, 3), "5": (0, 1, 1, 2, 3)}
JOINED_ITEMS = 4


class Labelled(NamedTuple):
    question: str
    items: list[RubricItem]
    answers: list[str]
    met: list[list[bool]]
    """For each answer, whether it meets each item."""


def read_rows(folder: str, name: str) -> list[dict[str, str]]:
    with Path(os.environ["RTEFW_DATA"], folder, name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def written() -> dict[str, list[Labelled]]:
    rubrics = defaultdict(list)
    for rubric in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")):
        items = [RubricItem((text,)) for text in rubric["items"]]
        lines = [line.split("| ") for line in rubric["answers"]]
        met = [[str(number + 1) in numbers for number in range(len(items))] for numbers, _ in lines]
        rubrics[rubric["set"]].append(Labelled(rubric["question"], items, [text for _, text in lines], met))
    return rubrics


def joined(questions: dict[tuple[str, str], list[tuple[str, bool]]], count: int) -> list[Labelled]:
    """`questions` has answers, and whether each is right, by question and reference. Neighbours join."""
    generator, keys, rubrics = random.Random(0), list(questions), []
    for start in range(0, len(keys) - JOINED_ITEMS + 1, JOINED_ITEMS):
        own, answers, met = keys[start : start + JOINED_ITEMS], [], []
        for _ in range(count):
            chosen = {key: generator.choice(questions[key]) for key in generator.sample(own, 3)}
            answers.append(" ".join(f"{text.rstrip('.')}." for text, _ in chosen.values()))
            met.append([key in chosen and chosen[key][1] for key in own])
        items = [RubricItem((reference,)) for _, reference in own]
        rubrics.append(
            Labelled(" ".join(dict.fromkeys(question for question, _ in own)), items, answers, met)
        )
    return rubrics


def development_sets(count: int) -> dict[str, list[Labelled]]:
    """Partly right answers are left out, as they neither meet an item nor miss it."""
    science, mohler = defaultdict(list), defaultdict(list)
    for pair in SemevalXml(corpus="scientsbank").read(Source("semeval-2013").locate()):
        if pair.split == "train" and pair.gold != "partially_correct_incomplete":
            science[pair.question, pair.references[0]].append((pair.text, pair.gold == "correct"))
    for row in read_rows("mohler", "mohler2011.csv"):
        if row["in_paper"] == "1" and not 2.5 < (score := float(row["score_avg"])) < 4.5:
            text = clean(row["student_answer"])
            mohler[row["question"], clean(row["reference_answer"])].append((text, score > 4))
    return written() | {"SciEntsBank": joined(science, count), "Mohler": joined(mohler, count)}


def fit(models: list[str], count: int) -> None:
    """One set of weights serves every model."""
    sets = {}
    for model in models:
        grader = Grader(model)
        for name, rubrics in development_sets(count).items():
            measures, met = [], []
            for rubric in rubrics:
                judged = text_items.judge(grader.model, rubric.items, rubric.question, rubric.answers)
                measures += [item.measures for item in judged]
                met += list(np.transpose(rubric.met))
            sets[model, name] = np.vstack(measures), np.concatenate(met)

    def fitted(without: str = "") -> LogisticRegression:
        measures, met = zip(*(both for (_, name), both in sets.items() if name != without), strict=True)
        weights = np.concatenate([np.full(len(labels), 1000 / len(labels)) for labels in met])
        return LogisticRegression(max_iter=1000).fit(np.vstack(measures), np.concatenate(met), weights)

    print("Model    Set left out  Items    AUC  Kappa")
    for (model, name), (measures, met) in sets.items():
        chances = fitted(without=name).predict_proba(measures)[:, 1]
        kappa = cohen_kappa_score(met, chances > 0.5)
        print(f"{model:9}{name:12}{len(met):7}{roc_auc_score(met, chances):7.3f}{kappa:7.2f}")
    final = fitted()
    print("Weights", final.coef_[0].round(2), "and intercept", final.intercept_[0].round(2))


def asap(grader: Grader, count: int | None) -> None:
    print("Prompt  Answers  Kappa  Mean score  People's  Flagged")
    for id_, rule in ASAP_RULES.items():
        rubric, rows = (
            [row for row in read_rows("asap-sas", name) if row["question_id"] == id_]
            for name in ("rubric.csv", "answers.csv")
        )
        rows = random.Random(0).sample(rows, count) if count else rows
        items = tuple(RubricItem((row["item"],)) for row in rubric)
        question = Question(id_, rubric[0]["question"], points=len(rule) - 1, items=items)
        grades = grader.grade(Answer(row["id"], question, row["answer"]) for row in rows)
        given, true = [rule[int(grade.points)] for grade in grades], [int(row["score"]) for row in rows]
        kappa = cohen_kappa_score(true, given, labels=range(4), weights="quadratic")
        flagged = np.mean([grade.review for grade in grades])
        print(f"{id_:6}{len(rows):9}{kappa:7.3f}{np.mean(given):12.2f}{np.mean(true):10.2f}{flagged:9.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("task", choices=["asap", "fit"])
    parser.add_argument("models", nargs="+")
    parser.add_argument("--answers", type=int, help="how many to sample for each rubric")
    options = parser.parse_args()
    if options.task == "fit":
        fit(options.models, options.answers or 4)
    else:
        for model in options.models:
            asap(Grader(model), options.answers)


if __name__ == "__main__":
    main()
