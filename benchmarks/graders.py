"""How often a grader is right on questions that it has never seen, as `rtefw grade` gives its labels.

python benchmarks/graders.py [MODEL]
"""

import sys

import numpy as np
from agreement import calibration_error, true_points, with_interval

from rtefw import Answer, Grader, Question
from rtefw.engine.folds import number_groups
from rtefw.engine.recipe.load import load_recipe
from rtefw.engine.target import Target
from rtefw.experiment.dataset import load_datasets
from rtefw.plugin import Pair


def report(grader: Grader, name: str, pairs: list[Pair]) -> None:
    grades = grader.grade(
        Answer(pair.id, Question(pair.group, pair.question, pair.references), pair.text) for pair in pairs
    )
    both = list(zip(grades, pairs, strict=True))
    hits = {}
    for ways in (5, 3, 2):
        fold = Target("entailment", ways).coarsen
        hits[ways] = np.array([fold(grade.label) == fold(pair.gold) for grade, pair in both])
    right = np.array([grade.points == true_points(pair.gold) for grade, pair in both])
    error = calibration_error(np.array([grade.confidence for grade in grades]), right)
    questions = number_groups([pair.group for pair in pairs])
    passed = np.array([not grade.review for grade in grades])
    accuracies = ", ".join(f"{ways}-way {with_interval(hit, questions)}" for ways, hit in hits.items())
    print(
        f"{name}: {accuracies}; points right {right.mean():.3f}, "
        f"ECE {error:.3f}; flagged {1 - passed.mean():.0%}; "
        f"of the rest, 2-way {hits[2][passed].mean():.3f} and points {right[passed].mean():.3f}",
        flush=True,
    )


if __name__ == "__main__":
    grader = Grader(sys.argv[1] if sys.argv[1:] else "default")
    [dataset] = load_datasets(load_recipe("grader-light"))
    for test_set, rows in dataset.final.tests.items():
        if test_set.split != "unseen-answers":
            report(grader, " ".join(test_set), dataset.at(rows))
