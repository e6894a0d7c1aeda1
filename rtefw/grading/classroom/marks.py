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
from rtefw.grading.classroom.notes import listed
from rtefw.grading.exact_match import why_incomplete
from rtefw.grading.records import Answer, Mark, Question, answer_text
from rtefw.grading.rubric import rubric_of
from rtefw.grading.unreadable import name_pictures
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
    item: str = ""
    """The name of a rubric item, if the mark is for that alone. The points are then its share."""


class ChangedElsewhereError(RtefwError):
    """The mark that a change would replace is not the one that the teacher saw."""


@dataclass(frozen=True)
class QuestionMarks:
    """The marks on a question's answers, by the text that each is stored under."""

    points: Mapping[str, float]
    items: Mapping[str, Mapping[str, float]]
    """For each item's name, the share that is met."""

    def __bool__(self) -> bool:
        return bool(self.points or self.items)

    def on(self, answer: Answer) -> Answer:
        """The answer with the marks that it has here, if any, in place of its own."""
        for text in _texts_to_look_up(answer) if self else ():
            if text in self.points or text in self.items:
                mark = Mark(self.points[text]) if text in self.points else None
                return replace(answer, mark=mark, item_marks=self.items.get(text, {}))
        return answer


@dataclass(frozen=True)
class SavedMarks:
    marks: Mapping[Question, QuestionMarks]
    notes: list[str]
    """What the teacher should know of how the marks fit the class."""
    unused_files: Sequence[Path] = ()
    """Files nearby that have a mark for an answer that has none."""

    def on(self, answer: Answer) -> Answer:
        marks = self.marks.get(answer.question)
        return marks.on(answer) if marks else answer


class MarkStore:
    def __init__(self, path: Path) -> None:
        """Open the file, or create it."""
        self.path = path
        marks_database.prepare(path)

    def questions(self) -> list[StoredQuestion]:
        with transaction(self.path) as database:
            return marks_database.read_questions(database)

    def marks(self, texts: Texts) -> dict[Question, QuestionMarks]:
        matches = _match_questions(self.questions(), texts)
        return {question: _marks(stored, question, texts[question]) for question, stored in matches.items()}

    def lookup(self, answers: Iterable[Answer]) -> SavedMarks:
        return find_marks(self.path, answers)

    def save(self, question: Question, changes: Iterable[Change], texts: Texts) -> None:
        """Make all of the changes or none. Repeating a change does no harm."""
        with transaction(self.path, writing=True) as database:
            marks_database.upgrade(database)
            stored = _match_questions(marks_database.read_questions(database), texts)[question]
            current = _marks(stored, question, texts[question])
            number = marks_database.write_question(database, stored.number, question)
            # From now on, each of the answers that shared a mark because tags were ignored has its own.
            inherited = _inherited(stored, question, texts[question])
            for text in inherited.values():
                marks_database.write_mark(database, number, text, None, question)
            for text in inherited:
                marks_database.write_mark(database, number, text, current.points[text], question)
            for text, points, was, item in changes:
                now = current.items.get(text, {}).get(item) if item else current.points.get(text)
                if now not in (was, points):
                    raise ChangedElsewhereError("The mark was changed in another tab or window.")
                if item:
                    marks_database.write_item_mark(database, number, text, item, points)
                else:
                    marks_database.write_mark(database, number, text, points, question)


def marks_path(answers: Path) -> Path:
    """The default place of an export's marks. A second download, `quiz (1).csv`, shares the first's."""
    return answers.with_name(f"{_DOWNLOAD_NUMBER.sub('', answers.stem)}{_SUFFIX}")


def stored_text(answer: Answer) -> str:
    """The text that an answer's mark is filed under.

    Two students whose answers both became `#NAME?` wrote different things, so each gets a text of their own.
    """
    text = answer_text(answer.question, answer.text)
    if not why_incomplete(text) or text in answer.question.references:
        return text
    attempt = [answer.student, answer.identity.get(ATTEMPT), answer.identity.get(QUIZ_ATTEMPT)]
    return f"{text}\n{digest_value(attempt)}"


def texts_of(answers: Iterable[Answer]) -> Texts:
    texts: defaultdict[Question, set[str]] = defaultdict(set)
    for answer in answers:
        texts[answer.question].update(_texts_to_look_up(answer))
    return dict(texts)


