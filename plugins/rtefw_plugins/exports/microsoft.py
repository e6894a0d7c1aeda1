"""The workbook of Microsoft Forms."""

import re
from collections.abc import Iterator

from rtefw.plugin import Export, ExportReader, Header, Response, Submission
from rtefw_plugins.exports.columns import Columns, identity, identity_columns, is_email, is_timestamp
from rtefw_plugins.exports.plain import LongTable, question_columns

# The columns that Forms puts first, in every language.
_NUMBER, _STARTED, _COMPLETED, _EMAIL, _NAME = range(5)
_LABEL = re.compile(r".{1,30}?\s?[-–:：]\s*(.+)", re.DOTALL)
# Excel cuts the headings of a table at 255 characters, label included.
_LENGTH_COMPARED = 200


class MicrosoftForms(ExportReader):
    """The responses to a form or quiz of Microsoft Forms, in any language.

    A quiz follows each question with `Points - question` and `Feedback - question`. Where the form was
    anonymous, students are told apart by a question that asks their name, or else each row is a student.
    """

    name = "microsoft-forms"
    may_branch = True

    def recognizes(self, header: Header) -> bool:
        is_english = header.has("Start time") and header.has("Completion time")
        return is_english or (_has_own_columns(header) and not LongTable().recognizes(header))

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        account, number = _account_columns(header), _NUMBER if _has_own_columns(header) else header.find("Id")
        # Forms adds a 2 to a question that repeats one of its own headings, as in `Name2`.
        asked = identity_columns(
            "" if column in account.values() else name.removesuffix("2")
            for column, name in enumerate(header.names)
        )
        remarks = {
            column: found for column in range(len(header.names)) if (found := _remarks(header, column))
        }
        completed = _COMPLETED if number == _NUMBER else header.find("Completion time")
        # In a quiz, whatever comes before the first question is Forms' own, such as the total.
        first = min(remarks, default=_COMPLETED + 1 if number == _NUMBER else 0)
        taken = {*range(first), *account.values(), *asked.values(), completed}.union(*remarks.values())
        items = question_columns(header, taken)
        points = {column: found[0] for column, found in remarks.items()}
        for row in export:
            student = identity(row, account)
            if not is_email(student.get("email", "")):
                student.pop("email", None)  # It says "anonymous", in the form's language.
            responses = [
                Response(item, row[column], row[points.get(column)]) for column, item in items.items()
            ]
            order = float(row[number]) if row[number].isdecimal() else None
            # Siblings may share an account, so a name that the form asks for goes before the account's.
            typed = identity(row, asked)
            student = typed | student | ({"name": typed["name"]} if "name" in typed else {})
            yield Submission(row, student, responses, order, time=row[completed])


def _has_own_columns(header: Header) -> bool:
    has_times = header.holds(_STARTED, is_timestamp) and header.holds(_COMPLETED, is_timestamp)
    return has_times and header.holds(_NUMBER, str.isdecimal)


def _account_columns(header: Header) -> Columns:
    """The email and the name of the account that the student was signed in with."""
    headed = identity_columns(header.names[: _NAME + 1])
    is_unchanged = "email" in headed or header.holds(_EMAIL, is_email) or len(set(header.cells(_EMAIL))) == 1
    if _has_own_columns(header) and is_unchanged and not header.has("Start time"):
        return {"email": _EMAIL, "name": _NAME}
    return headed


def _remarks(header: Header, question: int) -> list[int]:
    """The columns after a question that repeat its heading behind a label: its points, then its feedback."""

    def repeats(column: int) -> bool:
        labelled = _LABEL.fullmatch(header.names[column])
        return bool(labelled and labelled[1][:_LENGTH_COMPARED] == header.names[question][:_LENGTH_COMPARED])

    return list(filter(repeats, range(question + 1, min(question + 3, len(header.names)))))
