"""The answer key: reading one, deriving one from an export, and writing one to fill in."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TypeVar

from rtefw.errors import RtefwError
from rtefw.files.spreadsheet import is_error, write_rows
from rtefw.files.table.cells import Grid
from rtefw.files.table.export import Unread, candidate_headers, exports_in
from rtefw.files.table.reading import TableFile, open_table
from rtefw.grading.classroom.export_file import check_input, encoding_notes
from rtefw.grading.classroom.key_items import KeyItem, default_worth, item_points, kind_in, tolerance_in
from rtefw.grading.classroom.notes import listed, quoted
from rtefw.grading.classroom.question_text import normalised
from rtefw.grading.classroom.sheet_dates import DATE, meant_date
from rtefw.grading.records import Question
from rtefw.grading.rubric import rubric_of
from rtefw.grading.unreadable import check_computed, is_date
from rtefw.plugin import Export, ExportRow, Header, Item, parse_number
from rtefw.plugin.cleaning import as_typed, clean

T = TypeVar("T")

COLUMNS = ("question_id", "question", "reference_answer", "points", "wrong_answer")

_ID = ("question_id", "id", "question number")
_TEXT = ("question", "question text", "prompt")
_POINTS = ("points", "max_points", "marks", "out of", "point", "max marks", "max score", "worth")
_REFERENCE = r"(reference|(reference|model|correct|right)[\s_-]*answer)s?[\s_.-]*\d*"
_WRONG = r"(known[\s_-]*)?(wrong|incorrect)[\s_-]*answers?[\s_.-]*\d*"
_OPTIONAL = {
    "feedback": (),
    "kind": (),
    "tolerance": (),
    "item": ("item name", "rubric item"),
    "item_points": ("item point", "item marks", "item mark"),
    "step": (),
}
"""The further columns, each with its other headings."""
_TOTAL = re.compile(r"((grand )?total( points| marks)?:?)?", re.IGNORECASE)
_LEFT_EMPTY = re.compile(r"[-–—]*|n/a", re.IGNORECASE)


@dataclass(eq=False)
class KeyQuestion:
    """What the key says of a question. One without a reference is left out on purpose."""

    id: str
    text: str
    place: str
    references: list[str] = field(default_factory=list)
    """Those of the whole answer and of its items."""
    wrong_answers: list[str] = field(default_factory=list)
    points: float | None = None
    step: float | None = None
    whole: KeyItem = field(default_factory=KeyItem)
    """The rows above the first item. Their kind, tolerance and feedback hold for items that have none."""
    items: list[KeyItem] = field(default_factory=list)

    def question(self, text: str, points: float | None) -> Question:
        """The question, with the export's wording and points unless the key has its own."""
        text, worth = self.text or text, self.points
        if worth is None:
            worth = default_worth(self.items, points)
        references = self.whole.references if self.items else self.references
        whole, rows = replace(self.whole, place=self.place, references=list(map(str, references))), self.items
        only_penalties = all((row.points or 0) < 0 for row in rows)
        if references and only_penalties and (rows or whole.kind or whole.tolerance or whole.feedback):
            # A copy of the reference may incur a penalty, so the reference is an item like any other.
            rows, references = [whole, *rows], [] if rows else references
        items = [row.item(share, whole) for row, share in zip(rows, item_points(rows, worth), strict=True)]
        for row, item in zip(rows, items, strict=True):
            # Each item is first checked alone, so that an error names its row.
            with _placed(row.place):
                rubric_of(Question(self.id, text, (), worth, items=(replace(item, points=worth),)))
        with _placed(self.place):
            right, wrong = (tuple(dict.fromkeys(map(str, some))) for some in (references, self.wrong_answers))
            question = Question(self.id, text, right, worth, wrong, tuple(items), self.step)
            rubric_of(question)
        return question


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
        if bare := [item for item in entry.items if not item.references]:
            raise RtefwError(
                f"{bare[0].place}: the item has no {COLUMNS[2]}. Write there what an answer must say."
            )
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
    blanks = [""] * (1 + len(_OPTIONAL))
    rows = (
        [entry.id, entry.text, reference, "" if entry.points is None else f"{entry.points:g}", *blanks]
        for entry in entries
        for reference in dict.fromkeys(entry.references or [""])
    )
    write_rows(path, [[*COLUMNS, *_OPTIONAL], *rows], for_excel=True)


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
    optional = {name: header.find(name, *others) for name, others in _OPTIONAL.items()}
    header.refuse_repeats(id_, text, points, *optional.values())
    references, wrong = header.matching(_REFERENCE), header.matching(_WRONG)
    entry = None
    item: KeyItem | None = None
    for row in table:
        cells = _optional_cells(row, optional)
        label = "".join(row[column] for column in (id_, text, optional["item"], *references, *wrong))
        if (row[points] or cells["item_points"]) and _TOTAL.fullmatch(label):
            continue
        above = entry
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
        item = _item_of(entry, cells, row.place, item if entry is above else None)
        _set_options(entry, item, cells, row.place)
        right, mistaken = (
            [_as_meant(row[column], item.kind or entry.whole.kind, row.place) for column in columns]
            for columns in (references, wrong)
        )
        # A dash in a row of its own may be a second answer, as for the sign of a charge.
        right, mistaken = _filled(right) or list(filter(_content, right)), _filled(mistaken)
        if (item.points or 0) < 0 and not right:
            right, mistaken = mistaken, []
        item.references += right
        entry.references += right
        entry.wrong_answers += mistaken
        if row[points]:
            _set_points(entry, parse_number(row[points], row.place), row.place)
        yield entry


