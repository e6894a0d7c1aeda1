"""Tables that a teacher or a script made."""

from collections.abc import Iterator

from rtefw.plugin import (
    Export,
    ExportReader,
    Header,
    IdentityField,
    Item,
    Response,
    RtefwError,
    Submission,
    suggest,
)
from rtefw_plugins.exports.attempts import number_in
from rtefw_plugins.exports.identity import all_identity_columns, identity, identity_columns

_QUESTION_ID = ("question_id", "qid", "question number", "question no")
_QUESTION = ("question", "question text", "prompt")
_ANSWER = ("answer", "student answer", "response", "student response", "answer text")
_NUMBERED = r"(?:q|question|answer|response)?[ _.#-]*(\d{1,4})"


class LongTable(ExportReader):
    """A plain table with an answer on each row.

    It needs `answer`, and `question_id` or `question`. It may have `student`, `email`, `student_id`,
    `reference_answer`, `max_points` and `points`. `attempt` numbers the attempts at one question, and
    `quiz_attempt` those at the whole quiz. A student without a row for a question was never given it.
    """

    name = "long-table"
    specificity = 1
    whole_attempts = False

    def recognizes(self, header: Header) -> bool:
        return header.has(*_QUESTION_ID, *_QUESTION) and bool(header.has(*_ANSWER) or _students(header))

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        students, answer = _students(header), header.find(*_ANSWER)
        id_, text = header.find(*_QUESTION_ID), header.find(*_QUESTION)
        reference, worth = header.find("reference_answer", "reference"), header.find("max_points", "out of")
        points = header.find("points", "score")
        attempt, quiz_attempt = header.find("attempt"), header.find("quiz_attempt")
        if answer is None:
            remedy = suggest("answer", header.names, "Give that heading to the column of answers.")
            raise RtefwError(f"{header.place}: there is no column 'answer'. {remedy}")
        header.refuse_repeats(answer, id_, text, *students.values())
        for row in export:
            item = Item(row[id_], row[text], reference=row[reference], worth=row[worth])
            if not (item.id or item.text):
                raise RtefwError(f"{row.place}: the row names no question. Fill that in, or remove the row.")
            if students and not any(row[column] for column in students.values()):
                raise RtefwError(f"{row.place}: the row names no student. Fill that in, or remove the row.")
            yield Submission(
                row,
                identity(row, students),
                [Response(item, row[answer], row[points])],
                number_in(row, attempt),
                quiz_attempt=number_in(row, quiz_attempt),
            )


class WideTable(ExportReader):
    """A plain table with a student on each row and a question in each column.

    It needs a column such as `student`, `name` or `email`. Any other heading is a question's id, its text,
    or its number, as in `Answer 2`.
    """

    name = "wide-table"
    specificity = 0

    def recognizes(self, header: Header) -> bool:
        return bool(_students(header) and _questions(header)) and not _is_title(header)

    def submissions(self, export: Export) -> Iterator[Submission]:
        students, items = _students(export.header), _questions(export.header)
        for row in export:
            responses = [Response(item, row[column]) for column, item in items.items()]
            yield Submission(row, identity(row, students), responses)


def _students(header: Header) -> dict[IdentityField, int]:
    columns = identity_columns(header)
    if columns.keys() <= {"section"}:
        # Beside a name, `id` may as well number the rows; beside one answer, it may be the question's.
        is_students = header.has(*_QUESTION_ID) or not header.has(*_ANSWER)
        return {"id_number": id_} if is_students and (id_ := header.find("id")) is not None else {}
    return columns


def _is_title(header: Header) -> bool:
    """Whether the row is labels and what was filled in, as in `Name:`, `Week 3 quiz`, `Date:`, `9 March`."""
    labels, values = header.names[::2], header.names[1::2]
    has_questions = header.matching(_NUMBERED) or any(it.endswith((":", "?")) for it in values)
    return len(labels) > 1 and all(it.endswith(":") and " " not in it for it in labels) and not has_questions


def _questions(header: Header) -> dict[int, Item]:
    taken = {*all_identity_columns(header), header.find("id")}
    numbers = {column: int(it[1]) for column, it in header.matching(_NUMBERED).items()}
    if not numbers and (only := header.find(*_ANSWER)) is not None:
        numbers = {only: 1}
    return {
        column: Item(name, position=numbers[column]) if column in numbers else Item(text=name, column=column)
        for column, name in enumerate(header.names)
        if name and column not in taken
    }
