"""From an export and a key to a class's answers. Every row and column is used, or named in the notes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from rtefw import progress
from rtefw.errors import RtefwError, suggest
from rtefw.files.digest import revision
from rtefw.files.table.export import Unread
from rtefw.grading.classroom.blanks import (
    MEANINGS,
    ask_about_branches,
    ask_about_missing_rows,
    branch_ids,
    with_missing_rows,
)
from rtefw.grading.classroom.export_file import ExportFile, open_export
from rtefw.grading.classroom.given_marks import given_marks, grade_columns, grade_notes, mark_columns
from rtefw.grading.classroom.key import AnswerKey, read_key
from rtefw.grading.classroom.matching import is_question
from rtefw.grading.classroom.notes import counted, listed, quoted
from rtefw.grading.classroom.quiz import Quiz, quiz_with_key, quiz_without_key
from rtefw.grading.classroom.read_back import check_no_mark_is_lost, unsettled_in_grades
from rtefw.grading.classroom.roster import Roster, read_roster
from rtefw.grading.classroom.sheet_dates import DATE, meant_date
from rtefw.grading.classroom.summary import Summary
from rtefw.grading.records import Answer, Question
from rtefw.grading.rubric import rubric_of
from rtefw.grading.unreadable import CHANGED_TAG, check_computed, is_date, why_unreadable
from rtefw.plugin import Item, Response, Submission
from rtefw.plugin.exports import ATTEMPT, QUIZ_ATTEMPT

_MOST_ANSWERS_HELD = 20_000


@dataclass(frozen=True)
class ClassFile:
    """A class's answers, as `read_class` gives them."""

    export: ExportFile
    inputs: list[Path]
    revision: str
    roster: Roster
    quiz: Quiz
    mark_headings: Sequence[str]
    export_points: bool
    blanks: str | None
    size: int = 0
    """The number of answers."""
    notes: Sequence[str] = ()
    """What the teacher should know of how the file was read."""
    _held: list[Answer] | None = field(default=None, repr=False)

    @property
    def path(self) -> Path:
        return self.export.table.path

    @property
    def identity_fields(self) -> set[str]:
        """The fields of `Answer.identity` that any student has."""
        return self.roster.identity_fields

    @property
    def attempt_field(self) -> str | None:
        """The field of `Answer.identity` that numbers the attempts, if all of them are graded."""
        return self.roster.attempt_field

    @property
    def questions(self) -> list[Question]:
        return list(dict.fromkeys(self.quiz.questions.values()))

    @cached_property
    def answers(self) -> list[Answer]:
        """Every answer that counts, in the order of the file."""
        return list(self.stream())

    def stream(self) -> Iterator[Answer]:
        """The same answers. Those of a large class are read anew, and never held."""
        self._check_unchanged()
        yield from self._held or self._read(Unread())
        self._check_unchanged()

    @property
    def gradebook_obstacle(self) -> str:
        """Why a gradebook of this class could give a wrong total, or give it to the wrong student."""
        if shared := self.roster.shared_ids:
            return (
                f"A gradebook could not tell apart the students who share {listed(shared)}. "
                "Give each their own email or id in the answers."
            )
        if self.roster.anonymous:
            return f"A gradebook could not find {listed(self.roster.anonymous)}. Fill in who they are."
        return self.unsettled or self._question_on_missing_rows

    @cached_property
    def unsettled(self) -> str:
        """Those reasons against a gradebook that the rows of a file of grades would no longer show."""
        if self.quiz.missing:
            return (
                f"The totals would lack {listed(self.quiz.missing)}, which the key does not have. Add a "
                "row for each to the key, with an empty reference if it should not count."
            )
        return self._question_on_branches or unsettled_in_grades(self.export.header)

    @cached_property
    def _branch_ids(self) -> list[str]:
        return branch_ids(self.quiz, self.roster.answered)

    @property
    def _question_on_branches(self) -> str:
        return "" if self.blanks else ask_about_branches(self._branch_ids, self.roster.answered)

    @cached_property
    def _question_on_missing_rows(self) -> str:
        return (
            "" if self.blanks or self.export.reader.whole_attempts else ask_about_missing_rows(self.stream())
        )

    def _read(self, unread: Unread) -> Iterator[Answer]:
        answers = self._read_rows(unread)
        fills_in = self.blanks == "zero" and not self.export.reader.whole_attempts
        return with_missing_rows(answers, self.questions) if fills_in else answers

    def _read_rows(self, unread: Unread) -> Iterator[Answer]:
        roster, wide = self.roster, self.export.reader.whole_attempts
        numbered = enumerate(roster.students)
        for export in self.export.exports(unread):
            marks = given_marks(
                export.header, self.mark_headings, self.quiz.ids, self.export_points, wide=wide
            )
            submissions = self.export.reader.submissions(export)
            for submission, (row, student) in zip(submissions, numbered, strict=False):
                if student is None:
                    continue
                identity: dict[str, str] = {name: str(cell) for name, cell in submission.identity.items()}
                if roster.attempt_field:
                    identity[roster.attempt_field] = f"{roster.attempts.get(row, 1):g}"
                for question, response in self._responses(submission):
                    text = _as_typed(response.text, question, submission.row.place)
                    mark = marks.of(response, question, submission.row)
                    yield Answer(
                        student, question, text, mark, identity, marks.of_items(question, submission.row)
                    )

    def _responses(self, submission: Submission) -> Iterable[tuple[Question, Response]]:
        """One for each question that the student saw. Of a question in several columns, the answered one."""
        found: dict[str, tuple[Question, Response]] = {}
        for response in submission.responses:
            if not (question := self.quiz.questions.get(response.item)):
                continue
            if question.id in found and found[question.id][1].text and response.text:
                raise RtefwError(
                    f"{submission.row.place}: two columns answer the key's '{question.id}'. "
                    "Give each a row and an id of its own in the key, or remove a column."
                )
            is_unseen = self.blanks == "unseen" and question.id in self._branch_ids
            if response.text or not (question.id in found or is_unseen):
                found[question.id] = question, response
        return found.values()

    def _check_unchanged(self) -> None:
        if revision(self.path) != self.revision:
            raise RtefwError(f"{self.path}: the file changed while it was in use. Start again.")


