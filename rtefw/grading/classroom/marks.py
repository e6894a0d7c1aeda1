"""The marks that a teacher gives on the review page.

A mark belongs to a question and an answer's cleaned text, never to a row, so it outlives a new download.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from rtefw.errors import RtefwError
from rtefw.files.digest import digest_value
from rtefw.grading.classroom import marks_database
from rtefw.grading.classroom.given_marks import rescaled
from rtefw.grading.classroom.marks_database import StoredQuestion, transaction
from rtefw.grading.exact_match import why_incomplete
from rtefw.grading.records import Answer, Mark, Question
from rtefw.plugin.cleaning import clean
from rtefw.plugin.exports import ATTEMPT, QUIZ_ATTEMPT

Texts = Mapping[Question, set[str]]
"""The answers to each question of a class, as `stored_text` gives them."""

_SUFFIX = ".marks.sqlite"
_DOWNLOAD_NUMBER = re.compile(r"(?<=\S) ?\(\d+\)$")
_CLUES_NEEDED = 2
# Shorter answers, such as "yes" and "no idea", turn up under any question.
_DISTINCTIVE_LENGTH = 30


class Change(NamedTuple):
    """A new mark for an answer, and the one that it replaces. `None` is no mark."""

    text: str
    points: float | None
    was: float | None


class ChangedElsewhereError(RtefwError):
    """The mark that a change would replace is not the one that the teacher saw."""


@dataclass(frozen=True)
class SavedMarks:
    points: Mapping[Question, Mapping[str, float]]
    notes: list[str]
    """What the teacher should know of how the marks fit the class."""

    def on(self, answer: Answer) -> Answer:
        return with_mark(answer, self.points.get(answer.question, {}))


class MarkStore:
    def __init__(self, path: Path) -> None:
        """Open the file, or create it."""
        self.path = path
        marks_database.prepare(path)

    def questions(self) -> list[StoredQuestion]:
        with transaction(self.path) as database:
            return marks_database.read_questions(database)

    def points(self, texts: Texts) -> dict[Question, dict[str, float]]:
        """For each question, the points of the answers that have a mark."""
        matches = _match_questions(self.questions(), texts)
        return {question: _points(stored, question) for question, stored in matches.items()}

    def lookup(self, answers: Iterable[Answer]) -> SavedMarks:
        return find_marks(self.path, answers)

    def save(self, question: Question, changes: Iterable[Change], texts: Texts) -> None:
        """Make all of the changes or none. Repeating a change does no harm."""
        with transaction(self.path, writing=True) as database:
            stored = _match_questions(marks_database.read_questions(database), texts)[question]
            current = _points(stored, question)
            number = marks_database.write_question(database, stored.number, question)
            for text, points, was in changes:
                if current.get(text) not in (was, points):
                    raise ChangedElsewhereError("The mark was changed in another tab or window.")
                marks_database.write_mark(database, number, text, points, question.points)


def marks_path(answers: Path) -> Path:
    """The default place of an export's marks. A second download, `quiz (1).csv`, shares the first's."""
    return answers.with_name(f"{_DOWNLOAD_NUMBER.sub('', answers.stem)}{_SUFFIX}")


def stored_text(answer: Answer) -> str:
    """The text that an answer's mark is filed under.

    Two students whose answers both became `#NAME?` wrote different things, so each gets a text of their own.
    """
    text = clean(answer.text)
    if not why_incomplete(text) or text in answer.question.references:
        return text
    attempt = [answer.student, answer.identity.get(ATTEMPT), answer.identity.get(QUIZ_ATTEMPT)]
    return f"{text}\n{digest_value(attempt)}"


def texts_of(answers: Iterable[Answer]) -> Texts:
    texts: defaultdict[Question, set[str]] = defaultdict(set)
    for answer in answers:
        texts[answer.question].update(_texts_to_look_up(answer))
    return dict(texts)


def with_mark(answer: Answer, points: Mapping[str, float]) -> Answer:
    """The answer with the mark that it has in `points`, if any, in place of its own."""
    for text in _texts_to_look_up(answer) if points else ():
        if text in points:
            return replace(answer, mark=Mark(points[text]))
    return answer


def find_marks(path: Path, answers: Iterable[Answer], *, look_nearby: bool = False) -> SavedMarks:
    """The marks that `path`, if it exists, has for a class.

    With `look_nearby`, and none there, the notes point out other files in its folder that have some.
    The answers are gone through once at most, and only marked texts are held in memory.
    """
    own = MarkStore(path).questions() if path.exists() else []
    nearby = dict(_nearby_files(path)) if look_nearby else {}
    marked = {text for questions in (own, *nearby.values()) for stored in questions for text in stored.marks}
    texts: defaultdict[Question, set[str]] = defaultdict(set)
    in_export: Counter[tuple[Question, str, float]] = Counter()
    for answer in answers if marked else ():
        found = [text for text in _texts_to_look_up(answer) if text in marked]
        texts[answer.question].update(found)
        if answer.mark and found:
            in_export[answer.question, found[0], answer.mark.points] += 1

    matches = _match_questions(own, texts)
    points = {question: _points(stored, question) for question, stored in matches.items()}
    used = sum(len(texts[question] & stored.marks.keys()) for question, stored in matches.items())
    notes = [f"Marks from {path}: {used}."] if used else []
    notes += _notes_on_edited_key(matches)
    if replaced := sum(
        count for (question, text, old), count in in_export.items() if points[question].get(text, old) != old
    ):
        notes.append(f"Marks in the export that those from the review page replace: {replaced}.")
    if unused := sum(len(stored.marks) for stored in own) - used:
        notes.append(f"Marks kept in {path} for answers or questions that are not here: {unused}.")
    if not any(points.values()):
        notes += [
            f'NOT USED: there are marks for these questions elsewhere. To use them: --marks-db "{file}"'
            for file, questions in nearby.items()
            if any(stored.marks for stored in _match_questions(questions, texts).values())
        ]
    return SavedMarks(points, notes)


def _texts_to_look_up(answer: Answer) -> tuple[str, str]:
    """A file of marks may also hold one mark for everyone who has a text such as `#NAME?`."""
    text = stored_text(answer)
    return text, text.partition("\n")[0]


def _nearby_files(path: Path) -> Iterator[tuple[Path, list[StoredQuestion]]]:
    for file in sorted(set(path.parent.glob(f"*{_SUFFIX}")) - {path}):
        with suppress(RtefwError, OSError):
            if file.stat().st_size:
                yield file, MarkStore(file).questions()


def _notes_on_edited_key(matches: Mapping[Question, StoredQuestion]) -> Iterator[str]:
    for question, stored in matches.items():
        if stored.marks and not _share_a_reference(stored, question):
            yield (
                f"Question '{question.id}' has other references than when you marked it. Your marks "
                "stay. If they are another quiz's, name a new file with --marks-db."
            )
        if earlier := {out_of for _, out_of in stored.marks.values()} - {question.points}:
            yield (
                f"Question '{question.id}' is now out of {question.points:g}, so the marks that you gave "
                f"out of {' or '.join(f'{out_of:g}' for out_of in sorted(earlier))} are scaled to that."
            )


def _points(stored: StoredQuestion, question: Question) -> dict[str, float]:
    return {text: rescaled(*mark, question.points) for text, mark in stored.marks.items()}


def _match_questions(candidates: Sequence[StoredQuestion], texts: Texts) -> dict[Question, StoredQuestion]:
    """Each question's stored self, or an empty one. The pairs with most clues are made first.

    Matching an export with its key compares two descriptions of one quiz, and refuses where they disagree.
    Here the key may have been edited since, so the marked answers count as evidence too.
    """
    pairs = [
        (_clues(stored, question, texts[question]), question, stored)
        for question in texts
        for stored in candidates
    ]
    matches: dict[Question, StoredQuestion] = {}
    taken = set()
    for clues, question, stored in sorted(pairs, key=lambda pair: (sum(pair[0]), pair[0]), reverse=True):
        if sum(clues) >= _CLUES_NEEDED and question not in matches and stored.number not in taken:
            matches[question] = stored
            taken.add(stored.number)
    return {question: matches.get(question) or StoredQuestion() for question in texts}


def _clues(stored: StoredQuestion, question: Question, texts: set[str]) -> tuple[bool, ...]:
    """Whether the wording, a reference, the answers and the id are the same: the strongest clue first."""
    found = texts & stored.marks.keys()
    has_most, is_distinctive = 2 * len(found) > len(stored.marks), sum(map(len, found)) >= _DISTINCTIVE_LENGTH
    same_wording, same_reference = (
        stored.wording == clean(question.text),
        _share_a_reference(stored, question),
    )
    # Any quiz has a `q1`, and many ask "Explain." So an edited question is recognised only by its answers.
    if not (has_most or is_distinctive or (same_wording and same_reference)):
        return ()
    same_answers = has_most and is_distinctive
    return same_wording and bool(stored.wording), same_reference, same_answers, stored.id == question.id


def _share_a_reference(stored: StoredQuestion, question: Question) -> bool:
    return any(clean(reference) in stored.references for reference in question.references)
