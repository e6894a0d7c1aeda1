"""From a class that has been read to a file of grades."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from rtefw.grading.classroom.batches import grades_in_batches
from rtefw.grading.classroom.class_file import ClassFile
from rtefw.grading.classroom.output import checked_format, write_grades
from rtefw.grading.grader import Grader
from rtefw.grading.records import Answer


def grade_to_file(
    path: str | os.PathLike[str],
    class_file: ClassFile,
    grader: Grader,
    *,
    format: str | None = None,
    assignment: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    marking: Callable[[Answer], Answer] | None = None,
) -> list[str]:
    """Grade a class of any size as `rtefw grade` does, and return what the teacher should know of the file.

    `marking` may put a mark on an answer. A run for the same `path` that was killed is resumed.
    """

    def answers() -> Iterator[Answer]:
        return map(marking, class_file.stream()) if marking else class_file.stream()

    out, total = Path(path), class_file.size
    format = checked_format(out, class_file, format)
    with grades_in_batches(answers, total, grader, out, jobs, scheduler) as grades:
        return write_grades(out, class_file, zip(answers(), grades, strict=True), format, assignment)
