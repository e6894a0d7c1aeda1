"""Writing grades: a row for each answer, or a gradebook with a row for each student."""

import json
import math
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rtefw.errors import RtefwError, suggest
from rtefw.files.output import (
    BLANK_CHECKSUM,
    check_output,
    check_unedited,
    with_checksum_column,
    write_with_checksum,
)
from rtefw.files.spreadsheet import write_rows
from rtefw.files.xlsx import write_workbook
from rtefw.grading.classroom import gradebooks
from rtefw.grading.classroom.class_file import ClassFile
from rtefw.grading.classroom.given_marks import ITEM_MARKS, PROPOSED
from rtefw.grading.classroom.gradebooks import Gradebook, Row
from rtefw.grading.classroom.notes import counted, listed
from rtefw.grading.classroom.read_back import UNSETTLED
from rtefw.grading.classroom.totals import Total, Totals
from rtefw.grading.records import Answer, Grade, ItemGrade
from rtefw.grading.rubric import rubric_of

Graded = Iterable[tuple[Answer, Grade]]


@dataclass(frozen=True)
class Format:
    description: str
    suffix: str
    gradebook: Callable[[Sequence[Total], str, float | None], Gradebook] | None = None
    ids: Collection[str] = ()
    """The fields by which a gradebook's system can find a student."""


FORMATS = {
    "csv": Format("Every answer, as CSV", ".csv"),
    "xlsx": Format("Every answer and each student's total, for Excel", ".xlsx"),
    "jsonl": Format("Every answer, as JSON Lines", ".jsonl"),
    "moodle": Format(
        "Totals to import into Moodle", ".csv", gradebooks.moodle_gradebook, gradebooks.MOODLE_IDS
    ),
    "canvas": Format(
        "Totals to import into Canvas",
        ".csv",
        gradebooks.canvas_gradebook,
        gradebooks.CANVAS_IDS + gradebooks.NAMES,
    ),
}

_COLUMNS = ("student", "question_id", "answer", "label", "score", "points", "confidence", "review", "reason")
_ITEM_COLUMNS = ("items", "feedback", ITEM_MARKS)
_IDENTITY = ("email", "username", "id_number", "canvas_id", "section")
_NEEDS_MARK = "needs a mark"


def choose_format(path: Path, name: str | None = None, out_of: float | None = None) -> str:
    """The format of that name, which must suit the file's ending, or else the one that the ending implies."""
    suiting = [known for known, format_ in FORMATS.items() if format_.suffix == path.suffix.lower()]
    if name is None and not suiting:
        raise RtefwError(f"{path}: end the name in .csv, .xlsx or .jsonl, to say what should be written.")
    if name is not None and name not in FORMATS:
        raise RtefwError(f"no format is named '{name}'. {suggest(name, FORMATS)}")
    if name is not None and suiting and name not in suiting:
        raise RtefwError(f"{path}: the format {name} is for a name that ends in {FORMATS[name].suffix}.")
    name = name or suiting[0]
    if out_of is not None and not FORMATS[name].gradebook:
        raise RtefwError("--out-of scales a gradebook. Add --format moodle or --format canvas.")
    if out_of is not None and not 0 < out_of < math.inf:
        raise RtefwError(f"A gradebook cannot be out of {out_of:g}. Give a number above 0.")
    return name


def obstacle(class_file: ClassFile, name: str) -> str:
    """Why this class cannot be written in a format, or nothing if it can."""
    if not FORMATS[name].gradebook:
        return ""
    if class_file.identity_fields.isdisjoint(FORMATS[name].ids):
        return f"{name.title()} has nothing to find these students by. Add a column `email` to the answers."
    return class_file.gradebook_obstacle


def checked_format(out: Path, class_file: ClassFile, name: str | None, out_of: float | None) -> str:
    """The format to write in, after every check that needs no grades."""
    name = choose_format(out, name, out_of)
    check_output(out, class_file.inputs)
    check_unedited(out)
    if reason := obstacle(class_file, name):
        raise RtefwError(f"{class_file.path}: {reason}")
    return name


def write_grades(
    path: str | os.PathLike[str],
    class_file: ClassFile,
    graded: Graded,
    format: str | None = None,
    assignment: str | None = None,
    *,
    out_of: float | None = None,
    accept_proposals: bool = False,
) -> list[str]:
    """Write the whole file or nothing, and return what the teacher should know of it.

    An existing file is replaced only if it is an unchanged output of rtefw. The formats `moodle` and `canvas`
    give totals out of `out_of`. They need a mark on every answer that could not be read and, unless
    `accept_proposals`, on every flagged one.
    """
    out = Path(path)
    name = checked_format(out, class_file, format, out_of)
    unreviewed = _Unreviewed()
    graded = unreviewed.counting(graded)
    if make_gradebook := FORMATS[name].gradebook:
        totals = Totals()
        for answer, grade in graded:
            totals.add(answer, grade)
        rows, notes = make_gradebook(list(totals), assignment or class_file.path.stem, out_of)
        unreviewed.check_for_gradebook(out, accept_proposals)
        write_with_checksum(out, lambda stage: write_rows(stage, rows))
        return [*notes, *unreviewed.notes()]
    write = {"csv": _write_csv, "xlsx": _write_workbook, "jsonl": _write_json_lines}[name]
    write_with_checksum(out, lambda stage: write(stage, class_file, graded))
    return list(unreviewed.notes())


