"""How long grading takes: one answer, many answers, and regrading a question after a mark.

    python benchmarks/grading.py [MODEL] [ANSWERS]

The many answers are all different: each joins halves of two of SciEntsBank's. They are graded in parts.
"""

import random
import resource
import sys
from collections.abc import Iterator
from itertools import islice

from simulated_teacher import read_classes
from timing import timed

from rtefw import Answer, Grader, Mark

PART = 5000


def spliced(classes: list[list[Answer]]) -> Iterator[Answer]:
    generator = random.Random(0)
    for number in range(sys.maxsize):
        first, second = generator.sample(classes[number // 500 % len(classes)], 2)
        start, end = first.text.split(), second.text.split()
        text = " ".join([*start[: len(start) // 2], *end[len(end) // 2 :], str(number)])
        yield Answer("", first.question, text)


def main(model: str, count: int) -> None:
    grader, classes = Grader(model), list(read_classes("train").values())
    answers = spliced(classes)
    seconds, _ = timed(lambda: grader.grade([next(answers)]))
    print(f"The first answer: {seconds:.2f} s")
    seconds, _ = timed(lambda: [grader.grade([next(answers)]) for _ in range(200)])
    print(f"One answer: {seconds / 200 * 1000:.2f} ms")
    sizes = [min(PART, count - start) for start in range(0, count, PART)]
    seconds, _ = timed(lambda: sum(len(grader.grade(islice(answers, size))) for size in sizes))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{count:,} answers: {seconds:.1f} s, {megabytes:.0f} MB at most")
    for students, marked in ((30, 6), (300, 60), (3000, 600)):
        [sheet] = grader.sheets(islice(spliced(classes[:1]), students)).values()
        marks = {text: Mark(row % 3 / 2) for row, text in enumerate(sheet.texts[:marked])}
        seconds, _ = timed(lambda it=sheet, marks=marks: (it.grades(marks), it.groups(marks)), repeats=2)
        print(f"Regrading and reordering {students:,} answers with {marked} marks: {seconds:.3f} s")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "light", int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000)
