"""Tables that a teacher or a script made."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest

from rtefw.plugin import (
    Export,
    ExportReader,
    Header,
    Item,
    Response,
    RtefwError,
    Submission,
    suggest,
)
from rtefw_plugins.exports.columns import (
    Columns,
    attempt_column,
    field_of,
    identity,
    identity_columns,
    number_in,
    refuse_header,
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
# A question, its id, or its worth, as in `(2 marks)`.
_is_subheading = re.compile(r".*[?？]|q\d+|\(\d+ ?\w+\)|/ ?\d+", re.IGNORECASE | re.DOTALL).fullmatch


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
                [Response(item, row[answer], row[points]).as_choice()],
                number_in(row, attempt),
                quiz_attempt=number_in(row, quiz_attempt),
                time="" if row[attempt] else row[time],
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
            refuse_header(row, students)
            responses = [Response(item, row[column]) for column, item in items.items()]
            made = "" if row[attempt] else row[time]
            yield Submission(row, identity(row, students), responses, number_in(row, attempt), time=made)


def question_columns(
    header: Header, taken: Collection[int | None], subheadings: Sequence[str] = ()
) -> dict[int, Item]:
    """An item for each column that has a heading, and is not `taken`."""
    items = {}
    for column, (heading, subheading) in enumerate(zip_longest(header.names, subheadings, fillvalue="")):
        # A bare number below a heading gives the question's points, and does not name it.
        labels = [heading, subheading if any(map(str.isalpha, subheading)) else ""]
        number = next(filter(None, map(_NUMBERED.fullmatch, labels)), None)
        text = max((label for label in labels if not _NUMBERED.fullmatch(label)), key=len, default="")
        # `Class` gives the student's section, but the key may show it to be a question too.
        field = field_of(heading)
        if column in taken and field != "section":
            continue
        if number:
            items[column] = Item(number[0], text, int(number[1]))
        elif text:
            items[column] = Item(text=text, column=column, is_detail=field is not None)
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
    """The row below the header, if it repeats the names' heading, or has no name and heads questions."""
    first = header.sample[0] if header.sample else []
    names = {first[column]: header.names[column] for column in students.values() if column < len(first)}
    if any(name not in ("", heading) for name, heading in names.items()):
        return []
    return first if any(names) or any(map(_is_subheading, first)) else []


def _is_title(header: Header) -> bool:
    """Whether the row is labels and what was filled in, as in `Name:`, `Week 3 quiz`, `Date:`, `9 March`."""
    labels, values = header.names[::2], header.names[1::2]
    has_questions = header.matching(_NUMBERED.pattern) or any(value.endswith((":", "?")) for value in values)
    are_labels = all(label.endswith(":") and " " not in label for label in labels)
    return len(labels) > 1 and are_labels and not has_questions
