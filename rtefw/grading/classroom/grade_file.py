"""From a class that has been read to a file of grades."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from rtefw.grading.classroom.batches import grades_in_batches
from rtefw.grading.classroom.class_file import ClassFile
from rtefw.grading.classroom.output import checked_format, write_grades
from rtefw.grading.grader import Grader
from rtefw.grading.records import Answer

_MOST_ANSWERS_HELD = 10_000


def grade_to_file(
    path: str | os.PathLike[str],
    class_file: ClassFile,
    grader: Grader,
    *,
    format: str | None = None,
    assignment: str | None = None,
    out_of: float | None = None,
    accept_proposals: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    marking: Callable[[Answer], Answer] | None = None,
) -> list[str]:
    """Grade a class of any size as `rtefw grade` does, and return what the teacher should know of the file.

    The file is written by `write_grades`. `marking` may put a mark on an answer. A run for the same `path`
    that was killed is resumed.
    """

    def answers() -> Iterable[Answer]:
        return map(marking, answers_of(class_file)) if marking else answers_of(class_file)

    out = Path(path)
    format = checked_format(out, class_file, format, out_of)
    with grades_in_batches(answers, class_file.size, grader, out, jobs, scheduler) as grades:
        graded = zip(answers(), grades, strict=True)
        return write_grades(
            out, class_file, graded, format, assignment, out_of=out_of, accept_proposals=accept_proposals
        )


def answers_of(class_file: ClassFile) -> Iterable[Answer]:
    """An ordinary class is read once and kept. A very large one is read for each pass, to bound memory."""
    return class_file.answers if class_file.size <= _MOST_ANSWERS_HELD else class_file.stream()
