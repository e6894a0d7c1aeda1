"""From a class that has been read to a file of grades."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from rtefw.engine.model.chunks import remove_checkpoints
from rtefw.grading.classroom.batches import grade_in_batches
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
        return map(marking, class_file.stream()) if marking else class_file.stream()

    out = Path(path)
    format = checked_format(out, class_file, format, out_of)
    grades = grade_in_batches(answers, class_file.size, grader, out, jobs, scheduler)
    graded = zip(answers(), grades, strict=True)
    notes = write_grades(
        out, class_file, graded, format, assignment, out_of=out_of, accept_proposals=accept_proposals
    )
    remove_checkpoints(out)
    return notes