def _optional_cells(row: ExportRow, columns: dict[str, int | None]) -> dict[str, str]:
    for column in columns.values():
        check_computed(row[column], row.place)
    return {name: row[column] if _filled([row[column]]) else "" for name, column in columns.items()}


def _item_of(entry: KeyQuestion, cells: dict[str, str], place: str, above: KeyItem | None) -> KeyItem:
    """A row with neither an item's name nor its points continues the item above it."""
    name = as_typed(cells["item"])
    if not (name or cells["item_points"]):
        return above or entry.whole
    for item in entry.items if name else ():
        if item.name.casefold() == name.casefold():
            return item
    entry.items.append(KeyItem(name, place))
    return entry.items[-1]


def _set_options(entry: KeyQuestion, item: KeyItem, cells: dict[str, str], place: str) -> None:
    if cell := cells["item_points"]:
        item.points = _agreed("item_points", parse_number(cell, place), item.points, place)
        if not item.points:
            raise RtefwError(f"{place}: the item is worth 0 points. Give it some, or delete its row.")
    if kind := kind_in(cells["kind"]):
        item.kind = _agreed("kind", kind, item.kind, place)
    if cell := cells["tolerance"]:
        item.tolerance = _agreed("tolerance", tolerance_in(cell), item.tolerance, place)
    if cell := cells["step"]:
        entry.step = _agreed("step", parse_number(cell, place), entry.step, place)
    if cell := cells["feedback"]:
        item.feedback.append(as_typed(cell))


def _agreed(column: str, value: T, earlier: T | None, place: str) -> T:
    if earlier not in (None, value):
        remedy = "" if column == "step" else ", or give the rows different names under item"
        here, above = (f"{each:g}" if isinstance(each, float) else f"'{each}'" for each in (value, earlier))
        raise RtefwError(f"{place}: {column} is {here} here but {above} above. Give one{remedy}.")
    return value


def _as_meant(cell: str, kind: str | None, place: str) -> str:
    check_computed(cell, place)
    if moment := meant_date(cell, is_expected=kind == DATE):
        return moment
    if (is_date(cell) and kind != DATE) or is_error(cell):
        raise RtefwError(
            f"{place}: a spreadsheet took an answer for a date or a formula, and shows {quoted(cell)}. Type "
            f"it again after an apostrophe, as in '1/2. If it is a date or a time, write {DATE} in a column "
            "named kind. If it is otherwise meant as shown, add a full stop to it."
        )
    return str(cell)


def _content(cell: str) -> str:
    """A lone tag such as `<br>` may be the answer."""
    return clean(cell) or (cell if cell.count("<") == 1 else "")


def _filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if not _LEFT_EMPTY.fullmatch(_content(cell))]


def _set_points(entry: KeyQuestion, points: float, place: str) -> None:
    if entry.points not in (None, points):
        raise RtefwError(
            f"{place}: the question is worth {points:g} here but {entry.points:g} above. Every reference "
            "earns full points, so give one number. For parts that add up, use a column item_points."
        )
    entry.points = points


@contextmanager
def _placed(place: str) -> Iterator[None]:
    try:
        yield
    except RtefwError as error:
        raise RtefwError(f"{place}: {error}") from error


def _number(entries: Sequence[KeyQuestion]) -> None:
    """Give each question that lacks an id the one of its place, or the next that is free."""
    taken = {entry.id.casefold() for entry in entries}
    for place, entry in enumerate(entries, 1):
        if not entry.id:
            entry.id = next(id_ for number in count(place) if (id_ := f"q{number}") not in taken)
            taken.add(entry.id)
