"""Finding the reader that knows a file."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from rtefw.engine.requirements import library_versions
from rtefw.errors import RtefwError, suggest
from rtefw.files.table import find_exports, read_cells
from rtefw.plugin import Export, ExportReader, Reader, Submission, registry
from rtefw.plugin.resources.source import describe_missing

_ROWS_SHOWN_FROM = 5
_HEADINGS_SHOWN = 6


@dataclass(frozen=True)
class Recognized:
    path: Path
    sheet: str | None
    reader: ExportReader

    def open(self) -> Export:
        """The table, from its top."""
        exports = find_exports(self.path, self.reader.recognizes, self.sheet)
        if len(exports) > 1:
            places = " and ".join(export.header.place for export in exports[:2])
            raise RtefwError(f"{places} both start a table of answers. Name one with --sheet.")
        return exports[0]

    def submissions(self) -> Iterator[Submission]:
        return iter(self.reader.submissions(self.open()))


def recognize(path: Path, name: str | None = None, sheet: str | None = None) -> Recognized:
    """The file with the reader of that name, or with the most specific one that knows its header."""
    check_input(path)
    readers = _readers(name)
    for specificity in sorted({reader.specificity for reader in readers}, reverse=True):
        rivals = [reader for reader in readers if reader.specificity == specificity]
        if claims := _claims(rivals, path, sheet):
            if len(claims) > 1:
                names = " and ".join(reader.name for reader in claims)
                raise RtefwError(f"{path}: the readers {names} both know this file. Name one with --reader.")
            library_versions(claims)
            return Recognized(path, sheet, claims[0])
    raise _unknown(path, sheet, readers)


def check_input(path: Path) -> None:
    if not path.exists():
        raise RtefwError(describe_missing(path))
    if not path.is_file():
        raise RtefwError(f"{path}: this is not an ordinary file. Give a CSV or xlsx file.")
    if path.suffix.lower() == ".zip":
        raise RtefwError(f"{path}: this is a zip. Unpack it, and give the CSV or xlsx file that is inside.")


def _readers(name: str | None) -> list[ExportReader]:
    installed = registry.installed()
    entries = installed.entries(Reader.role)
    names = [it for it, entry in entries.items() if issubclass(entry.component, ExportReader)]
    if name is not None and name not in names:
        raise RtefwError(f"no reader of answers is named '{name}'. {suggest(name, names)}")
    return [installed.find(it, Reader.role).component() for it in ([name] if name else names)]


def _claims(readers: list[ExportReader], path: Path, sheet: str | None) -> list[ExportReader]:
    exports = find_exports(path, lambda header: any(it.recognizes(header) for it in readers), sheet)
    return [reader for reader in readers if exports and reader.recognizes(exports[0].header)]


def _unknown(path: Path, sheet: str | None, readers: list[ExportReader]) -> RtefwError:
    top = list(islice(read_cells(path, sheet=sheet), _ROWS_SHOWN_FROM))
    if not top:
        return RtefwError(f"{path}: the file is empty. Export the answers again.")
    headings, place = max(top, key=lambda row: len(row.values))
    shown = ", ".join(f"'{heading[:30]}'" for heading in headings[:_HEADINGS_SHOWN])
    lines = [
        f"{place}: these are not the headings of a table of answers: {shown}.",
        f"Readers tried: {', '.join(reader.name for reader in readers)}.",
        "Export the answers again in English, or make a table with the columns student, question_id, answer.",
    ]
    return RtefwError("\n".join([*lines, *registry.installed().problems()]))
