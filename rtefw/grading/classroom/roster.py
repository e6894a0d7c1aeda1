"""Who took the quiz, and which of an export's submissions count."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rtefw.errors import RtefwError, suggest
from rtefw.grading.classroom.attempts import RULES, order_attempts
from rtefw.grading.classroom.export_file import ExportFile
from rtefw.grading.classroom.notes import counted, listed
from rtefw.grading.classroom.students import identify_students
from rtefw.grading.classroom.submission_index import ANONYMOUS, LEFT_OUT, index_submissions
from rtefw.plugin import Item
from rtefw.plugin.exports import ATTEMPT, QUIZ_ATTEMPT

_NAMES = ("name", "first_name", "last_name")


@dataclass(frozen=True)
class Roster:
    students: Sequence[str | None]
    """For each submission, the student's name, or None if it does not count."""
    attempts: dict[int, float]
    """For a submission's place in the file, the number of its attempt, where that may not be 1."""
    attempt_field: str | None
    """The heading for that number, if all attempts are graded."""
    unconfirmed: dict[int, str]
    """The submissions that are taken for one student's attempts on an id alone, each with that student."""
    items: list[Item]
    """The questions of the submissions that count."""
    answered: Counter[frozenset[Item]]
    """In a form that may have branches: how many of those submissions answer each set of questions."""
    size: int
    identity_fields: set[str]
    shared_ids: list[str]
    anonymous: list[str]
    """The students of rows that say nothing of who they are."""
    notes: list[str]


def read_roster(export: ExportFile, rule: str | None) -> Roster:
    """`rule` says which of several attempts count."""
    if rule is not None and rule not in RULES:
        raise RtefwError(f"'{rule}' is no rule for repeated attempts. {suggest(rule, RULES)}")
    index, whole_attempts = index_submissions(export), export.reader.whole_attempts
    students = identify_students(index, whole_attempts=whole_attempts, expects_namesakes=rule is None)
    attempts = order_attempts(export, index, students, rule)
    names = [None if student == LEFT_OUT else students.names[student] for student in students.of_row]
    for row in attempts.superseded:
        names[row] = None

    question_sets = list(index.question_sets)
    counting = Counter(number for number, name in zip(index.questions, names, strict=True) if name)
    answered: Counter[frozenset[Item]] = Counter()
    for number, count in counting.items():
        answered[question_sets[number].answered] += count

    notes = [*students.notes(), *attempts.notes()]
    if students.count and not index.fields - {"section"}:
        notes.append(
            "No column says who the students are, so each row is one. If one does, head it `student`."
        )
    for excuse, rows in index.left_out.items():
        notes.append(f"{counted(len(rows), 'row')} left out ({excuse}): {listed(rows)}.")
    attempt_field = QUIZ_ATTEMPT if whole_attempts or index.quiz_attempt else ATTEMPT
    return Roster(
        names,
        attempts.numbers,
        attempt_field if rule == "all" else None,
        unconfirmed={} if rule or not index.fields.isdisjoint(_NAMES) else attempts.rows,
        items=list(dict.fromkeys(item for number in counting for item in question_sets[number].given)),
        answered=answered,
        size=students.count,
        identity_fields=index.fields,
        shared_ids=students.shared_ids,
        anonymous=list(filter(re.compile(rf"{ANONYMOUS}\d+").fullmatch, students.names)),
        notes=notes,
    )