def read_class(
    answers: str | os.PathLike[str],
    key: str | os.PathLike[str] | None = None,
    *,
    marks: Sequence[str] = (),
    export_points: bool = False,
    attempts: str | None = None,
    reader: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    blanks: str | None = None,
    key_folder: Path = Path(),
) -> ClassFile:
    """The answers in an export, matched with the key. Every fault in either file shows here.

    The options are those of `rtefw grade`. `marks` names columns of the teacher's marks. Without a key or
    references in the export, this writes a key to fill in to `key_folder` and raises an error that says so.
    """
    path, headings = Path(answers), [marks] if isinstance(marks, str) else marks
    if blanks not in (None, *MEANINGS):
        raise RtefwError(f"'{blanks}' is no meaning of a blank. {suggest(blanks, MEANINGS)}")
    with progress.task(f"Reading {path.name}"):
        export = open_export(path, reader, sheet, encoding)
        unchanged = revision(path)
        check_no_mark_is_lost(export, headings)
        roster = read_roster(export, attempts or _attempts_in_grades(export))
        if not roster.items:
            raise RtefwError(" ".join([f"{path}: there are no answers to grade.", *roster.notes]))
        if key:
            quiz = _quiz_without_marks(export, roster, read_key(Path(key), encoding), headings)
        else:
            quiz = quiz_without_key(roster.items, path, key_folder, roster.answered)
        _check_attempts_are_one_students(export, roster, quiz)
        inputs = [path, Path(key)] if key else [path]
        return _summarised(
            ClassFile(export, inputs, unchanged, roster, quiz, headings, export_points, blanks)
        )