def find_marks(path: Path, answers: Iterable[Answer], *, look_nearby: bool = False) -> SavedMarks:
    """The marks that `path`, if it exists, has for a class.

    With `look_nearby`, and none there, the notes point out other files in its folder that have some.
    The answers are gone through once at most, and only marked texts are held in memory.
    """
    own = MarkStore(path).questions() if path.exists() else []
    nearby = dict(_nearby_files(path)) if look_nearby else {}
    marked = {text for questions in (own, *nearby.values()) for stored in questions for text in stored.texts}
    texts: defaultdict[Question, set[str]] = defaultdict(set)
    in_export: Counter[tuple[Question, str, float]] = Counter()
    lacks_mark = False
    for answer in answers if marked else ():
        found = [
            text
            for text in _texts_to_look_up(answer)
            if text in marked or (answer.question.is_markup and _without_tags(text) in marked)
        ]
        texts[answer.question].update(found)
        lacks_mark |= bool(found) and not answer.mark
        if answer.mark and found:
            in_export[answer.question, found[0], answer.mark.points] += 1

    matches = _match_questions(own, texts)
    marks = {question: _marks(stored, question, texts[question]) for question, stored in matches.items()}
    used = sum(len(_marked_texts(stored, question, texts[question])) for question, stored in matches.items())
    notes = [f"Marks from {path}: {used}."] if used else []
    notes += _notes_on_edited_key(matches)
    if replaced := sum(
        count
        for (question, text, old), count in in_export.items()
        if marks[question].points.get(text, None if text in marks[question].items else old) != old
    ):
        notes.append(f"Marks in the export that those from the review page replace: {replaced}.")
    if unused := sum(len(stored.texts) for stored in own) - used:
        notes.append(f"Marks kept in {path} for answers or questions that are not here: {unused}.")
    elsewhere = [
        file
        for file, questions in nearby.items()
        if not any(marks.values())
        and any(stored.texts for stored in _match_questions(questions, texts).values())
    ]
    notes += [
        f'NOT USED: there are marks for these questions elsewhere. To use them: --marks-db "{file}"'
        for file in elsewhere
    ]
    return SavedMarks(marks, notes, elsewhere if lacks_mark else ())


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
        if stored.texts and not _share_a_reference(stored, question):
            yield (
                f"Question '{question.id}' has other references than when you marked it. Your marks "
                "stay. If they are another quiz's, name a new file with --marks-db."
            )
        if earlier := {out_of for _, out_of in stored.marks.values()} - {question.points}:
            yield (
                f"Question '{question.id}' is now out of {question.points:g}, so the marks that you gave "
                f"out of {' or '.join(f'{out_of:g}' for out_of in sorted(earlier))} are scaled to that."
            )
        if lost := {name for shares in stored.item_marks.values() for name in shares} - _names(question):
            yield (
                f"NOT USED: your marks for {listed(sorted(lost))}, which question '{question.id}' no longer "
                "has as items. To use them, give the items those names in the key's column item."
            )


def _marks(stored: StoredQuestion, question: Question, texts: set[str]) -> QuestionMarks:
    points = {text: rescaled(*mark, question.points) for text, mark in stored.marks.items()}
    points |= {text: points[old] for text, old in _inherited(stored, question, texts).items()}
    names = _names(question) if stored.item_marks else set()
    items = {
        text: {name: share for name, share in shares.items() if name in names}
        for text, shares in stored.item_marks.items()
        if not names.isdisjoint(shares)
    }
    return QuestionMarks(points, items)


def _names(question: Question) -> set[str]:
    return {item.name for item in rubric_of(question).items}


def _inherited(stored: StoredQuestion, question: Question, texts: set[str]) -> dict[str, str]:
    """Where tags count, each text whose mark was given while they did not, with the text that it had then."""
    earlier = {text: _without_tags(text) for text in texts} if question.is_markup else {}
    return {
        text: old
        for text, old in earlier.items()
        if old in stored.without_tags and (text == old or text not in stored.marks)
    }


def _without_tags(text: str) -> str:
    return text if "\n" in text else clean(name_pictures(text))


def _marked_texts(stored: StoredQuestion, question: Question, texts: set[str]) -> set[str]:
    """The stored texts that stand for some of these."""
    return (texts & stored.texts) | set(_inherited(stored, question, texts).values())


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
    found = _marked_texts(stored, question, texts)
    has_most, is_distinctive = 2 * len(found) > len(stored.texts), sum(map(len, found)) >= _DISTINCTIVE_LENGTH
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
