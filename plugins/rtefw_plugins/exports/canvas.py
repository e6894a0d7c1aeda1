"""The Student Analysis reports of Canvas."""

import re
from collections.abc import Iterable, Iterator

from rtefw.plugin import Export, ExportReader, ExportRow, Header, Item, Response, Submission
from rtefw_plugins.exports.columns import (
    Columns,
    attempt_column,
    identity,
    identity_columns,
    number_in,
    timestamp_columns,
)
from rtefw_plugins.exports.plain import LongTable

_QUESTION = r"(\d+): ?(.*)"
# Excel and pandas number a heading that repeats.
_WORTH = r"\d+([.,]\d+)?([._]\d+)?"
_ITEM_ID = r"Item ?ID[._]?\d*"
_is_item_type = re.compile(
    "essay|choice|true-false|rich-fill-blank|multi-answer|matching|numeric|formula|ordering|file-upload"
).fullmatch
# A report has the name, the id and two columns on the section before the time. An anonymous one has fewer.
_COLUMNS_BEFORE_TIME = 4


class CanvasClassic(ExportReader):
    """The Student Analysis report of a classic Canvas quiz, in any language.

    Each `12345: question` column is followed by one of points, headed by the question's worth. A blank
    answer with blank points means that the student was never given the question.
    """

    name = "canvas-classic"

    def recognizes(self, header: Header) -> bool:
        questions, worths = header.matching(_QUESTION), header.matching(_WORTH)
        is_english = bool(questions) and header.has("n correct", "section_sis_id")
        return is_english or any(column + 1 in worths for column in questions)

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        ids = header.matching(_QUESTION)
        columns = sorted({*ids, *(column - 1 for column in header.matching(_WORTH) if column)})
        names = [*header.names, ""]
        items = {}
        for column in columns:
            id_, text = ids[column].groups() if column in ids else ("", names[column])
            items[column] = Item(id_, text, worth=names[column + 1])
        students, attempt, time = _leading_columns(header, columns[0])
        for row in export:
            responses = (Response(item, row[column], row[column + 1]) for column, item in items.items())
            yield _submission(row, students, responses, attempt, time)


class CanvasNewQuizzes(ExportReader):
    """The Student Analysis report of Canvas's New Quizzes, in any language.

    Each question has the columns `ItemID`, `ItemType`, its text, `EarnedPoints` and `Status`. A blank
    answer with blank points means that the student was never given the question.
    """

    name = "canvas-new-quizzes"

    def recognizes(self, header: Header) -> bool:
        return bool(_item_columns(header)) and not LongTable().recognizes(header)

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        texts = {column: header.names[column + 2] for column in _item_columns(header)}
        students, attempt, time = _leading_columns(header, min(texts))
        for row in export:
            responses = (
                Response(Item(row[column], text), row[column + 2], row[column + 3])
                for column, text in texts.items()
            )
            yield _submission(row, students, responses, attempt, time)


def _item_columns(header: Header) -> list[int]:
    """The first of each question's five columns: by the English heading, or by the type beside an id."""
    columns = range(len(header.names) - 3)
    typed = [
        header.names[column]
        for column in columns
        if header.holds(column, str.isdecimal) and header.holds(column + 1, _is_item_type)
    ]
    english = header.matching(_ITEM_ID) if header.has("EarnedPoints") else {}
    return [column for column in columns if column in english or header.names[column] in typed]


def _leading_columns(header: Header, first_question: int) -> tuple[Columns, int | None, int | None]:
    """The columns of the student, of the attempt's number and of its time."""
    students, attempt = identity_columns(header.names[:first_question]), attempt_column(header)
    time = next((column for column in timestamp_columns(header) if column < first_question), None)
    if (id_ := header.find("id")) is not None:
        students["canvas_id"] = id_
    if time is not None and time >= _COLUMNS_BEFORE_TIME and header.holds(1, str.isdecimal):
        students.setdefault("name", 0)
        students.setdefault("canvas_id", 1)
    if attempt is None and time is not None and header.holds(first_question - 1, str.isdecimal):
        attempt = first_question - 1
    return students, attempt, time


def _submission(
    row: ExportRow, students: Columns, responses: Iterable[Response], attempt: int | None, time: int | None
) -> Submission:
    given = [response for response in responses if response.text or response.points]
    return Submission(row, identity(row, students), given, number_in(row, attempt), time=row[time])
