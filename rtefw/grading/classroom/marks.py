"""The marks that a teacher gives on the review page.

A mark belongs to a question and an answer's cleaned text, never to a row, so it outlives a new download.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from rtefw.errors import RtefwError
from rtefw.grading.classroom.marked_questions import Record, Texts, matched
from rtefw.grading.classroom.marks_database import prepare, read_records, transaction
from rtefw.grading.records import Answer, Mark, Question
from rtefw.plugin.cleaning import clean

_SUFFIX = ".marks.sqlite"
_DOWNLOAD_NUMBER = re.compile(r"(?<=\S) ?\(\d+\)$")


class Change(NamedTuple):
    """A new mark for an answer, and the one that it replaces. `None` is no mark."""

    text: str
    points: float | None
    was: float | None


class ChangedElsewhereError(RtefwError):
    """The mark that a change would replace is not the one that the teacher saw."""


def marks_path(answers: Path) -> Path:
    """The default place of an export's marks. A second download, `quiz (1).csv`, shares the first's."""
    return answers.with_name(f"{_DOWNLOAD_NUMBER.sub('', answers.stem)}{_SUFFIX}")


def marks_elsewhere(path: Path, answers: Iterable[Answer]) -> list[str]:
    """If `path` has no marks for these answers' questions, a note on each file beside it that has."""
    stored = {}
    for file in sorted(path.parent.glob(f"*{_SUFFIX}")):
        with suppress(RtefwError, OSError):
            if file.stat().st_size:
                stored[file] = MarkStore(file).records()
    if stored.keys() <= {path}:
        return []
    marked = {text for records in stored.values() for record in records for text in record.marks}
    texts: defaultdict[Question, set[str]] = defaultdict(set)
    for answer in answers:
        texts[answer.question] |= marked & {clean(answer.text)}
    fitting = [it for it in stored if any(record.marks for record in matched(stored[it], texts).values())]
    if path in fitting:
        return []
    return [
        f'NOT USED: there are marks for these questions elsewhere. To use them: --marks-db "{it}"'
        for it in fitting
    ]


def texts_of(answers: Iterable[Answer]) -> Texts:
    texts = defaultdict(set)
    for answer in answers:
        texts[answer.question].add(clean(answer.text))
    return dict(texts)


def with_mark(answer: Answer, points: Mapping[str, float]) -> Answer:
    """The answer with the mark that its text has in `points`, if any, in place of its own."""
    given = points.get(clean(answer.text))
    return answer if given is None else replace(answer, mark=Mark(given))


@dataclass(frozen=True)
class SavedMarks:
    points: Mapping[Question, Mapping[str, float]]
    notes: list[str]
    """What the teacher should know of how the marks fit the class."""

    def on(self, answer: Answer) -> Answer:
        return with_mark(answer, self.points[answer.question])


class MarkStore:
    def __init__(self, path: Path) -> None:
        """Open the file, or create it."""
        self.path = path
        prepare(path)

    def records(self) -> list[Record]:
        with transaction(self.path) as database:
            return read_records(database)

    def points(self, texts: Texts) -> dict[Question, dict[str, float]]:
        """For each question, the points of the answers that have a mark."""
        records = matched(self.records(), texts)
        return {question: record.points(question.points) for question, record in records.items()}

    def lookup(self, answers: Iterable[Answer]) -> SavedMarks:
        """The marks of a whole class. It is read once, and only marked texts are held in memory."""
        stored = self.records()
        marked = {text for record in stored for text in record.marks}
        texts: defaultdict[Question, set[str]] = defaultdict(set)
        exported: Counter[tuple[Question, str, float]] = Counter()
        for answer in answers:
            texts[answer.question] |= marked & {text := clean(answer.text)}
            if answer.mark and text in marked:
                exported[answer.question, text, answer.mark.points] += 1
        records = matched(stored, texts)
        points = {question: record.points(question.points) for question, record in records.items()}

        used = sum(len(texts[it] & record.marks.keys()) for it, record in records.items())
        notes = [f"Marks from {self.path}: {used}."] if used else []
        for question, record in records.items():
            if record.marks and not record.shares_a_reference(question):
                notes.append(
                    f"Question '{question.id}' has other references than when you marked it. Your marks "
                    "stay. If they are another quiz's, name a new file with --marks-db."
                )
            if earlier := {out_of for _, out_of in record.marks.values()} - {question.points}:
                notes.append(
                    f"Question '{question.id}' is now out of {question.points:g}, so the marks that you gave "
                    f"out of {' or '.join(f'{it:g}' for it in sorted(earlier))} are scaled to that."
                )
        if replaced := sum(n for (it, text, old), n in exported.items() if points[it].get(text, old) != old):
            notes.append(f"Marks in the export that those from the review page replace: {replaced}.")
        if unused := sum(len(record.marks) for record in stored) - used:
            notes.append(f"Marks kept in {self.path} for answers or questions that are not here: {unused}.")
        return SavedMarks(points, notes)

    def save(self, question: Question, changes: Iterable[Change], texts: Texts) -> None:
        """Make all of the changes or none. Repeating a change does no harm."""
        with transaction(self.path, writing=True) as database:
            record = matched(read_records(database), texts)[question]
            current = record.points(question.points)
            references = json.dumps(list(map(clean, question.references)), ensure_ascii=False)
            number = database.execute(
                "REPLACE INTO questions VALUES (?, ?, ?, ?)",
                (record.number, question.id, clean(question.text), references),
            ).lastrowid
            for text, points, was in changes:
                if current.get(text) not in (was, points):
                    raise ChangedElsewhereError("The mark was changed in another tab or window.")
                if points is None:
                    database.execute("DELETE FROM marks WHERE question = ? AND answer = ?", (number, text))
                else:
                    database.execute(
                        "REPLACE INTO marks (question, answer, points, out_of) VALUES (?, ?, ?, ?)",
                        (number, text, points, question.points),
                    )
