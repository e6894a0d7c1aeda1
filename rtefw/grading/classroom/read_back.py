"""Grades that are read back as answers: what would otherwise be lost on the way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isclose
from typing import get_args

from rtefw.errors import RtefwError
from rtefw.files.table.export import Unread, exports_in
from rtefw.grading.classroom.export_file import TOTALS_SHEET, ExportFile
from rtefw.grading.classroom.given_marks import PROPOSED
from rtefw.plugin import ExportRow, Header, IdentityField, parse_number
from rtefw.plugin.exports import ATTEMPT, QUIZ_ATTEMPT

UNSETTLED = "unsettled"
"""The column in which grades keep a reason against a gradebook."""
# The columns that rtefw writes and that may hold a number.
_WRITTEN = {
    *(
        "student",
        "question_id",
        "question",
        "answer",
        "score",
        "points",
        "confidence",
        "max_points",
        "feedback",
    ),
    *(PROPOSED, ATTEMPT, QUIZ_ATTEMPT, *get_args(IdentityField)),
}


def unsettled_in_grades(header: Header) -> str:
    """The reason against a gradebook that these grades were written with, if any."""
    column = header.find(UNSETTLED)
    if column is None or not (cells := header.cells(column)):
        return ""
    remedy = f" Then grade the export again or, if these totals are right, delete the column {UNSETTLED}."
    return cells[0].removesuffix(remedy) + remedy


def check_no_mark_is_lost(export: ExportFile, mark_headings: Sequence[str]) -> None:
    """Refuse a column of numbers that the teacher added and did not name, or a change to the totals."""
    header = export.header
    if export.reader.whole_attempts or not header.has(PROPOSED):
        return
    added = [column for column, name in enumerate(header.names) if name not in _WRITTEN and not mark_headings]
    student, question, points, proposed = map(header.find, ("student", "question_id", "points", PROPOSED))
    known: defaultdict[tuple[str, str], set[float | None]] = defaultdict(set)
    for table in export.exports():
        for row in table:
            for column in added:
                if _number(row, column) is not None:
                    raise RtefwError(
                        f"{row.place}: a column was added to these grades. If it has your marks, add "
                        f'--marks "{header.names[column]}". If not, delete it.'
                    )
            if export.table.is_workbook and row[proposed]:
                known[row[student], row[question]] |= {_number(row, points), _number(row, proposed)}
    for row in _changed_totals(export, known):
        raise RtefwError(
            f"{row.place}: points were changed on this sheet, and only those beside the answers are read. "
            f"Make the change on the sheet {export.grid.name}, and then delete the sheet {TOTALS_SHEET}."
        )


def _changed_totals(
    export: ExportFile, known: dict[tuple[str, str], set[float | None]]
) -> Iterator[ExportRow]:
    """The rows whose total is not their sum, or that give an answer points that its own row never had."""
    for grid in (grid for grid in export.table.grids if grid.name == TOTALS_SHEET):
        for table in exports_in(export.table, grid, lambda header: header.has("unreviewed"), Unread()):
            names = table.header.names
            student, total, last = map(table.header.find, ("student", "points", "unreviewed"))
            for row in table:
                parts = {names[column]: _number(row, column) for column in range((last or 0) + 1, len(names))}
                given = _number(row, total)
                is_sum = given is None or isclose(given, sum(filter(None, parts.values())), abs_tol=1e-4)
                is_known = all(
                    part in known.get((row[student], id_), {part})
                    for id_, part in parts.items()
                    if part is not None
                )
                if not (is_sum and is_known):
                    yield row


def _number(row: ExportRow, column: int | None) -> float | None:
    with suppress(RtefwError):
        return parse_number(row[column].removesuffix("%"), row.place)
    return None
