"""The teacher's marks that a file of answers holds."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isclose

from rtefw.errors import RtefwError, suggest
from rtefw.files.table.cells import column_key
from rtefw.grading.classroom.notes import quoted
from rtefw.grading.reasons import MARKED
from rtefw.grading.records import Mark, Question
from rtefw.grading.rubric import rubric_of
from rtefw.grading.unreadable import check_computed
from rtefw.plugin import ExportRow, Header, Response, parse_number

PROPOSED = "proposed_points"
"""The column by which a file of grades, read back as answers, shows which points the teacher changed."""
ITEM_MARKS = "item_marks"
"""The column in which a file of grades keeps the teacher's marks on rubric items, as JSON."""
_NO_MARK = ("", "-")


@dataclass(frozen=True)
class GivenMarks:
    columns: Mapping[str, int]
    """The column of marks for each question's id."""
    export_points: bool
    proposed: int | None = None
    reason: int | None = None
    items: int | None = None

    def of_items(self, question: Question, row: ExportRow) -> dict[str, float]:
        if not (cell := row[self.items]):
            return {}
        try:
            shares = {name: float(share) for name, share in json.loads(cell).items()}
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            shares = {}
        names = {item.name for item in rubric_of(question).items}
        if not shares or not all(name in names and 0 <= share <= 1 for name, share in shares.items()):
            raise RtefwError(
                f"{row.place}: {quoted(cell)} under {ITEM_MARKS} does not fit the items of '{question.id}'. "
                "Use the key that these grades were made with, or empty the cell."
            )
        return shares

    def of(self, response: Response, question: Question, row: ExportRow) -> Mark | None:
        cell = row[self.columns.get(question.id)]
        if cell in _NO_MARK and (earlier := self._in_grades(response, question, row)):
            return earlier
        if cell in _NO_MARK and self.export_points and (cell := response.points):
            worth = response.item.worth
            if worth and parse_number(worth, row.place) != question.points:
                raise RtefwError(
                    f"{row.place}: the export's points for '{question.id}' are out of {worth}, but the key's "
                    f"are out of {question.points:g}. Make the key agree, or leave out --export-points."
                )
        return None if cell in _NO_MARK else Mark(_points(cell, question.points, row.place))

    def _in_grades(self, response: Response, question: Question, row: ExportRow) -> Mark | None:
        """A mark that the teacher gave before the grades were written, or typed over the grader's points."""
        proposed, is_marked = row[self.proposed], row[self.reason] == MARKED
        if response.points in _NO_MARK or not (is_marked or self.proposed is not None):
            return None
        worth = response.item.worth
        out_of = (parse_number(worth, row.place) if worth else None) or question.points
        points = _points(response.points, out_of, row.place)
        if proposed and not is_marked and isclose(points, parse_number(proposed, row.place)):
            return None
        return Mark(rescaled(points, out_of, question.points))


def _points(cell: str, out_of: float, place: str) -> float:
    """A mark as it was typed: points, or a percentage of them."""
    check_computed(cell, place)
    if cell.endswith(("%", "％")):
        return round(parse_number(cell[:-1], place) / 100 * out_of, 6)
    return parse_number(cell, place)


def rescaled(points: float, then: float, now: float) -> float:
    """A mark keeps its share when the question's points change."""
    return points if then == now else now if points == then else round(points / then * now, 2)


def given_marks(
    header: Header, named: Sequence[str], ids: Sequence[str], export_points: bool, *, wide: bool
) -> GivenMarks:
    """Where a table holds marks. `named` are the teacher's columns, and `ids` those of the questions."""
    proposed, reason = grade_columns(header, wide=wide)
    items = None if proposed is None else header.find(ITEM_MARKS)
    return GivenMarks(mark_columns(header, named, ids, wide=wide), export_points, proposed, reason, items)


def grade_columns(header: Header, *, wide: bool) -> tuple[int | None, int | None]:
    """Those of the proposed points and of the reason, if the file may be grades that are read back."""
    if wide or not header.has("points"):
        return None, None
    return header.find(PROPOSED), header.find("reason")


def grade_notes(header: Header, *, wide: bool) -> Iterator[str]:
    proposed, reason = grade_columns(header, wide=wide)
    if proposed is not None:
        yield "These are grades. Points that you changed beside an answer count, and labels do not."
    elif reason is not None:
        yield f"NOT USED: any points that you typed over. Only the column {PROPOSED} would show which."


def mark_columns(header: Header, names: Sequence[str], ids: Sequence[str], *, wide: bool) -> dict[str, int]:
    """The columns that the teacher named. Where a row holds several answers, a heading names its question."""
    if not wide and len(names) > 1:
        raise RtefwError("--marks: each row has one answer, so name one column.")
    columns: dict[str, int] = {}
    for name in names:
        column = header.find(name)
        header.refuse_repeats(column)
        found = _of_each_question(header, name, ids) if wide else {}
        if not found and column is not None and (not wide or len(ids) == 1):
            found = dict.fromkeys(ids, column)
        if found:
            columns |= found
        elif column is None:
            remedy = suggest(name, filter(None, header.names))
            raise RtefwError(f"{header.place}: there is no column {quoted(name)} for --marks. {remedy}")
        else:
            raise RtefwError(
                f"{header.place}: which question does {quoted(name)} mark? Give each question a column that "
                f"ends in its id, such as 'Mark {ids[0]}', and pass --marks Mark."
            )
    return columns


def _of_each_question(header: Header, name: str, ids: Sequence[str]) -> dict[str, int]:
    """The columns such as `Mark q1` or `q1 mark` that `name` stands for, with or without the id."""
    found = {}
    for id_ in ids:
        for column, match in header.matching(
            rf"(.+?)[\s_-]+{re.escape(id_)}|{re.escape(id_)}[\s_-]+(.+)"
        ).items():
            if column_key(name) in map(column_key, [match[0], match[1] or match[2]]):
                header.refuse_repeats(column)
                found[id_] = column
    return found
