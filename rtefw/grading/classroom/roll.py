"""Who took the quiz, and which of their attempts count."""

import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from rtefw.errors import RtefwError, suggest
from rtefw.grading.classroom.notes import counted, listed
from rtefw.grading.classroom.students import Students, id_of, name_of
from rtefw.plugin import Item, Submission
from rtefw.plugin.exports import ATTEMPT, QUIZ_ATTEMPT

Number = TypeVar("Number", int, float)

# What stands in the place of a name in a row of sums, or in one of decoration.
_NOBODY = re.compile(r"((overall|class|grand) )?(total|sum|average|mean)s?:?|\W*", re.IGNORECASE)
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
        self._orders = array("d")
        self.students = Students(self._orders, expects_namesakes=rule is None)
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
                key = self.students.key(submission, row)
                if (number := submission.quiz_attempt) is None:
                    yield submission, self._names[key], self._attempts.get(row, 1)
                elif number not in self._passed_over(sorted(self._quiz_attempts[key])):
                    yield submission, self._names[key], number

    def notes(self) -> Iterator[str]:
        yield from self.students.notes()
        if names := list(map(self._every_name, self._repeaters)):
            yield (
                f"Repeated attempts by {counted(len(names), 'student')} ({listed(names)}): "
                f"{_RULES[self.rule]}. --attempts changes that."
            )
        for excuse, names in self._excused.items():
            yield f"{counted(len(names), 'row')} left out ({excuse}): {listed(names)}."

    def _every_name(self, key: str) -> str:
        """Similar names under one id may yet be different students, so the teacher sees them all."""
        first = self._names[key]
        others = (it for it in self._repeaters[key] if it.casefold() not in first.casefold())
        return " = ".join([first, *sorted(others)])

    def _take(self, submissions: Iterable[Submission], whole_attempts: bool) -> None:
        first_rows: defaultdict[object, dict[str, int]] = defaultdict(dict)
        later_rows: defaultdict[int, list[int]] = defaultdict(list)
        orders = self._orders
        for row, submission in enumerate(submissions):
            orders.append(math.nan if submission.order is None else submission.order)
            if excuse := _excuse(submission):
                self._excused[excuse].append(name_of(submission) or self.students.key(submission, row))
                continue
            item = submission.responses[0].item
            task = None if whole_attempts else (item.id.casefold() or item.text, submission.quiz_attempt)
            key, name = self.students.enrol(submission, row, task, first_rows[task])
            self._names.setdefault(key, name)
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


def _excuse(submission: Submission) -> str:
    if submission.excuse or any(response.text for response in submission.responses):
        return submission.excuse
    if _NOBODY.fullmatch(name_of(submission)) and _NOBODY.fullmatch(id_of(submission)):
        return "no student and no answer"
    return "" if submission.responses else "given no question"
