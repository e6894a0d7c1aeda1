"""Which of a student's attempts count. Their order is what the file says, and is never guessed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain, islice

from rtefw.errors import RtefwError
from rtefw.files.table.cells import SheetCell
from rtefw.grading.classroom.export_file import ExportFile
from rtefw.grading.classroom.notes import counted, listed, quoted
from rtefw.grading.classroom.students import Students
from rtefw.grading.classroom.submission_index import SubmissionIndex

RULES = {
    "last": "the last one counts",
    "first": "the first one counts",
    "all": "all are graded, and totals take the best",
}
_DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
# What Google writes and dateparser does not know.
_NOTATIONS = {
    r"\b([ap])\.\s?m\.": r"\1m",
    r"da (manhã|madrugada)": "am",
    r"da (tarde|noite)": "pm",
    r"(?<=\s)(\d\d?)\.(\d\d)\.(\d\d)$": r"\1:\2:\3",
    r"\s[A-Z]{3,5}$": "",  # A translated time zone, such as OEZ. It is the same throughout a file.
}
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
    rows: dict[int, str] = field(default_factory=dict)
    """The rows of the students with several attempts, each with the student's name."""

    def add(self, name: str, rows: Sequence[Sequence[int]], numbers: Iterable[float]) -> None:
        """Record a student's attempts, from first to last: the rows of each, and its number."""
        if len(rows) > 1:
            self.repeaters[name] = None
            self.rows |= dict.fromkeys(chain.from_iterable(rows), name)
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
    readings = _date_readings(index.time if groups else ())
    for rows in groups:
        name, times = students.names[students.of_row[rows[0]]], [index.time[row] for row in rows]
        by_time, by_number = _time_ranks(times, readings), _ranks([index.order[row] for row in rows])
        is_unclear = any(times) and not (by_time or by_number)
        # Numbers start again when a second export is pasted below the first, so times go first.
        ranks = zip(by_time or [0] * len(rows), by_number or [0] * len(rows), strict=True)
        ranked = sorted(zip(ranks, rows, strict=True))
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
        cause = f"{quoted(first.time)} and {quoted(second.time)} do not show their order"
        remedy = "Write each time like 2026-03-09 14:30."
    return RtefwError(
        f"{first.row.place} and {second.row.place.rpartition(', ')[2]} are both attempts by {quoted(name)}, "
        f"and {cause}. {remedy} Or delete the rows that should not count, or add --attempts all, "
        "which counts the best."
    )


def _date_readings(times: Iterable[str]) -> set[str]:
    """The readings of a date such as `3/9/2026` that no time in the file rules out."""
    possible = {_DAY_FIRST, _MONTH_FIRST}
    for time in times:
        if date := _DAY_AND_MONTH.match(time):
            if int(date[1]) > _MONTHS or date[2] == ".":
                possible.discard(_MONTH_FIRST)
            if int(date[3]) > _MONTHS:
                possible.discard(_DAY_FIRST)
    return possible or {_DAY_FIRST, _MONTH_FIRST}


def _ranks(values: Sequence[float | None]) -> list[int] | None:
    """The place of each value, from 0, with ties. None if a value is missing."""
    known = [value for value in values if value is not None]
    place = {value: rank for rank, value in enumerate(sorted(set(known)))}
    return [place[value] for value in known] if len(known) == len(values) else None


def _time_ranks(times: Sequence[str], readings: set[str]) -> list[int] | None:
    """None if a time cannot be read, or if the order depends on the reading."""
    first, *others = (_ranks([_seconds(time, reading) for time in times]) for reading in readings)
    return first if all(other == first for other in others) else None


def _seconds(cell: str, reading: str) -> float | None:
    stored = cell.value if isinstance(cell, SheetCell) else None
    time = stored if isinstance(stored, datetime) else _parse_time(str(cell), reading) if cell else None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() if time else None


@lru_cache(maxsize=1024)
def _parse_time(text: str, reading: str) -> datetime | None:
    # Imported here, since most classes have no second attempt.
    import dateparser

    for notation, known in _NOTATIONS.items():
        text = re.sub(notation, known, text)
    date_order = "YMD" if text[:4].isdecimal() else reading
    return dateparser.parse(
        text, settings={"DATE_ORDER": date_order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    )
