"""Tables that a teacher or a script made."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest

from rtefw.plugin import (
    Export,
    ExportReader,
    ExportRow,
    Header,
    Item,
    Response,
    RtefwError,
    Submission,
    parse_number,
    suggest,
)
from rtefw_plugins.exports.columns import (
    Columns,
    attempt_column,
    field_of,
    identity,
    identity_columns,
    order_of,
    timestamp_columns,
    with_email,
)

_QUESTION_ID = ("question_id", "qid", "question number", "question no", "题号")
_QUESTION = (
    "question",
    "question text",
    "prompt",
    "Frage",
    "pregunta",
    "pergunta",
    "domanda",
    "问题",
    "题目",
)
_ANSWER = (
    *("answer", "student answer", "response", "student response", "answer text"),
    *("Antwort", "respuesta", "réponse", "resposta", "risposta", "答案", "回答"),
)
_NUMBERED = re.compile(rf"(?:{'|'.join(['q', *_QUESTION, *_ANSWER])})?[ _.#-]*(\d{{1,4}})", re.IGNORECASE)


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
        attempt, quiz_attempt = attempt_column(header), header.find("quiz_attempt")
        time = next(
            (column for column in timestamp_columns(header) if column not in (answer, reference)), None
        )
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
                order_of(row, attempt, time),
                quiz_attempt=parse_number(row[quiz_attempt], row.place) if row[quiz_attempt] else None,
            )


class WideTable(ExportReader):
    """A plain table with a student on each row and a question in each column.

    It needs a column such as `student`, `name` or `email`. Any other heading is a question's id, its text,
    or its number, as in `Answer 2`. A second row of headings may add the text to the id. A column
    `attempt`, or one of times, puts a student's attempts in order.
    """

    name = "wide-table"
    specificity = 0

    def recognizes(self, header: Header) -> bool:
        students = _students(header)
        return bool(students and question_columns(header, students.values())) and not _is_title(header)

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        students, attempt = _students(header), attempt_column(header)
        time = next(iter(timestamp_columns(header)), None)
        subheadings = _subheadings(header, students)
        items = question_columns(header, [*students.values(), attempt], subheadings)
        for row in export:
            if row.values == subheadings:
                yield Submission(row, {}, [], excuse="a second row of headings")
                continue
            _refuse_header(row, students)
            responses = [Response(item, row[column]) for column, item in items.items()]
            yield Submission(row, identity(row, students), responses, order_of(row, attempt, time))


def question_columns(
    header: Header, taken: Collection[int | None], subheadings: Sequence[str] = ()
) -> dict[int, Item]:
    """An item for each column that has a heading, and is neither `taken` nor one of the student's ids."""
    items = {}
    for column, (heading, subheading) in enumerate(zip_longest(header.names, subheadings, fillvalue="")):
        # A bare number below a heading gives the question's points, and does not name it.
        labels = [heading, subheading if any(map(str.isalpha, subheading)) else ""]
        number = next(filter(None, map(_NUMBERED.fullmatch, labels)), None)
        text = max((label for label in labels if not _NUMBERED.fullmatch(label)), key=len, default="")
        # `Class` gives the student's section, but the key may show it to be a question too.
        if field_of(heading) != "section" and (column in taken or field_of(heading)):
            continue
        if number:
            items[column] = Item(number[0], text, int(number[1]))
        elif text:
            items[column] = Item(text=text, column=column)
    if not any(item.position for item in items.values()) and (only := header.find(*_ANSWER)) in items:
        items[only] = Item(header.names[only], position=1)
    return items


def _students(header: Header) -> Columns:
    columns = identity_columns(header.names)
    if columns.keys() - {"section"}:
        return columns
    # Beside a name, `id` may as well number the rows. Beside one answer, it may be the question's.
    if (header.has(*_QUESTION_ID) or not header.has(*_ANSWER)) and (id_ := header.find("id")) is not None:
        return columns | {"id_number": id_}
    return with_email({}, header, [0])


def _subheadings(header: Header, students: Columns) -> list[str]:
    """The row below the header, if it names no student where the next rows do."""

    def names_student(row: list[str]) -> bool:
        cells = ((row[column], header.names[column]) for column in students.values() if column < len(row))
        return any(cell not in ("", heading) for cell, heading in cells)

    first, *others = header.sample or [[]]
    return first if not names_student(first) and any(map(names_student, others)) else []


def _refuse_header(row: ExportRow, students: Columns) -> None:
    if all(field_of(row[column]) for column in students.values()):
        raise RtefwError(
            f"{row.place}: this row looks like the header of another table. Give its column of students the "
            "same heading as above, or move that table to a file of its own."
        )


def _is_title(header: Header) -> bool:
    """Whether the row is labels and what was filled in, as in `Name:`, `Week 3 quiz`, `Date:`, `9 March`."""
    labels, values = header.names[::2], header.names[1::2]
    has_questions = header.matching(_NUMBERED.pattern) or any(value.endswith((":", "?")) for value in values)
    are_labels = all(label.endswith(":") and " " not in label for label in labels)
    return len(labels) > 1 and are_labels and not has_questions
