"""The two forms in which Google Forms gives its responses."""

from collections.abc import Iterator

from rtefw.plugin import Export, ExportReader, ExportRow, Header, IdentityField, Item, Response, Submission
from rtefw_plugins.exports.attempts import seconds
from rtefw_plugins.exports.identity import EMAIL, Columns, all_identity_columns, identity, identity_columns
from rtefw_plugins.exports.plain import LongTable

_TIMESTAMP = ("Timestamp", "Marca temporal", "Horodateur", "Zeitstempel", "Carimbo de data/hora", "时间戳记")
_UNMARKED = "--"


class GoogleForms(ExportReader):
    """A quiz as Google Forms itself downloads it, in any language.

    Each question is followed by `question [Score]` and `question [Feedback]`. The score, such as `1 / 2`,
    also gives the question's worth.
    """

    name = "google-forms"
    specificity = 3

    def recognizes(self, header: Header) -> bool:
        return bool(_scored(header))

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        students, taken = identity_columns(header), all_identity_columns(header)
        texts = {column: header.names[column] for column in _scored(header) if column not in taken}
        time = header.find(*_TIMESTAMP)
        for row in export:
            responses = []
            for column, text in texts.items():
                points, _, worth = map(str.strip, row[column + 1].partition("/"))
                awarded = "" if points == _UNMARKED else points
                responses.append(Response(Item(text=text, worth=worth, column=column), row[column], awarded))
            yield Submission(row, _identity(row, students, 1 not in texts), responses, seconds(row[time]))


class GoogleSheet(ExportReader):
    """The sheet that is linked to a Google form: `Timestamp`, and a column for each question."""

    name = "google-sheet"

    def recognizes(self, header: Header) -> bool:
        return header.has(*_TIMESTAMP) and not LongTable().recognizes(header)

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        students, time = identity_columns(header), header.find(*_TIMESTAMP)
        taken = {*all_identity_columns(header), time, header.find("Score")}
        items = [Item(text=it, column=at) for at, it in enumerate(header.names) if it and at not in taken]
        for row in export:
            responses = [Response(item, row[item.column]) for item in items]
            yield Submission(row, _identity(row, students, time == 0), responses, seconds(row[time]))


def _scored(header: Header) -> list[int]:
    """The columns that are followed by two of the same heading with a word in brackets."""
    names = header.names
    triples = enumerate(zip(names, names[1:], names[2:], strict=False))
    return [at for at, (name, *next_two) in triples if all(it.startswith(f"{name} [") for it in next_two)]


def _identity(row: ExportRow, columns: Columns, may_collect_email: bool) -> dict[IdentityField, str]:
    """Google puts a collected address in the second column, under a heading that it translates."""
    student = identity(row, columns)
    if may_collect_email and EMAIL.fullmatch(row[1]):
        return {field: it for field, it in student.items() if it != row[1]} | {"email": row[1]}
    return student
