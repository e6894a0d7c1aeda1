"""The marks that a teacher gives on the review page.

A mark belongs to a question and an answer's cleaned text, never to a row, so it outlives a new download.
"""

import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from rtefw.classroom.marks_database import prepare, transaction
from rtefw.data.cleaning import clean
from rtefw.errors import RtefwError
from rtefw.grading.records import Answer, Mark, Question

Texts = Mapping[Question, set[str]]
"""The cleaned answers to each question of a class."""

_DOWNLOAD_NUMBER = re.compile(r"(?<=\S) ?\(\d+\)$")
_SIGNS_NEEDED = 2
# Shorter answers, such as "yes" and "no idea", turn up under any question.
_TELLING_LENGTH = 30


class Change(NamedTuple):
    """A new mark for an answer, and the one that it replaces. `None` is no mark."""

    text: str
    points: float | None
    was: float | None


class ChangedElsewhereError(RtefwError):
    """The mark that a change would replace is not the one that the teacher saw."""


def marks_path(answers: Path) -> Path:
    """The default place of an export's marks. A second download, `quiz (1).csv`, shares the first's."""
    return answers.with_name(f"{_DOWNLOAD_NUMBER.sub('', answers.stem)}.marks.sqlite")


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


@dataclass(frozen=True)
class _Record:
    """A question as it stood when it was last marked, with each answer's points and what they were out of."""

    number: int | None = None
    id: str = ""
    wording: str = ""
    references: Sequence[str] = ()
    marks: dict[str, tuple[float, float]] = field(default_factory=dict)

    def signs_of_being(self, question: Question, texts: set[str]) -> tuple[bool, ...]:
        """The evidence that this is the question, the strongest first. An edited key changes some of it."""
        found = texts & self.marks.keys()
        return (
            bool(self.wording) and self.wording == clean(question.text),
            any(clean(it) in self.references for it in question.references),
            2 * len(found) > len(self.marks) and sum(map(len, found)) >= _TELLING_LENGTH,
            self.id == question.id,
        )

    def points(self, out_of: float) -> dict[str, float]:
        """Each mark keeps its share of the question's points."""
        return {
            text: points if then == out_of else out_of if points == then else round(points / then * out_of, 2)
            for text, (points, then) in self.marks.items()
        }


class MarkStore:
    def __init__(self, path: Path) -> None:
        """Open the file, or create it."""
        self.path = path
        prepare(path)

    def points(self, texts: Texts) -> dict[Question, dict[str, float]]:
        """For each question, the points of the answers that have a mark."""
        with transaction(self.path) as database:
            records = _matched(_read(database), texts)
        return {question: record.points(question.points) for question, record in records.items()}

    def lookup(self, answers: Iterable[Answer]) -> SavedMarks:
        """The marks of a whole class. It is read once, and only marked texts are held in memory."""
        with transaction(self.path) as database:
            stored = _read(database)
        marked = {text for record in stored for text in record.marks}
        texts: defaultdict[Question, set[str]] = defaultdict(set)
        exported: Counter[tuple[Question, str, float]] = Counter()
        for answer in answers:
            texts[answer.question] |= marked & {text := clean(answer.text)}
            if answer.mark and text in marked:
                exported[answer.question, text, answer.mark.points] += 1
        records = _matched(stored, texts)
        points = {question: record.points(question.points) for question, record in records.items()}

        used = sum(len(texts[it] & record.marks.keys()) for it, record in records.items())
        notes = [f"Marks from {self.path}: {used}."] if used else []
        for question, record in records.items():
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
            record = _matched(_read(database), texts)[question]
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


def _read(database: sqlite3.Connection) -> list[_Record]:
    records = {
        number: _Record(number, id_, wording, json.loads(references))
        for number, id_, wording, references in database.execute("SELECT * FROM questions ORDER BY number")
    }
    for number, text, *mark in database.execute("SELECT question, answer, points, out_of FROM marks"):
        records[number].marks[text] = tuple(mark)
    return list(records.values())


def _matched(records: Sequence[_Record], texts: Texts) -> dict[Question, _Record]:
    """Each question's record, or an empty one. The likeliest pairs are made first."""
    pairs = [(record.signs_of_being(it, texts[it]), it, record) for it in texts for record in records]
    matched: dict[Question, _Record] = {}
    taken = set()
    for signs, question, record in sorted(pairs, key=lambda it: (sum(it[0]), it[0]), reverse=True):
        if sum(signs) >= _SIGNS_NEEDED and question not in matched and record.number not in taken:
            matched[question] = record
            taken.add(record.number)
    return {question: matched.get(question) or _Record() for question in texts}
