"""The answer key: reading one, deriving one from an export, and writing one to fill in."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.spreadsheet import is_error, write_rows
from rtefw.files.table.cells import Grid
from rtefw.files.table.export import Unread, candidate_headers, exports_in
from rtefw.files.table.reading import TableFile, open_table
from rtefw.grading.classroom.export_file import check_input, encoding_notes
from rtefw.grading.classroom.notes import listed, quoted
from rtefw.grading.classroom.question_text import normalised
from rtefw.grading.records import Question
from rtefw.grading.unreadable import check_computed, is_date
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
class KeyQuestion:
    """What the key says of a question. One without a reference is left out on purpose."""

    id: str
    text: str
    place: str
    references: list[str] = field(default_factory=list)
    wrong_answers: list[str] = field(default_factory=list)
    points: float | None = None

    def question(self, text: str, points: float) -> Question:
        """The question, with this wording and these points unless the key has its own."""
        references = tuple(dict.fromkeys(map(str, self.references)))
        wrong = tuple(dict.fromkeys(map(str, self.wrong_answers)))
        worth = points if self.points is None else self.points
        try:
            return Question(self.id, self.text or text, references, worth, wrong)
        except RtefwError as error:
            raise RtefwError(f"{self.place}: {error}") from error


@dataclass(frozen=True)
class AnswerKey:
    questions: list[KeyQuestion]
    notes: list[str]
    """What the teacher should know of how it was read."""


def read_key(path: Path, encoding: str | None = None) -> AnswerKey:
    """`encoding` applies only if the file is not Unicode, since it may be meant for the answers alone."""
    check_input(path)
    table, unread = open_table(path), Unread()
    if encoding and table.guessed_encoding:
        table = open_table(path, encoding=encoding)
    entries = list(
        dict.fromkeys(_entry_of_each_row(exports_in(table, _grid_of_key(table), _is_header, unread)))
    )
    for entry in entries:
        if not _filled(entry.references):
            entry.references.clear()
    if not any(entry.references for entry in entries):
        raise RtefwError(f"{path}: no question has a reference. Write a correct answer under {COLUMNS[2]}.")
    _number(entries)
    skipped = [f"Columns of the key that were skipped: {listed(unread.columns)}."] if unread.columns else []
    return AnswerKey(entries, [*encoding_notes(table), *skipped])


def key_of(items: Iterable[Item], path: Path, repeated: Collection[str]) -> dict[Item, KeyQuestion]:
    """What an export itself says of its questions. Columns with a `repeated` heading are one question."""
    entries: dict[object, KeyQuestion] = {}
    found = {}
    for item in items:
        # Random questions may share a wording or a position, and differ only in their right answer.
        right = clean(item.reference) if item.position else ""
        column = 0 if item.text in repeated else item.column
        name = item.id or (normalised(item.text) or item.position, column, right)
        found[item] = entry = entries.setdefault(name, KeyQuestion(item.id, item.text, str(path)))
        entry.references += [item.reference] if clean(item.reference) else []
    _number(list(entries.values()))
    return found


def write_key(path: Path, entries: Iterable[KeyQuestion]) -> None:
    rows = (
        [entry.id, entry.text, reference, "" if entry.points is None else f"{entry.points:g}", ""]
        for entry in entries
        for reference in dict.fromkeys(entry.references or [""])
    )
    write_rows(path, [COLUMNS, *rows], for_excel=True)


def _grid_of_key(table: TableFile) -> Grid:
    found = [
        (grid, header)
        for grid, rows in candidate_headers(table)
        for header in list(filter(_is_header, rows))[:1]
    ]
    if not found:
        raise RtefwError(
            f"{table.path}: this is not a key. Its header needs the column {COLUMNS[2]}, and question_id or "
            "question. Leave out --key to get a key to fill in."
        )
    if table.is_workbook and len(found) > 1:
        places = f"{found[0][1].place} and {found[1][1].place}"
        raise RtefwError(f"{places} both start a key. Save the one that you want as a file of its own.")
    return found[0][0]


def _is_header(header: Header) -> bool:
    return header.has(*_ID, *_TEXT) and bool(header.matching(_REFERENCE))


def _entry_of_each_row(tables: Iterable[Export]) -> Iterator[KeyQuestion]:
    entries: dict[tuple[str, str], KeyQuestion] = {}
    for table in tables:
        yield from _read_rows(table, entries)


def _read_rows(table: Export, entries: dict[tuple[str, str], KeyQuestion]) -> Iterator[KeyQuestion]:
    header = table.header
    id_, text, points = header.find(*_ID), header.find(*_TEXT), header.find(*_POINTS)
    header.refuse_repeats(id_, text, points)
    references, wrong = header.matching(_REFERENCE), header.matching(_WRONG)
    entry = None
    for row in table:
        if row[points] and _TOTAL.fullmatch(
            "".join(row[column] for column in (id_, text, *references, *wrong))
        ):
            continue
        for column in (*references, *wrong):
            _check_as_typed(row[column], row.place)
        name = (row[id_].casefold(), "") if row[id_] else ("", normalised(row[text]))
        # A row without an id continues the question above it, unless it asks something else.
        if row[id_] or (row[text] and not (entry and normalised(entry.text) == name[1])):
            entry = entries.setdefault(name, KeyQuestion(row[id_], row[text], row.place))
        if entry is None:
            raise RtefwError(f"{row.place}: the row names no question. Give its id or its text.")
        if row[text] and entry.text and normalised(row[text]) != normalised(entry.text):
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


def _check_as_typed(cell: str, place: str) -> None:
    check_computed(cell, place)
    if is_date(cell) or is_error(cell):
        raise RtefwError(
            f"{place}: a spreadsheet took an answer for a date or a formula, and shows {quoted(cell)}. Type "
            "it again after an apostrophe, as in '1/2. If it is meant as shown, add a full stop to it."
        )


def _filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if not _LEFT_EMPTY.fullmatch(clean(cell))]


def _set_points(entry: KeyQuestion, points: float, place: str) -> None:
    if entry.points not in (None, points):
        raise RtefwError(
            f"{place}: the question is worth {points:g} here but {entry.points:g} above. Every reference "
            "earns full points, so give one number."
        )
    entry.points = points


def _number(entries: Sequence[KeyQuestion]) -> None:
    """Give each question that lacks an id the one of its place, or the next that is free."""
    taken = {entry.id.casefold() for entry in entries}
    for place, entry in enumerate(entries, 1):
        if not entry.id:
            entry.id = next(id_ for number in count(place) if (id_ := f"q{number}") not in taken)
            taken.add(entry.id)
