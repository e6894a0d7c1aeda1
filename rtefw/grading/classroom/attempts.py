"""Which of a student's attempts count. Their order is what the file says, and is never guessed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice

from rtefw.errors import RtefwError
from rtefw.files.table.cells import SheetCell
from rtefw.grading.classroom.export_file import ExportFile
from rtefw.grading.classroom.notes import counted, listed, quoted
from rtefw.grading.classroom.students import Students
from rtefw.grading.classroom.submission_index import SubmissionIndex

Order = float | str | None
"""As `Submission.order`."""

RULES = {
    "last": "the last one counts",
    "first": "the first one counts",
    "all": "all are graded, and totals take the best",
}
_DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_SPACED_MERIDIEM = re.compile(r"\b([ap])\.\s?m\.", re.IGNORECASE)
_DOTTED_CLOCK = re.compile(r"(?<=\s)(\d\d?)\.(\d\d)\.(\d\d)$")
_MONTHS = 12
_DAY_FIRST, _MONTH_FIRST = "DMY", "MDY"


@dataclass
class Attempts:
    rule: str
    numbers: dict[int, float] = field(default_factory=dict)
    """The number of each row's attempt, where it may not be 1."""
    superseded: list[int] = field(default_factory=list)
    """The rows that do not count."""
    repeaters: dict[str, None] = field(default_factory=dict)
    ordered_by_row: dict[str, None] = field(default_factory=dict)
    """The students whose attempts the file does not order."""

    def add(self, name: str, rows: Sequence[Sequence[int]], numbers: Iterable[float]) -> None:
        """Record a student's attempts, from first to last: the rows of each, and its number."""
        if len(rows) > 1:
            self.repeaters[name] = None
        for own, number in zip(rows, numbers, strict=True):
            self.numbers |= dict.fromkeys(own, number)
        for own in {"last": rows[:-1], "first": rows[1:], "all": []}[self.rule]:
            self.superseded += own

    def notes(self) -> Iterator[str]:
        if self.repeaters:
            yield (
                f"Repeated attempts by {counted(len(self.repeaters), 'student')} ({listed(self.repeaters)}): "
                f"{RULES[self.rule]}. --attempts changes that."
            )
        if self.ordered_by_row:
            yield f"The file does not order the attempts of {listed(self.ordered_by_row)}, so their rows do."


def order_attempts(
    export: ExportFile, index: SubmissionIndex, students: Students, rule: str | None
) -> Attempts:
    """Without a rule the last attempt counts. With one, rows that the file does not order go from the top."""
    attempts, groups = Attempts(rule or "last"), index.repeated_rows(students.of_row)
    readings = _date_readings(index.order if groups else ())
    for rows in groups:
        name, orders = students.names[students.of_row[rows[0]]], [index.order[row] for row in rows]
        ranks = _ranks(orders, readings)
        is_unclear = ranks is None and any(orders)
        ranked = sorted(zip(ranks or [0] * len(rows), rows, strict=True))
        # Tied rows with the same answers, as when a form is sent twice, need no order.
        if len({(rank, index.content[row]) for rank, row in ranked}) > len({rank for rank, _ in ranked}):
            if rule is None or (is_unclear and rule != "all"):
                raise _unordered(export, rows, name, is_unclear)
            attempts.ordered_by_row[name] = None
        attempts.add(name, [[row] for _, row in ranked], range(1, len(rows) + 1))

    numbered: defaultdict[int, defaultdict[float, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, number in index.quiz_attempt.items():
        numbered[students.of_row[row]][number].append(row)
    for student, rows_of in numbered.items():
        attempts.add(
            students.names[student], [rows_of[number] for number in sorted(rows_of)], sorted(rows_of)
        )
    return attempts


def _unordered(export: ExportFile, rows: list[int], name: str, is_unclear: bool) -> RtefwError:
    first, second = (next(islice(export.submissions(), row, None)) for row in rows[:2])
    cause, remedy = "the file does not say which is later", "If lower rows are later, add --attempts last."
    if is_unclear:
        cause = (
            f"{quoted(str(first.order or ''))} and {quoted(str(second.order or ''))} do not show their order"
        )
        remedy = "Write each time like 2026-03-09 14:30."
    return RtefwError(
        f"{first.row.place} and {second.row.place.rpartition(', ')[2]} are both attempts by {quoted(name)}, "
        f"and {cause}. {remedy} Or delete the rows that should not count, or add --attempts all, "
        "which counts the best."
    )


def _date_readings(orders: Iterable[Order]) -> set[str]:
    """The readings of a date such as `3/9/2026` that no time in the file rules out."""
    possible = {_DAY_FIRST, _MONTH_FIRST}
    for order in orders:
        if isinstance(order, str) and (date := _DAY_AND_MONTH.match(order)):
            if int(date[1]) > _MONTHS or date[2] == ".":
                possible.discard(_MONTH_FIRST)
            if int(date[3]) > _MONTHS:
                possible.discard(_DAY_FIRST)
    return possible or {_DAY_FIRST, _MONTH_FIRST}


def _ranks(orders: Sequence[Order], readings: set[str]) -> list[int] | None:
    """The place of each attempt, from 0, with ties. None if a time is unreadable or the readings disagree."""
    found = []
    for reading in readings:
        values = [value for order in orders if (value := _sort_value(order, reading)) is not None]
        if len(values) < len(orders) or len({isinstance(order, str) for order in orders}) > 1:
            return None
        place = {value: rank for rank, value in enumerate(sorted(set(values)))}
        found.append([place[value] for value in values])
    return found[0] if all(other == found[0] for other in found) else None


def _sort_value(order: Order, reading: str) -> float | None:
    if not isinstance(order, str):
        return order
    stored = order.value if isinstance(order, SheetCell) else None
    time = stored if isinstance(stored, datetime) else _parse_time(str(order), reading)
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() if time else None


@lru_cache(maxsize=1024)
def _parse_time(text: str, reading: str) -> datetime | None:
    # Imported here, since most classes have no second attempt.
    import dateparser

    # It knows neither the Spanish `1:05 p. m.` nor the Italian `13.05.00`.
    text = _DOTTED_CLOCK.sub(r"\1:\2:\3", _SPACED_MERIDIEM.sub(r"\1m", text))
    date_order = "YMD" if text[:4].isdecimal() else reading
    return dateparser.parse(
        text, settings={"DATE_ORDER": date_order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    )
