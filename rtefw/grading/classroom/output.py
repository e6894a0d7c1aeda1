"""Writing grades: a row for each answer, or a gradebook with a row for each student."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rtefw.errors import RtefwError, suggest
from rtefw.files.atomic import staged
from rtefw.files.output import check_output
from rtefw.files.spreadsheet import write_rows
from rtefw.files.xlsx import write_workbook
from rtefw.grading.classroom.class_file import ClassFile
from rtefw.grading.classroom.given_marks import PROPOSED
from rtefw.grading.classroom.gradebooks import CANVAS_IDS, MOODLE_IDS, Row, canvas_rows, moodle_rows
from rtefw.grading.classroom.notes import counted, listed
from rtefw.grading.classroom.totals import Total, Totals
from rtefw.grading.records import Answer, Grade

Graded = Iterable[tuple[Answer, Grade]]


@dataclass(frozen=True)
class Format:
    description: str
    suffix: str
    gradebook: Callable[[Sequence[Total], str], Iterable[Row]] | None = None
    ids: Collection[str] = ()
    """The fields by which a gradebook's system can find a student."""
    advice: str = ""


FORMATS = {
    "csv": Format("Every answer, as CSV", ".csv"),
    "xlsx": Format("Every answer and each student's total, for Excel", ".xlsx"),
    "jsonl": Format("Every answer, as JSON Lines", ".jsonl"),
    "moodle": Format(
        "Totals to import into Moodle",
        ".csv",
        moodle_rows,
        MOODLE_IDS,
        "In Moodle's import, map both '{0}' and 'Feedback: {0}': feedback alone wipes the grades.",
    ),
    "canvas": Format(
        "Totals to import into Canvas",
        ".csv",
        canvas_rows,
        CANVAS_IDS,
        "Canvas makes a new assignment unless one is titled '{0}'. --assignment sets the title.",
    ),
}

_COLUMNS = ("student", "question_id", "answer", "label", "score", "points", "confidence", "review", "reason")
_IDENTITY = ("email", "username", "id_number", "canvas_id", "section")


def choose_format(path: Path, name: str | None = None) -> str:
    """The format of that name, which must suit the file's ending, or else the one that the ending implies."""
    suiting = [it for it, format_ in FORMATS.items() if format_.suffix == path.suffix.lower()]
    if name is None and not suiting:
        raise RtefwError(f"{path}: end the name in .csv, .xlsx or .jsonl, to say what should be written.")
    if name is not None and name not in FORMATS:
        raise RtefwError(f"no format is named '{name}'. {suggest(name, FORMATS)}")
    if name is not None and suiting and name not in suiting:
        raise RtefwError(f"{path}: the format {name} is for a name that ends in {FORMATS[name].suffix}.")
    return name or suiting[0]


def obstacle(class_file: ClassFile, name: str) -> str:
    """Why this class cannot be written in a format, or nothing if it can."""
    if not FORMATS[name].gradebook:
        return ""
    if class_file.roll.fields.isdisjoint(FORMATS[name].ids):
        return (
            f"{name.title()} finds a student by email address, username or id, and the answers have none. "
            "Add a column `email` to them."
        )
    if shared := class_file.roll.students.shared_ids:
        return (
            f"{name.title()} could not tell apart the students who share {listed(shared)}. Give each their "
            "own email or id in the answers."
        )
    if class_file.quiz.missing:
        return (
            f"The totals would lack {listed(class_file.quiz.missing)}, which the key does not have. Add a "
            "row for each to the key, with an empty reference if it should not count."
        )
    return ""


def checked_format(out: Path, class_file: ClassFile, name: str | None) -> str:
    """The format to write in, once nothing stands in the way of it."""
    name = choose_format(out, name)
    check_output(out, class_file.inputs)
    if reason := obstacle(class_file, name):
        raise RtefwError(f"{class_file.source.path}: {reason}")
    return name


def write_grades(
    path: str | os.PathLike[str],
    class_file: ClassFile,
    graded: Graded,
    format: str | None = None,
    assignment: str | None = None,
) -> list[str]:
    """Write the whole file or nothing, and return what the teacher should know of it."""
    out = Path(path)
    name = checked_format(out, class_file, format)
    flagged = 0

    def counting() -> Iterator[tuple[Answer, Grade]]:
        nonlocal flagged
        grade = None
        for answer, grade in graded:
            flagged += grade.review
            yield answer, grade
        if grade is None:
            raise RtefwError(f"{out}: there are no grades to write. A `zip` can be gone through only once.")

    title = assignment or class_file.source.path.stem
    notes = _write(out, class_file, counting(), name, title)
    return [
        *notes,
        f"{counted(flagged, 'flagged answer')} {'is' if flagged == 1 else 'are'} still unreviewed.",
    ]


def _write(out: Path, class_file: ClassFile, graded: Graded, name: str, title: str) -> list[str]:
    totals = Totals()
    fields = [field for field in _IDENTITY if field in class_file.roll.fields]
    details = [*fields, class_file.roll.attempt_field] if class_file.roll.rule == "all" else fields
    if gradebook := FORMATS[name].gradebook:
        for answer, grade in graded:
            totals.add(answer, grade)
        students = list(totals)
        write_rows(out, gradebook(students, title))
        return [FORMATS[name].advice.format(title), *_uneven(students)]
    if name == "csv":
        write_rows(out, _answer_rows(graded, details), for_excel=True)
    elif name == "xlsx":
        answers = _answer_rows(totals.adding(graded), details)
        write_workbook(out, {"Answers": answers, "Totals": _total_rows(totals, fields, class_file.quiz.ids)})
    else:
        _write_json_lines(out, _answer_rows(graded, details))
    return []


def _answer_rows(graded: Graded, fields: Sequence[str]) -> Iterator[Row]:
    yield [*_COLUMNS, "max_points", PROPOSED, *fields]
    for answer, grade in graded:
        yield [
            answer.student,
            answer.question.id,
            answer.text,
            grade.label,
            grade.score,
            _plain(grade.points),
            round(grade.confidence, 4),
            "yes" if grade.review else "no",
            grade.reason,
            _plain(answer.question.points),
            None if grade.by_teacher else _plain(grade.points),
            *(answer.identity.get(field, "") for field in fields),
        ]


def _total_rows(totals: Iterable[Total], fields: Sequence[str], ids: Sequence[str]) -> Iterator[Row]:
    yield ["student", *fields, "points", "out_of", "unreviewed", *ids]
    for total in totals:
        parts = (part.points if (part := total.parts.get(id_)) else None for id_ in ids)
        identity = (total.identity.get(field, "") for field in fields)
        yield [total.student, *identity, total.points, total.out_of, total.to_review, *parts]


def _write_json_lines(out: Path, rows: Iterator[Row]) -> None:
    header = next(rows)
    with staged(out) as stage, stage.open("w", encoding="utf-8", errors="replace", newline="") as file:
        for row in rows:
            file.write(json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) + "\n")


def _uneven(totals: Sequence[Total]) -> list[str]:
    most = max(total.out_of for total in totals)
    fewer = [total.student for total in totals if total.out_of < most]
    return (
        [f"Check those who were given fewer than {most:g} points' worth: {listed(fewer)}."] if fewer else []
    )


def _plain(points: float) -> float:
    return int(points) if float(points).is_integer() else points
