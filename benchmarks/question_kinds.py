"""How often a grader gives the right points to hard answers of many kinds, with no kind set in the key.

python benchmarks/question_kinds.py [MODEL] [FILE] [--misses]

The file has the columns `kind` (a group, for the report only), `question`, `references` (with ` || ` between
them), `points`, `answer` and `expected_points`. The answers in the default file are model-written and
model-labelled, and the scorers were developed on them.
"""

import argparse
import csv
import math
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from rtefw import Answer, Grade, Grader, Question
from rtefw.grading.rubric import rubric_of

# Nothing in such a question need say that spelling counts, so the total leaves this group out.
NEEDS_A_KIND = "exact wording"


class Outcome(NamedTuple):
    answer: Answer
    expected: float
    grade: Grade

    @property
    def is_right(self) -> bool:
        return math.isclose(self.grade.points, self.expected, abs_tol=0.01)


def outcomes_by_group(grader: Grader, path: Path) -> dict[str, list[Outcome]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    answers = []
    for number, row in enumerate(rows, 2):
        references = tuple(row["references"].split(" || "))
        question = Question(f"row {number}", row["question"], references, float(row["points"]))
        answers.append(Answer("", question, row["answer"]))
    groups = defaultdict(list)
    for row, answer, grade in zip(rows, answers, grader.grade(answers), strict=True):
        groups[row["kind"]].append(Outcome(answer, float(row["expected_points"]), grade))
    return groups


def print_row(group: str, outcomes: list[Outcome]) -> None:
    right = sum(outcome.is_right for outcome in outcomes) / len(outcomes)
    flagged = sum(outcome.grade.review for outcome in outcomes) / len(outcomes)
    unseen = sum(not (outcome.is_right or outcome.grade.review) for outcome in outcomes)
    print(f"| {group} | {len(outcomes)} | {right:.1%} | {flagged:.1%} | {unseen} |")


def print_miss(outcome: Outcome) -> None:
    question, grade = outcome.answer.question, outcome.grade
    print(
        f"\n{question.id} ({', '.join(rubric_of(question).kinds)}): {question.text}\n"
        f"  reference: {' || '.join(question.references)}\n  answer: {outcome.answer.text}\n"
        f"  {grade.points:g} in place of {outcome.expected:g}, {'flagged' if grade.review else 'UNFLAGGED'}. "
        f"{grade.reason}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", nargs="?", default="default")
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_name("question-kinds.csv"))
    parser.add_argument("--misses", action="store_true", help="also print each wrong mark")
    arguments = parser.parse_args()
    groups = outcomes_by_group(Grader(arguments.model), arguments.file)
    counted = [outcome for group, own in groups.items() if group != NEEDS_A_KIND for outcome in own]
    print("| Group | Answers | Right | Flagged | Wrong and unflagged |\n|---|--:|--:|--:|--:|")
    for group, own in sorted(groups.items()):
        print_row(group, own)
    if counted:
        print_row(f"All but {NEEDS_A_KIND}", counted)
    if arguments.misses:
        for own in groups.values():
            for outcome in own:
                if not outcome.is_right:
                    print_miss(outcome)


if __name__ == "__main__":
    main()
