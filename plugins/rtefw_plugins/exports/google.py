"""The two forms in which Google Forms gives its responses."""

import re
from collections.abc import Iterator

from rtefw.plugin import Export, ExportReader, Header, Response, Submission
from rtefw_plugins.exports.columns import identity, identity_columns, is_timestamp, refuse_header, with_email
from rtefw_plugins.exports.plain import LongTable, question_columns

# For a sheet whose columns were moved. Otherwise the times are known by their cells, in the first column.
_TIMESTAMP = ("Timestamp", "Marca temporal", "Horodateur", "Zeitstempel", "Carimbo de data/hora", "时间戳记")
_is_total = re.compile(r"[\d.,]+ / [\d.,]+").fullmatch
_UNMARKED = "--"


class GoogleSheet(ExportReader):
    """The sheet that is linked to a Google form, in any language: times, and a column for each question."""

    name = "google-sheet"
    may_branch = True

    def recognizes(self, header: Header) -> bool:
        return (
            len(header.names) > 1 and _time_column(header) is not None and not LongTable().recognizes(header)
        )

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        time, scored = _time_column(header), _scored_columns(header)
        # After the time come a collected address and a quiz's total, in either order.
        collected = [column for column in (1, 2) if column not in scored]
        students = with_email(identity_columns(header.names), header, collected)
        totals = [column for column in collected if header.holds(column, _is_total)][:1]
        remarks = [column + offset for column in scored for offset in (1, 2)]
        items = question_columns(header, {time, *students.values(), *totals, *remarks})
        for row in export:
            refuse_header(row, students)
            responses = []
            for column, item in items.items():
                points, _, worth = map(
                    str.strip, row[column + 1 if column in scored else None].partition("/")
                )
                awarded = "" if points == _UNMARKED else points
                responses.append(Response(item._replace(worth=worth), row[column], awarded))
            yield Submission(row, identity(row, students), responses, time=row[time])


class GoogleForms(GoogleSheet):
    """A quiz as Google Forms itself downloads it, in any language.

    Each question is followed by `question [Score]` and `question [Feedback]`. The score, such as `1 / 2`,
    also gives the question's worth.
    """

    name = "google-forms"
    specificity = 3

    def recognizes(self, header: Header) -> bool:
        return bool(_scored_columns(header))


def _time_column(header: Header) -> int | None:
    return 0 if header.holds(0, is_timestamp) else header.find(*_TIMESTAMP)


def _scored_columns(header: Header) -> set[int]:
    """The columns that are followed by two of the same heading with a word in brackets."""
    names = [" ".join(name.split()) for name in header.names]
    triples = enumerate(zip(names, names[1:], names[2:], strict=False))
    return {
        column
        for column, (name, score, feedback) in triples
        if score.startswith(f"{name} [") and feedback.startswith(f"{name} [")
    }
