"""An export file: which reader knows it, where in it the answers are, and what is left unread."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rtefw.engine.requirements import library_versions
from rtefw.errors import RtefwError, suggest
from rtefw.files.table.cells import Grid
from rtefw.files.table.export import Unread, candidate_headers, exports_in
from rtefw.files.table.reading import TableFile, open_table
from rtefw.grading.classroom.given_marks import PROPOSED
from rtefw.grading.classroom.notes import listed
from rtefw.plugin import Export, ExportReader, Header, Reader, Submission, registry
from rtefw.plugin.resources.source import describe_missing

TOTALS_SHEET = "Totals"
_ROWS_SHOWN_FROM = 5
_HEADINGS_SHOWN = 6


@dataclass(frozen=True)
class ExportFile:
    table: TableFile
    grid: Grid
    reader: ExportReader
    header: Header
    """That of its first table."""
    other_sheets: list[str]

    def exports(self, unread: Unread | None = None) -> Iterator[Export]:
        """Its tables, from the top. There are several where classes were pasted one below another."""
        return exports_in(self.table, self.grid, self.reader.recognizes, unread or Unread())

    def submissions(self) -> Iterator[Submission]:
        for export in self.exports():
            yield from self.reader.submissions(export)

    def notes(self, unread: Unread) -> Iterator[str]:
        yield from encoding_notes(self.table)
        # Grades that are read back have a sheet of totals, which `check_no_mark_is_lost` looks at.
        if sheets := [
            name for name in self.other_sheets if name != TOTALS_SHEET or not self.header.has(PROPOSED)
        ]:
            yield f"NOT READ: the sheets {listed(sheets)}. To grade one, name it with --sheet."
        if unread.titles:
            titles = [" ".join(cells.values) for cells in unread.titles]
            yield f"Rows above a header, skipped as titles: {listed(titles)}."


def open_export(
    path: Path, reader_name: str | None = None, sheet: str | None = None, encoding: str | None = None
) -> ExportFile:
    """The file with the reader of that name, or with the most specific one that knows its header."""
    check_input(path)
    readers = _readers(reader_name)
    table = open_table(path, sheet=sheet, encoding=encoding)
    candidates = candidate_headers(table)
    if not table.is_workbook:
        # Under a wrong delimiter, a short row can pass for one cell that a more specific reader knows.
        candidates = [(grid, rows) for grid, rows in candidates if _first_known(rows, readers)][
            :1
        ] or candidates
    for specificity in sorted({reader.specificity for reader in readers}, reverse=True):
        rivals = [reader for reader in readers if reader.specificity == specificity]
        found = [(grid, header) for grid, headers in candidates if (header := _first_known(headers, rivals))]
        if not found:
            continue
        grid, header = found[0]
        if table.is_workbook and len(found) > 1:
            places = f"{header.place} and {found[1][1].place}"
            raise RtefwError(f"{places} both start a table of answers. Name one with --sheet.")
        claims = [reader for reader in rivals if reader.recognizes(header)]
        if len(claims) > 1:
            names = " and ".join(reader.name for reader in claims)
            raise RtefwError(f"{path}: the readers {names} both know this file. Name one with --reader.")
        library_versions(claims)
        others = [
            other.name for other, rows in candidates if table.is_workbook and rows and other is not grid
        ]
        return ExportFile(table, grid, claims[0], header, [*others, *table.unread_sheets])
    raise _unknown_layout(path, next((rows for _, rows in candidates if rows), []), readers)


def check_input(path: Path) -> None:
    if not path.exists():
        raise RtefwError(describe_missing(path))
    if not path.is_file():
        raise RtefwError(f"{path}: this is not an ordinary file. Give a CSV or xlsx file.")
    if path.suffix.lower() == ".zip":
        raise RtefwError(f"{path}: this is a zip. Unpack it, and give the CSV or xlsx file that is inside.")


def encoding_notes(table: TableFile) -> Iterator[str]:
    if table.guessed_encoding:
        yield (
            f"{table.path} is not Unicode, so its encoding was guessed: {table.guessed_encoding}. If names "
            "or answers look garbled, give the right one with --encoding, or save the file as UTF-8."
        )


def _readers(name: str | None) -> list[ExportReader]:
    installed = registry.installed()
    entries = installed.entries(Reader.role)
    names = [known for known, entry in entries.items() if issubclass(entry.component, ExportReader)]
    if name is not None and name not in names:
        raise RtefwError(f"no reader of answers is named '{name}'. {suggest(name, names)}")
    return [installed.find(known, Reader.role).component() for known in ([name] if name else names)]


def _first_known(headers: list[Header], readers: list[ExportReader]) -> Header | None:
    return next((header for header in headers if any(reader.recognizes(header) for reader in readers)), None)


def _unknown_layout(path: Path, rows: list[Header], readers: list[ExportReader]) -> RtefwError:
    if not rows:
        return RtefwError(f"{path}: the file is empty. Export the answers again.")
    widest = max(rows[:_ROWS_SHOWN_FROM], key=lambda row: len(row.names))
    shown = ", ".join(f"'{heading[:30]}'" for heading in widest.names[:_HEADINGS_SHOWN])
    lines = [
        f"{widest.place}: these are not the headings of a table of answers: {shown}.",
        f"Readers tried: {', '.join(reader.name for reader in readers)}.",
        "Head the column of names `student`, or make a table with the columns student, question_id, answer.",
    ]
    return RtefwError("\n".join([*lines, *registry.installed().problems()]))
