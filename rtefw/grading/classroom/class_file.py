"""A class's answers, read from its export as often as they are needed."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from rtefw import progress
from rtefw.errors import RtefwError
from rtefw.files.digest import revision
from rtefw.grading.classroom.given_marks import GivenMarks, grade_columns, mark_columns
from rtefw.grading.classroom.notes import counted, listed
from rtefw.grading.classroom.questions import Quiz, with_key, without_key
from rtefw.grading.classroom.recognition import Recognized, recognize
from rtefw.grading.classroom.roll import ATTEMPT, QUIZ_ATTEMPT, Roll
from rtefw.grading.classroom.stock import Stock
from rtefw.grading.records import Answer, Question
from rtefw.plugin import Export, Response, Submission


@dataclass(frozen=True)
class ClassFile:
    source: Recognized
    inputs: list[Path]
    roll: Roll
    quiz: Quiz
    marks: GivenMarks
    revision: str
    size: int = 0
    """The number of answers."""
    notes: Sequence[str] = ()
    """What the teacher should know of how the file was read."""

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def identity_fields(self) -> set[str]:
        """The fields of `Answer.identity` that any student has."""
        return self.roll.fields

    @property
    def attempt_field(self) -> str | None:
        """The field of `Answer.identity` that numbers the attempts, if all of them are graded."""
        return self.roll.attempt_field if self.roll.rule == "all" else None

    @property
    def shared_ids(self) -> list[str]:
        return list(self.roll.students.shared_ids)

    @property
    def gradebook_obstacle(self) -> str:
        """Why a gradebook of this class could give a wrong total, or give it to the wrong student."""
        if self.shared_ids:
            return (
                f"A gradebook could not tell apart the students who share {listed(self.shared_ids)}. "
                "Give each their own email or id in the answers."
            )
        if self.quiz.missing:
            return (
                f"The totals would lack {listed(self.quiz.missing)}, which the key does not have. Add a "
                "row for each to the key, with an empty reference if it should not count."
            )
        return ""

    @property
    def questions(self) -> list[Question]:
        return list(dict.fromkeys(self.quiz.questions.values()))

    @cached_property
    def answers(self) -> list[Answer]:
        """Every answer that counts, in the order of the file."""
        return list(self.stream())

    def stream(self, export: Export | None = None) -> Iterator[Answer]:
        """The same answers, read anew and never held."""
        self._check_unchanged()
        yield from self._read(export or self.source.open())
        self._check_unchanged()

    def _read(self, export: Export) -> Iterator[Answer]:
        for submission, student, attempt in self.roll.counting(self.source.reader.submissions(export)):
            identity = dict[str, str](submission.identity.items())
            if self.roll.rule == "all":
                identity[self.roll.attempt_field] = f"{attempt:g}"
            for question, response in self._responses(submission):
                mark = self.marks.of(response, question, submission.row)
                yield Answer(student, question, response.text, mark, identity)

    def _responses(self, submission: Submission) -> Iterator[tuple[Question, Response]]:
        seen = set()
        for response in submission.responses:
            if question := self.quiz.questions.get(response.item):
                if question.id in seen:
                    raise RtefwError(
                        f"{submission.row.place}: two columns answer the key's '{question.id}'. "
                        "Give each a row and an id of its own in the key, or remove a column."
                    )
                seen.add(question.id)
                yield question, response

    def _check_unchanged(self) -> None:
        if revision(self.source.path) != self.revision:
            raise RtefwError(f"{self.source.path}: the file changed while it was in use. Start again.")


def read_class(
    answers: str | os.PathLike[str],
    key: str | os.PathLike[str] | None = None,
    *,
    marks: Sequence[str] = (),
    export_points: bool = False,
    attempts: str | None = None,
    reader: str | None = None,
    sheet: str | None = None,
    key_folder: Path = Path(),
) -> ClassFile:
    """The answers in an export, matched with the key. Every fault in either file shows here.

    `marks` names columns of the teacher's marks. Without a key or references in the export, this writes a
    key to fill in to `key_folder` and raises an error that says so.
    """
    path, named = Path(answers), [marks] if isinstance(marks, str) else marks
    source = recognize(path, reader, sheet)
    wide, unchanged = source.reader.whole_attempts, revision(path)
    with progress.task(f"Reading {path.name}"):
        export = source.open()
        proposed, reason = grade_columns(export.header, wide=wide)
        # Grades number the attempts only if all of them counted.
        if proposed is not None and export.header.has(ATTEMPT, QUIZ_ATTEMPT):
            attempts = attempts or "all"
        roll = Roll(source.reader.submissions(export), attempts, whole_attempts=wide)
        if not (items := roll.items(source.submissions)):
            raise RtefwError(" ".join([f"{path}: there are no answers to grade.", *roll.notes()]))
        quiz = (
            with_key(items, path, Path(key), in_order=wide) if key else without_key(items, path, key_folder)
        )
        export = source.open()
        columns = mark_columns(export.header, named, quiz.ids, wide=wide)
        given = GivenMarks(columns, export_points, proposed, reason)
        if key and (marked := {export.header.names[column] for column in columns.values()}):
            # To a reader, a column of marks may look like one more question.
            quiz = with_key([it for it in items if it.text not in marked], path, Path(key), in_order=wide)
        read = ClassFile(source, [path, Path(key)] if key else [path], roll, quiz, given, unchanged)
        stock = Stock(read.stream(export))
    if export_points and not stock.marks:
        raise RtefwError(f"{path}: there are no points for single answers. Leave out --export-points.")
    skipped = dict.fromkeys(filter(None, [*export.unread_columns(), *quiz.other_columns]))
    notes = [
        f"Read {path} as {source.reader.name}: {counted(roll.size, 'student')}, "
        f"{counted(len(quiz.ids), 'question')}, {counted(stock.answers, 'answer')}.",
        *quiz.notes,
        *([f"Columns skipped: {listed(skipped)}."] if skipped else []),
        *given.notes(),
        *roll.notes(),
        *stock.notes(roll.size, expects_marks=bool(named or export_points)),
    ]
    return replace(read, size=stock.answers, notes=notes)