def _attempts_in_grades(export: ExportFile) -> str | None:
    """Grades that are read back as answers number the attempts only if all of them counted."""
    proposed, _ = grade_columns(export.header, wide=export.reader.whole_attempts)
    return "all" if proposed is not None and export.header.has(ATTEMPT, QUIZ_ATTEMPT) else None


def _quiz_without_marks(export: ExportFile, roster: Roster, key: AnswerKey, headings: Sequence[str]) -> Quiz:
    """To a reader, a column of the teacher's marks looks like one more question."""
    header, wide = export.header, export.reader.whole_attempts
    quiz = quiz_with_key(roster.items, export.table.path, key, in_order=wide)
    for entry in key.questions:
        if wide and entry.references and entry.id not in quiz.ids and entry.text and header.has(entry.text):
            raise RtefwError(
                f"{header.place}: the column {quoted(entry.text)} seems to name the students, but the key "
                "has it as a question. Word that question otherwise in both files."
            )
    marked = {header.names[column] for column in mark_columns(header, headings, quiz.ids, wide=wide).values()}
    items = [item for item in roster.items if item.text not in marked]
    return quiz_with_key(items, export.table.path, key, in_order=wide) if marked else quiz


def _check_attempts_are_one_students(export: ExportFile, roster: Roster, quiz: Quiz) -> None:
    """Where no column is known to hold names, one that is not graded may, as for siblings with one email."""
    seen: dict[tuple[str, Item], str] = {}
    for row, submission in enumerate(export.submissions() if roster.unconfirmed else ()):
        if student := roster.unconfirmed.get(row):
            for item, text, _ in submission.responses:
                is_ungraded = item not in quiz.questions and is_question(item) and item.column
                if is_ungraded and text and seen.setdefault((student, item), text) != text:
                    raise RtefwError(
                        f"{submission.row.place}: the rows of {quoted(student)} differ under "
                        f"{quoted(item.text)}. If that column has the students' names, head it `student`. "
                        "If the rows are one student's attempts, add --attempts last."
                    )


def _as_typed(cell: str, question: Question, place: str) -> str:
    """The cell as plain text, tagged if a spreadsheet may have changed what the student typed."""
    if type(cell) is str:
        return cell
    check_computed(cell, place)
    is_expected = DATE in rubric_of(question).kinds
    if (moment := meant_date(cell, is_expected=is_expected)) and (
        is_expected or moment in question.references
    ):
        return moment
    text = str(cell)
    needs_tag = is_date(cell) and not why_unreadable(text) and text not in question.references
    return f"{text} {CHANGED_TAG}" if needs_tag else text


def _summarised(class_file: ClassFile) -> ClassFile:
    """Go through the answers once, which shows any fault in them, and note what the teacher should know."""
    unread, summary, held = Unread(), Summary(), []
    for answer in class_file._read(unread):
        summary.add(answer)
        if summary.answers <= _MOST_ANSWERS_HELD:
            held.append(answer)
    export, roster, quiz = class_file.export, class_file.roster, class_file.quiz
    # Canvas writes 0 for every answer until someone marks it.
    if class_file.export_points and not summary.has_points:
        raise RtefwError(
            f"{class_file.path}: there are no points for single answers. Leave out --export-points."
        )
    skipped = dict.fromkeys([*unread.columns, *filter(None, quiz.details)])
    notes = [
        f"Read {class_file.path} as {export.reader.name}: {counted(roster.size, 'student')}, "
        f"{counted(len(quiz.ids), 'question')}, {counted(summary.answers, 'answer')}.",
        *quiz.notes,
        *export.notes(unread),
        *([f"Columns skipped: {listed(skipped)}."] if skipped else []),
        *grade_notes(export.header, wide=export.reader.whole_attempts),
        *roster.notes,
        *filter(None, [class_file._question_on_branches]),
        *summary.notes(roster.size, expects_marks=bool(class_file.mark_headings or class_file.export_points)),
    ]
    return replace(
        class_file, size=summary.answers, notes=notes, _held=held if len(held) == summary.answers else None
    )