@dataclass
class _Unreviewed:
    """The answers that still need the teacher. They are counted as they are written, to bound memory."""

    flagged: int = 0
    unreadable: list[str] = field(default_factory=list)

    def counting(self, graded: Graded) -> Iterator[tuple[Answer, Grade]]:
        grade = None
        for answer, grade in graded:
            self.flagged += grade.review
            if grade.needs_mark:
                self.unreadable.append(f"{answer.student}, {answer.question.id}")
            yield answer, grade
        if grade is None:
            raise RtefwError("There are no grades to write. A `zip` can be gone through only once.")

    def check_for_gradebook(self, out: Path, accept_proposals: bool) -> None:
        if self.unreadable:
            raise RtefwError(
                f"{out.name} is not written: the grader could not read "
                f"{counted(len(self.unreadable), 'answer')}, and proposes no mark for "
                f"{listed(self.unreadable)}. Give yours, with `rtefw review` or in a sheet of grades."
            )
        if self.flagged and not accept_proposals:
            raise RtefwError(
                f"{out.name} is not written: {self._flagged_note()} Check them with `rtefw review`, or add "
                "--accept-proposals to take the grader's marks unchecked."
            )

    def notes(self) -> Iterator[str]:
        if self.unreadable:
            yield f"NO POINTS until you mark them, as the grader cannot read them: {listed(self.unreadable)}."
        yield self._flagged_note()

    def _flagged_note(self) -> str:
        verb = "is" if self.flagged == 1 else "are"
        return f"{counted(self.flagged, 'flagged answer')} {verb} still unreviewed."


def _write_csv(path: Path, class_file: ClassFile, graded: Graded) -> None:
    write_rows(path, with_checksum_column(_answer_rows(class_file, graded)), for_excel=True)


def _write_json_lines(path: Path, class_file: ClassFile, graded: Graded) -> None:
    rows = with_checksum_column(_answer_rows(class_file, graded, _item_records))
    header = next(rows)
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        for row in rows:
            file.write(json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) + "\n")


def _write_workbook(path: Path, class_file: ClassFile, graded: Graded) -> None:
    totals = Totals()

    def adding_up() -> Iterator[tuple[Answer, Grade]]:
        for answer, grade in graded:
            totals.add(answer, grade)
            yield answer, grade

    # The sheets are written in order, so the totals are complete when theirs begins.
    sheets = {"Answers": _answer_rows(class_file, adding_up()), "Totals": _total_rows(class_file, totals)}
    write_workbook(path, sheets, comment=BLANK_CHECKSUM)


def _items_in_words(items: Sequence[ItemGrade]) -> str:
    described = []
    for item in items:
        verdicts = (
            ("Missed", "Partly met", "Met") if item.out_of > 0 else ("No penalty", "Penalty", "Penalty")
        )
        verdict = verdicts[(item.share > 0) + (item.share == 1)]
        words = ", ".join(f'"{words}"' for words in item.evidence)
        described.append(f"{verdict}: {item.name} ({item.points:.3g} of {item.out_of:.3g}) {words}".strip())
    return " | ".join(described)


def _item_records(items: Sequence[ItemGrade]) -> list[dict[str, object]]:
    return [asdict(item) | {"confidence": round(item.confidence, 4)} for item in items]


def _answer_rows(
    class_file: ClassFile, graded: Graded, show: Callable[[Sequence[ItemGrade]], object] = _items_in_words
) -> Iterator[Row]:
    fields = [*_identity_fields(class_file), *filter(None, [class_file.attempt_field])]
    has_items = any(question.items or not rubric_of(question).is_plain for question in class_file.questions)
    # When the grades are read back, a multiple-choice question is known by the options in its wording.
    choices = {
        asked.id: item.text for item, asked in class_file.quiz.questions.items() if item.choice is not None
    }
    unsettled = [class_file.unsettled] if class_file.unsettled else []
    extra = [*_ITEM_COLUMNS * has_items, *["question"] * bool(choices), *[UNSETTLED] * len(unsettled)]
    yield [*_COLUMNS, "max_points", PROPOSED, *fields, *extra]
    for answer, grade in graded:
        label, score, points = (
            (None, None, None) if grade.needs_mark else (grade.label, grade.score, _plain(grade.points))
        )
        yield [
            answer.student,
            answer.question.id,
            answer.text,
            label,
            score,
            points,
            round(grade.confidence, 4),
            "yes" if grade.review else "no",
            grade.reason,
            _plain(answer.question.points),
            None if grade.by_teacher else points,
            *(answer.identity.get(name, "") for name in fields),
            *([show(grade.items), grade.feedback, _item_marks(answer)] if has_items else ()),
            *([choices.get(answer.question.id, "")] if choices else ()),
            *unsettled,
        ]


def _item_marks(answer: Answer) -> str:
    return json.dumps(dict(answer.item_marks), ensure_ascii=False) if answer.item_marks else ""


def _total_rows(class_file: ClassFile, totals: Totals) -> Iterator[Row]:
    fields, ids = _identity_fields(class_file), class_file.quiz.ids
    yield ["student", *fields, "points", "out_of", "unreviewed", *ids]
    for total in totals:
        identity = (total.identity.get(name, "") for name in fields)
        cells = {
            id_: _NEEDS_MARK if result.needs_mark else result.points for id_, result in total.results.items()
        }
        points = None if total.needs_mark else total.points
        yield [total.student, *identity, points, total.out_of, total.flagged, *map(cells.get, ids)]


def _identity_fields(class_file: ClassFile) -> list[str]:
    return [name for name in _IDENTITY if name in class_file.identity_fields]


def _plain(points: float) -> float:
    return int(points) if float(points).is_integer() else points
