"""The workbook of Microsoft Forms."""

from collections.abc import Iterator

from rtefw.plugin import Export, ExportReader, Header, Item, Response, Submission
from rtefw_plugins.exports.identity import all_identity_columns, identity, identity_columns

_BOOKKEEPING = (
    r"Id|Start time|Completion time|Last modified time|Total points|Quiz feedback|Grade posted time"
    r"|(Points|Feedback) - .*"
)


class MicrosoftForms(ExportReader):
    """The responses to a form or quiz of Microsoft Forms, in English.

    A quiz follows each question with `Points - question` and `Feedback - question`. Where the email is
    `anonymous`, students are told apart by a question that asks their name, or else each row is a student.
    """

    name = "microsoft-forms"

    def recognizes(self, header: Header) -> bool:
        return header.has("Start time") and header.has("Completion time")

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        own = {header.find("Email"), header.find("Name")}
        accounts = identity_columns(header)
        questions = ["" if column in own else name for column, name in enumerate(header.names)]
        # Forms adds a 2 to a question that repeats one of its own headings, as in `Name2`.
        asked = identity_columns(Header([name.removesuffix("2") for name in questions], header.place))
        taken = {*all_identity_columns(header), *asked.values(), *header.matching(_BOOKKEEPING)}
        slots = [
            (Item(text=name), column, header.find(f"Points - {name}"))
            for column, name in enumerate(header.names)
            if name and column not in taken
        ]
        number = header.find("Id")
        for row in export:
            responses = [Response(item, row[column], row[points]) for item, column, points in slots]
            order = float(row[number]) if row[number].isdecimal() else None
            yield Submission(row, identity(row, asked) | identity(row, accounts), responses, order)
