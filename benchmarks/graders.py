"""How often a grader is right on questions that it has never seen, as `rtefw grade` gives its labels.

python benchmarks/graders.py [MODEL]
"""

import sys
from collections import defaultdict

import numpy as np

from rtefw import Answer, Grader, Question
from rtefw.evaluation.calibration import Calibration
from rtefw.evaluation.target import Target
from rtefw.experiment.study import plan_studies
from rtefw.plugin import Pair
from rtefw.recipe.load import load_recipe

POINTS = {"correct": 1.0, "partially_correct_incomplete": 0.5}


def with_interval(hits: np.ndarray, pairs: list[Pair]) -> str:
    """The mean, and its 95% interval from resampling the questions."""
    by_question = defaultdict(list)
    for hit, pair in zip(hits, pairs, strict=True):
        by_question[pair.group].append(hit)
    sums, sizes = np.array([(sum(it), len(it)) for it in by_question.values()]).T
    draws = np.random.default_rng(0).integers(len(sizes), size=(2000, len(sizes)))
    low, high = np.quantile(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1), [0.025, 0.975])
    return f"{hits.mean():.3f} ({low:.3f} to {high:.3f})"


def report(grader: Grader, name: str, pairs: list[Pair]) -> None:
    grades = grader.grade(
        Answer(it.id, Question(it.group, it.question, it.references), it.text) for it in pairs
    )
    both = list(zip(grades, pairs, strict=True))
    hits = {}
    for ways in (5, 3, 2):
        fold = Target("entailment", ways).coarsen
        hits[ways] = np.array([fold(grade.label) == fold(pair.gold) for grade, pair in both])
    right = np.array([grade.points == POINTS.get(pair.gold, 0) for grade, pair in both])
    calibration = Calibration(np.array([it.confidence for it in grades]), right, np.zeros(len(pairs), int))
    passed = np.array([not it.review for it in grades])
    accuracies = ", ".join(f"{ways}-way {with_interval(it, pairs)}" for ways, it in hits.items())
    print(
        f"{name}: {accuracies}; points right {right.mean():.3f}, "
        f"ECE {calibration(np.ones((1, 1)))['ece'][0]:.3f}; flagged {1 - passed.mean():.0%}; "
        f"of the rest, 2-way {hits[2][passed].mean():.3f} and points {right[passed].mean():.3f}",
        flush=True,
    )


if __name__ == "__main__":
    grader = Grader(sys.argv[1] if sys.argv[1:] else "default")
    [study] = plan_studies(load_recipe("grader-light"))
    for test_set, rows in study.final.tests.items():
        if test_set.split != "unseen-answers":
            report(grader, " ".join(test_set), study.at(rows))
