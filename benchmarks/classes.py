"""Classes of any size, as answers and as the files of `rtefw grade`."""

import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from rtefw import Answer, Question
from rtefw.files.spreadsheet import write_rows


def spliced(classes: Sequence[Sequence[Answer]]) -> Iterator[Answer]:
    """Answers without end, all different: each joins halves of two real ones. The question changes at 500."""
    generator = random.Random(0)
    for number in range(sys.maxsize):
        first, second = generator.sample(classes[number // 500 % len(classes)], 2)
        # Chinese has no spaces to cut at.
        gap = " " if first.text.isascii() else ""
        start, end = (it.text.split() if gap else it.text for it in (first, second))
        text = gap.join([*start[: len(start) // 2], *end[len(end) // 2 :], str(number)])
        yield Answer("", first.question, text)


def write_class(folder: Path, questions: Iterable[Question], answers: Iterable[Answer]) -> list[object]:
    """The arguments of `rtefw` that grade these answers."""
    key = ([it.id, it.text, reference] for it in questions for reference in it.references)
    write_rows(folder / "key.csv", chain([["question_id", "question", "reference_answer"]], key))
    rows = ([it.student, it.question.id, it.question.text, it.text] for it in answers)
    write_rows(folder / "answers.csv", chain([["student", "question_id", "question", "answer"]], rows))
    return ["grade", folder / "answers.csv", "--key", folder / "key.csv", "--out", folder / "grades.csv"]
