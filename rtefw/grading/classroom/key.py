"""The answer key: reading one, deriving one from an export, and writing one to fill in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.spreadsheet import write_rows
from rtefw.files.table import find_exports
from rtefw.grading.classroom.gist import gist
from rtefw.grading.classroom.notes import listed
from rtefw.grading.classroom.recognition import check_input
from rtefw.grading.records import Question
from rtefw.plugin import Export, Header, Item, parse_number
from rtefw.plugin.cleaning import clean

COLUMNS = ("question_id", "question", "reference_answer", "points", "wrong_answer")

_ID = ("question_id", "id", "question number")
_TEXT = ("question", "question text", "prompt")
_POINTS = ("points", "max_points", "marks", "out of", "point", "max marks", "max score", "worth")
_REFERENCE = r"(reference|(reference|model|correct|right)[\s_-]*answer)s?[\s_.-]*\d*"
_WRONG = r"(known[\s_-]*)?(wrong|incorrect)[\s_-]*answers?[\s_.-]*\d*"
_TOTAL = re.compile(r"((grand )?total( points| marks)?:?)?", re.IGNORECASE)
_LEFT_EMPTY = re.compile(r"[-–—]*|n/a", re.IGNORECASE)


@dataclass(eq=False)
class Entry:
    """What the key says of a question. One without a reference is left out on purpose."""

    id: str
    text: str
    place: str
    references: list[str] = field(default_factory=list)
    wrong_answers: list[str] = field(default_factory=list)
    points: float | None = None

    def question(self, text: str, points: float) -> Question:
        """The question, with this wording and these points unless the key has its own."""
        references, wrong = (tuple(dict.fromkeys(it)) for it in (self.references, self.wrong_answers))
        worth = points if self.points is None else self.points
        try:
            return Question(self.id, self.text or text, references, worth, wrong)
        except RtefwError as error:
            raise RtefwError(f"{self.place}: {error}") from error


def read_key(path: Path) -> tuple[list[Entry], list[str]]:
    """The questions in their order, and notes on what was not read."""
    table = _table(path)
    entries = list(dict.fromkeys(_entry_of_each_row(table)))
    for entry in entries:
        if not _filled(entry.references):
            entry.references.clear()
    if not any(entry.references for entry in entries):
        raise RtefwError(f"{path}: no question has a reference. Write a correct answer under {COLUMNS[2]}.")
    _number(entries)
    unread = list(filter(None, table.unread_columns()))
    return entries, [f"Columns of the key that were skipped: {listed(unread)}."] if unread else []


def key_of(items: Iterable[Item], path: Path) -> dict[Item, Entry]:
    """What an export itself says of its questions."""
    entries: dict[object, Entry] = {}
    found = {}
    for item in items:
        blank = Entry(item.id, item.text, str(path))
        # Random questions may share a wording or a position, and differ only in their right answer.
        right = clean(item.reference) if item.position else ""
        name = item.id or (gist(item.text) or item.position, item.column, right)
        found[item] = entry = entries.setdefault(name, blank)
        entry.references += [item.reference] if clean(item.reference) else []
    _number(list(entries.values()))
    return found


def write_key(path: Path, entries: Iterable[Entry]) -> None:
    rows = (
        [entry.id, entry.text, reference, "" if entry.points is None else f"{entry.points:g}", ""]
        for entry in entries
        for reference in dict.fromkeys(entry.references or [""])
    )
    write_rows(path, [COLUMNS, *rows], for_excel=True)


def _table(path: Path) -> Export:
    check_input(path)
    tables = find_exports(path, _is_header)
    if not tables:
        raise RtefwError(
            f"{path}: this is not a key. Its header needs the column {COLUMNS[2]}, and question_id or "
            "question. Leave out --key to get a key to fill in."
        )
    if len(tables) > 1:
        places = " and ".join(table.header.place for table in tables[:2])
        raise RtefwError(f"{places} both start a key. Save the one that you want as a file of its own.")
    return tables[0]


def _is_header(header: Header) -> bool:
    return header.has(*_ID, *_TEXT) and bool(header.matching(_REFERENCE))


def _entry_of_each_row(table: Export) -> Iterator[Entry]:
    header = table.header
    id_, text, points = header.find(*_ID), header.find(*_TEXT), header.find(*_POINTS)
    header.refuse_repeats(id_, text, points)
    references, wrong = header.matching(_REFERENCE), header.matching(_WRONG)
    entries: dict[tuple[str, str], Entry] = {}
    entry = None
    for row in table:
        if row[points] and _TOTAL.fullmatch("".join(row[it] for it in (id_, text, *references, *wrong))):
            continue
        name = (row[id_].casefold(), "") if row[id_] else ("", gist(row[text]))
        # A row without an id continues the question above it, unless it asks something else.
        if row[id_] or (row[text] and not (entry and gist(entry.text) == name[1])):
            entry = entries.setdefault(name, Entry(row[id_], row[text], row.place))
        if entry is None:
            raise RtefwError(f"{row.place}: the row names no question. Give its id or its text.")
        if row[text] and entry.text and gist(row[text]) != gist(entry.text):
            raise RtefwError(
                f"{row.place}: '{entry.id}' has another wording at {entry.place}. "
                "Give each question an id of its own, and one wording."
            )
        entry.text = entry.text or row[text]
        # A dash in a row of its own may be a second answer, as for the sign of a charge.
        given = [row[column] for column in references if clean(row[column])]
        entry.references += _filled(given) or given
        entry.wrong_answers += _filled(row[column] for column in wrong)
        if row[points]:
            _set_points(entry, parse_number(row[points], row.place), row.place)
        yield entry


def _filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if not _LEFT_EMPTY.fullmatch(clean(cell))]


def _set_points(entry: Entry, points: float, place: str) -> None:
    if entry.points not in (None, points):
        raise RtefwError(
            f"{place}: the question is worth {points:g} here but {entry.points:g} above. Every reference "
            "earns full points, so give one number."
        )
    entry.points = points


def _number(entries: Sequence[Entry]) -> None:
    """Give each question that lacks an id the one of its place, or the next that is free."""
    taken = {entry.id.casefold() for entry in entries}
    for place, entry in enumerate(entries, 1):
        if not entry.id:
            entry.id = next(id_ for number in count(place) if (id_ := f"q{number}") not in taken)
            taken.add(entry.id)
