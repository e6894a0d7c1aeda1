"""One pass over an export, which keeps a few numbers for each submission and never an answer."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from rtefw.errors import RtefwError
from rtefw.files.table.cells import SheetCell
from rtefw.grading.classroom import labels
from rtefw.grading.classroom.export_file import ExportFile
from rtefw.grading.unreadable import check_computed, is_scientific
from rtefw.plugin import IdentityField, Integers, Item, Submission

IDS: tuple[IdentityField, ...] = ("canvas_id", "email", "username", "id_number")
ANONYMOUS = "Anonymous "
LEFT_OUT = -1
# A spreadsheet's numbers are doubles, which round any longer id.
_LARGEST_EXACT_NUMBER = 2**53


class Identity(NamedTuple):
    """What a row says of its student, without regard to letter case or spacing."""

    name: str = ""
    section: str = ""
    canvas_id: str = ""
    email: str = ""
    username: str = ""
    id_number: str = ""

    @property
    def id(self) -> str:
        return self.canvas_id or self.email or self.username or self.id_number


class Questions(NamedTuple):
    given: tuple[Item, ...]
    answered: frozenset[Item]
    """Left empty unless the form may have branches."""


@dataclass
class SubmissionIndex:
    """The arrays have an entry for each submission, or row. Values that repeat are stored as numbers."""

    identities: dict[Identity, int] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)
    """For each identity, the name or id as it was first typed."""
    fields: set[str] = field(default_factory=set)
    question_sets: dict[Questions, int] = field(default_factory=dict)
    left_out: defaultdict[str, list[str]] = field(default_factory=partial(defaultdict, list))
    """For each reason, the rows that are no student's attempt."""

    identity: "array[int]" = field(default_factory=partial(array, "i"))
    """The number of the row's identity, or `LEFT_OUT`."""
    questions: "array[int]" = field(default_factory=partial(array, "i"))
    task: "array[int]" = field(default_factory=partial(array, "i"))
    """The number of what the row is an attempt at: the whole quiz, or one question."""
    content: "array[int]" = field(default_factory=partial(array, "q"))
    """A hash of the row's answers."""
    order: list[float | None] = field(default_factory=list)
    time: list[str] = field(default_factory=list)
    quiz_attempt: dict[int, float] = field(default_factory=dict)

    def repeated_rows(self, students: Integers) -> list[list[int]]:
        """The groups of two or more rows with one student and one task. `students` has shape (rows,)."""
        codes = students * (max(self.task, default=0) + 1) + self.task
        _, group, sizes = np.unique(codes, return_inverse=True, return_counts=True)
        groups = defaultdict(list)
        for row in np.flatnonzero((sizes[group] > 1) & (students != LEFT_OUT)).tolist():
            groups[group[row]].append(row)
        return list(groups.values())


def index_submissions(export: ExportFile) -> SubmissionIndex:
    index, reader = SubmissionIndex(), export.reader
    tasks: dict[object, int] = {}
    for row, submission in enumerate(export.submissions()):
        label, responses = _label(submission.identity), submission.responses
        number, task = LEFT_OUT, None
        if excuse := _excuse(submission, label):
            index.left_out[excuse].append(label or " ".join(submission.row.values))
        else:
            identity = _identity(submission) if label else Identity(label := f"{ANONYMOUS}{row + 1}")
            number = index.identities.setdefault(identity, len(index.identities))
            if number == len(index.labels):
                index.labels.append(label)
            index.fields.update(submission.identity)
            if not reader.whole_attempts:
                task = responses[0].item.id.casefold() or responses[0].item.text, submission.quiz_attempt
            if submission.quiz_attempt is not None:
                index.quiz_attempt[row] = submission.quiz_attempt
        answered = [item for item, text, _ in responses if text] if reader.may_branch else ()
        questions = Questions(tuple([response.item for response in responses]), frozenset(answered))
        index.identity.append(number)
        index.questions.append(index.question_sets.setdefault(questions, len(index.question_sets)))
        index.task.append(tasks.setdefault(task, len(tasks)))
        index.content.append(hash(tuple(responses if reader.whole_attempts else submission.row.values)))
        index.order.append(submission.order)
        index.time.append(submission.time)
    return index


def _excuse(submission: Submission, label: str) -> str:
    """Why the row is no student's attempt, if it is none."""
    if submission.excuse:
        return submission.excuse
    texts = [response.text for response in submission.responses]
    # A teacher labels such a row where the name would be, or in the first column, and gives it no id.
    first, *others = list(submission.identity.values()) or submission.row.values[:1]
    if not others and labels.is_model_answer(first):
        return "model answers"
    if not others and labels.is_total(first) and all(map(_is_figure, texts)):
        return "sums or points"
    if not others and not any(texts) and labels.is_section(first):
        return "the name of a class"
    if not any(map(str.isalnum, label)) and not any(map(str.isalnum, "".join(texts))):
        return "no student and no answer"
    return "" if texts else "given no question"


def _is_figure(cell: str) -> bool:
    """Whether it is blank, a formula, or starts as a number does, like `2 points`."""
    return isinstance(cell, SheetCell) or not cell[:1].isalpha()


def _name(identity: Mapping[IdentityField, str]) -> str:
    # A `name` beside a last name alone is a first name.
    first = identity.get("first_name") or identity.get("name", "")
    return " ".join(f"{first} {identity.get('last_name', '')}".split())


def _label(identity: Mapping[IdentityField, str]) -> str:
    return _name(identity) or str(next(filter(None, map(identity.get, IDS)), ""))


def _identity(submission: Submission) -> Identity:
    given = submission.identity
    for kind, cell in given.items():
        if kind != "section":
            _check_intact(cell, submission.row.place)
    name, section = _folded(_name(given)), _folded(given.get("section", ""))
    return Identity(name, section, *[given.get(id_, "").casefold() for id_ in IDS])


def _folded(text: str) -> str:
    folded = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text if folded == text else folded  # The same string is not held twice.


def _check_intact(cell: str, place: str) -> None:
    check_computed(cell, place)
    stored = cell.value if isinstance(cell, SheetCell) else 0
    if is_scientific(cell) or not isinstance(stored, int | float) or abs(stored) >= _LARGEST_EXACT_NUMBER:
        raise RtefwError(
            f"{place}: a spreadsheet has destroyed the id '{cell}' by taking it for a number or a date. Use "
            "the export as it was downloaded, or format that column as text and fill in the ids again."
        )
