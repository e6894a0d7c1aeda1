"""Who took the quiz, and which of their attempts count."""

import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from rtefw.classroom.notes import counted, listed
from rtefw.errors import RtefwError, suggest
from rtefw.plugin import IdentityField, Item, Submission

Number = TypeVar("Number", int, float)

ATTEMPT, QUIZ_ATTEMPT = "attempt", "quiz_attempt"
"""The fields that number the attempts at one question, and those at the whole quiz."""
_UNIQUE: tuple[IdentityField, ...] = ("canvas_id", "email", "username", "id_number")
# What stands in the place of a name in a row of sums, or in one of decoration.
_NOBODY = re.compile(r"((overall|class|grand) )?(total|sum|average|mean)s?:?|\W*", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_RULES = {
    "last": "the last one counts",
    "first": "the first one counts",
    "all": "all are graded, and totals take the best",
}


class Roll:
    """What one pass over the submissions shows. It keeps no answer.

    Without a rule the last attempt counts, but rows that share only a name are taken for namesakes.
    """

    def __init__(self, submissions: Iterable[Submission], rule: str | None, *, whole_attempts: bool) -> None:
        if rule is not None and rule not in _RULES:
            raise RtefwError(f"'{rule}' is no rule for repeated attempts. {suggest(rule, _RULES)}")
        self.rule = rule or "last"
        self._expects_namesakes = rule is None
        self._bearers: Counter[object] = Counter()
        self._namesakes: dict[int, str] = {}
        """What is added to the name in a row, such as ` (2)`."""
        self._shared_names: dict[str, None] = {}
        self._items: dict[Item, None] = {}
        self.fields: set[str] = set()
        self._names: dict[str, str] = {}
        self._excused: defaultdict[str, list[str]] = defaultdict(list)
        self._attempts: dict[int, int] = {}
        self._superseded: set[int] = set()
        self._quiz_attempts: defaultdict[str, set[float]] = defaultdict(set)
        """For each student, the attempts that rows with one answer say they are part of."""
        self._repeaters: defaultdict[str, set[str]] = defaultdict(set)
        """For each student with several attempts, the names on the later ones."""
        self._take(submissions, whole_attempts)
        self.attempt_field = QUIZ_ATTEMPT if whole_attempts or self._quiz_attempts else ATTEMPT
        shared = Counter(self._names.values())
        self._names = {key: it if shared[it] == 1 else f"{it} ({key})" for key, it in self._names.items()}

    @property
    def size(self) -> int:
        return len(self._names)

    def items(self, submissions: Callable[[], Iterable[Submission]]) -> list[Item]:
        """The questions of the attempts that count. Where some do not, the file is read again."""
        if self.rule == "all" or not self._repeaters:
            return list(self._items)
        counting = self.counting(submissions())
        return list(dict.fromkeys(response.item for it, *_ in counting for response in it.responses))

    def counting(self, submissions: Iterable[Submission]) -> Iterator[tuple[Submission, str, float]]:
        """Of the same submissions again, those that count, with the student and the attempt's number."""
        for row, submission in enumerate(submissions):
            if not _excuse(submission) and row not in self._superseded:
                key = _key(submission, row) + self._namesakes.get(row, "")
                if (number := submission.quiz_attempt) is None:
                    yield submission, self._names[key], self._attempts.get(row, 1)
                elif number not in self._passed_over(sorted(self._quiz_attempts[key])):
                    yield submission, self._names[key], number

    def notes(self) -> Iterator[str]:
        if self._shared_names:
            yield (
                f"Several rows have the name {listed(self._shared_names)}, and no email or id. They are "
                "graded as different students, the second with (2) after the name. If they are one student's "
                "attempts, add --attempts last."
            )
        if names := list(map(self._every_name, self._repeaters)):
            yield (
                f"Repeated attempts by {counted(len(names), 'student')} ({listed(names)}): "
                f"{_RULES[self.rule]}. --attempts changes that."
            )
        for excuse, names in self._excused.items():
            yield f"{counted(len(names), 'row')} left out ({excuse}): {listed(names)}."

    def _every_name(self, key: str) -> str:
        """Different names under one id may be different students, so the teacher sees them all."""
        first = self._names[key]
        others = (it for it in self._repeaters[key] if it.casefold() not in first.casefold())
        return " = ".join([first, *sorted(others)])

    def _take(self, submissions: Iterable[Submission], whole_attempts: bool) -> None:
        first_rows: defaultdict[object, dict[str, int]] = defaultdict(dict)
        later_rows: defaultdict[int, list[int]] = defaultdict(list)
        orders = array("d")
        for row, submission in enumerate(submissions):
            orders.append(math.nan if submission.order is None else submission.order)
            key, name = _key(submission, row), _name(submission)
            if excuse := _excuse(submission):
                self._excused[excuse].append(name or key)
                continue
            item = submission.responses[0].item
            task = None if whole_attempts else (item.id.casefold() or item.text, submission.quiz_attempt)
            # A row with one answer numbers its attempt. Elsewhere, the order may be a mere time.
            if suffix := self._namesake(submission, (key, task, task and submission.order)):
                self._namesakes[row], self._shared_names[name] = suffix, None
                key, name = key + suffix, name + suffix
            self._names.setdefault(key, name or _unique(submission) or key)
            self.fields.update(submission.identity)
            self._items.update((response.item, None) for response in submission.responses)
            if (first := first_rows[task].setdefault(key, row)) != row:
                later_rows[first].append(row)
                self._repeaters[key].add(name)
            if submission.quiz_attempt is not None:
                self._quiz_attempts[key].add(submission.quiz_attempt)
                if len(self._quiz_attempts[key]) > 1:
                    self._repeaters[key].add(name)
        for first, later in later_rows.items():
            rows = [first, *later]
            if not any(math.isnan(orders[row]) for row in rows):
                rows.sort(key=orders.__getitem__)
            self._attempts.update((row, number) for number, row in enumerate(rows, 1))
            self._superseded.update(self._passed_over(rows))

    def _passed_over(self, attempts: list[Number]) -> list[Number]:
        """Of some attempts in their order, those that do not count."""
        return {"last": attempts[:-1], "first": attempts[1:], "all": []}[self.rule]

    def _namesake(self, submission: Submission, slot: object) -> str:
        """What tells a student from an earlier one of that name. A name with a digit in it is an id."""
        name = _name(submission)
        if not self._expects_namesakes or not name or _unique(submission) or _DIGIT.search(name):
            return ""
        self._bearers[slot] += 1
        return f" ({self._bearers[slot]})" if self._bearers[slot] > 1 else ""


def _excuse(submission: Submission) -> str:
    if submission.excuse or any(response.text for response in submission.responses):
        return submission.excuse
    if _NOBODY.fullmatch(_name(submission)) and _NOBODY.fullmatch(_unique(submission)):
        return "no student and no answer"
    return "" if submission.responses else "given no question"


def _key(submission: Submission, row: int) -> str:
    return (_unique(submission) or _name(submission)).casefold() or f"Anonymous {row + 1}"


def _unique(submission: Submission) -> str:
    return next(filter(None, map(submission.identity.get, _UNIQUE)), "")


def _name(submission: Submission) -> str:
    field = submission.identity.get
    # A `name` beside a last name alone is a first name.
    first = field("first_name") or field("name", "")
    return " ".join(f"{first} {field('last_name', '')}".split())
