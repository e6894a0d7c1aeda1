"""The Student Analysis reports of Canvas."""

from collections.abc import Iterator

from rtefw.plugin import Export, ExportReader, Header, Item, Response, Submission
from rtefw_plugins.exports.attempts import number_in
from rtefw_plugins.exports.identity import Columns, identity, identity_columns

_QUESTION = r"(\d+): ?(.*)"
_WORTH = r"\d+([.,]\d+)?"
# Excel and pandas number a heading that repeats.
_ITEM_ID = r"Item ?ID[._]?\d*"


class CanvasClassic(ExportReader):
    """The Student Analysis report of a classic Canvas quiz.

    Each `12345: question` column is followed by one of points, headed by the question's worth. A blank
    answer with blank points means that the student was never given the question.
    """

    name = "canvas-classic"

    def recognizes(self, header: Header) -> bool:
        return header.has("n correct", "section_sis_id") and bool(header.matching(_QUESTION))

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        students, attempt = _students(header), header.find("attempt")
        ids = header.matching(_QUESTION)
        columns = {*ids, *(column - 1 for column in header.matching(_WORTH) if column)}
        names = [*header.names, ""]
        items = {}
        for column in sorted(columns):
            id_, text = ids[column].groups() if column in ids else ("", names[column])
            items[column] = Item(id_, text, worth=names[column + 1])
        for row in export:
            responses = (Response(item, row[column], row[column + 1]) for column, item in items.items())
            given = [it for it in responses if it.text or it.points]
            yield Submission(row, identity(row, students), given, number_in(row, attempt))


class CanvasNewQuizzes(ExportReader):
    """The Student Analysis report of Canvas's New Quizzes.

    Each question has the columns `ItemID`, `ItemType`, its text, `EarnedPoints` and `Status`. A blank
    answer with blank points means that the student was never given the question.
    """

    name = "canvas-new-quizzes"

    def recognizes(self, header: Header) -> bool:
        return bool(header.matching(_ITEM_ID)) and header.has("EarnedPoints")

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        students, attempt = _students(header), header.find("Attempt")
        texts = {
            column: "".join(header.names[column + 2 : column + 3]) for column in header.matching(_ITEM_ID)
        }
        for row in export:
            responses = (
                Response(Item(row[column], text), row[column + 2], row[column + 3])
                for column, text in texts.items()
            )
            given = [it for it in responses if it.text or it.points]
            yield Submission(row, identity(row, students), given, number_in(row, attempt))


def _students(header: Header) -> Columns:
    id_ = header.find("id")
    return identity_columns(header) | ({} if id_ is None else {"canvas_id": id_})
