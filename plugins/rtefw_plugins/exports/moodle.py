"""Moodle's quiz reports."""

from collections.abc import Iterator

from rtefw.plugin import Export, ExportReader, ExportRow, Header, Item, Response, RtefwError, Submission
from rtefw_plugins.exports.attempts import seconds
from rtefw_plugins.exports.identity import identity, identity_columns

_RESPONSE = r"Response (\d{1,4})"
_MARK = r"Q\. \S+ ?/ ?[\d.,]+"
_STATE = ("Status", "State")
_STARTED = ("Started", "Started on")
_NOTHING = "-"
_EXCUSES = {
    "in progress": "not finished",
    "overdue": "not finished",
    "never submitted": "not finished",
    "not started": "no attempt",
    _NOTHING: "no attempt",
}


class Moodle(ExportReader):
    """The Responses report of a Moodle quiz, in English.

    `Question N` tells random questions apart, and `Right answer N` serves as a reference. Without the
    former, questions match the key by position. Attempts that were not finished are left out. The Grades
    report, which has no answers, is refused.
    """

    name = "moodle"

    def recognizes(self, header: Header) -> bool:
        is_report = header.has(*_STATE, *_STARTED) or bool(header.matching(r"Grade ?/ ?[\d.,]+"))
        has_texts = bool(header.matching(r"Question \d+"))
        return bool((header.matching(_RESPONSE) and (is_report or has_texts)) or header.matching(_MARK))

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        if not (responses := header.matching(_RESPONSE)):
            raise RtefwError(
                f"{header.place}: this is Moodle's Grades report, which has marks but no answers. Export the "
                "Responses report instead: open the quiz, choose Results, then Responses, tick 'question "
                "text', and download the table."
            )
        students, state, started = identity_columns(header), header.find(*_STATE), header.find(*_STARTED)
        slots = [
            (int(it[1]), header.find(f"Question {it[1]}"), column, header.find(f"Right answer {it[1]}"))
            for column, it in responses.items()
        ]
        for row in export:
            given = [
                Response(Item("", _cell(row, question), number, _cell(row, right)), _cell(row, response))
                for number, question, response, right in slots
                if question is None or _cell(row, question)
            ]
            excuse = _EXCUSES.get(row[state].lower(), "")
            yield Submission(row, identity(row, students), given, seconds(row[started]), excuse)


def _cell(row: ExportRow, column: int | None) -> str:
    return "" if row[column] == _NOTHING else row[column]
