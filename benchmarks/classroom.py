"""How long `rtefw grade` takes for 30 students and 10 questions, start-up included.

    python benchmarks/classroom.py [MODEL]

The answers are real ones, from SciEntsBank's unseen domains. The first run may download the model.
"""

import statistics
import sys
import tempfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from command_cost import measured_command
from simulated_teacher import read_classes

from rtefw import Answer, Question
from rtefw.files.spreadsheet import write_rows

STUDENTS, QUESTIONS, RUNS = 30, 10, 3


def write_class(folder: Path, questions: Iterable[Question], answers: Iterable[Answer]) -> list[object]:
    """The arguments of `rtefw` that grade these answers."""
    key = ([it.id, it.text, reference] for it in questions for reference in it.references)
    write_rows(folder / "key.csv", chain([["question_id", "question", "reference_answer"]], key))
    rows = ([it.student, it.question.id, it.question.text, it.text] for it in answers)
    write_rows(folder / "answers.csv", chain([["student", "question_id", "question", "answer"]], rows))
    return ["grade", folder / "answers.csv", "--key", folder / "key.csv", "--out", folder / "grades.csv"]


def main(model: str) -> None:
    large = [it for _, it in sorted(read_classes("unseen-domains").items()) if len(it) >= STUDENTS]
    classes = large[:: len(large) // QUESTIONS][:QUESTIONS]
    answers = (
        Answer(f"Student {number + 1:02}", it[number].question, it[number].text)
        for number in range(STUDENTS)
        for it in classes
    )
    with tempfile.TemporaryDirectory() as folder:
        arguments = write_class(Path(folder), (it[0].question for it in classes), answers)
        first, *later = (measured_command(*arguments, "--model", model) for _ in range(1 + RUNS))
    seconds, cpu_seconds, megabytes = map(statistics.median, zip(*later, strict=True))
    print(
        f"{model}, {STUDENTS} students by {QUESTIONS} questions: {seconds:.2f} s "
        f"({cpu_seconds:.2f} s of CPU), {megabytes:.0f} MB, as the median of {RUNS} runs. "
        f"The run before them took {first.seconds:.2f} s."
    )


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "light")
