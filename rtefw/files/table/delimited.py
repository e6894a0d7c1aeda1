"""CSV, TSV and their relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.table.cells import Cells, Grid, trimmed

# Rarest in prose first: that settles a tie, as in `a;1,5`.
_DELIMITERS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=([^" ])"?[,;\t ]*', re.IGNORECASE)
_MARKDOWN_FENCE = re.compile(r"```\w*")
_SAMPLE_ROWS = 100
_LONGEST_CELL = 2**31 - 1


def delimited_grids(lines: Iterable[str], path: Path) -> list[Grid]:
    """The lines cut at each delimiter that they may have, the likeliest first."""
    csv.field_size_limit(_LONGEST_CELL)
    if hint := _EXCEL_HINT.fullmatch(next(iter(lines))):
        return [Grid(partial(_rows, lines, hint[1], path, skipped=1))]
    likeliest_first = sorted(_DELIMITERS, key=lambda delimiter: -_regularity(lines, delimiter))
    return [Grid(partial(_rows, lines, delimiter, path)) for delimiter in likeliest_first]


def _regularity(lines: Iterable[str], delimiter: str) -> int:
    """How many of the first rows the delimiter cuts into the same number of cells, two or more."""
    sample = islice(filter(None, lines), _SAMPLE_ROWS)
    widths = Counter(len(row) for row in csv.reader(sample, delimiter=delimiter) if len(row) > 1)
    return max(widths.values(), default=0)


def _rows(lines: Iterable[str], delimiter: str, path: Path, skipped: int = 0) -> Iterator[Cells]:
    reader = csv.reader(
        (line + "\n" for line in islice(lines, skipped, None)),
        delimiter=delimiter,
        quotechar=None if delimiter == "\t" and _quotes_are_text(lines, skipped) else '"',
        skipinitialspace=True,
        strict=True,
    )
    start, prefix = skipped + 1, f"{path}, line "
    try:
        for row in reader:
            if (values := trimmed(row)) and not (len(row) == 1 and _MARKDOWN_FENCE.fullmatch(values[0])):
                yield Cells(values, f"{prefix}{start}")
            start = skipped + reader.line_num + 1
    except csv.Error as error:
        raise RtefwError(
            f"{path}, line {start}: a quote opens a cell and is not closed at the cell's end. "
            'Put the whole cell in quotes, and double each quote inside it ("").'
        ) from error


def _quotes_are_text(lines: Iterable[str], skipped: int) -> bool:
    """Whether this is plain TSV: each line is a whole row, and the quotes do not work as CSV's."""
    tabs = (line.count("\t") for line in islice(lines, skipped, None) if line.strip())
    if not (first := next(tabs, 0)) or _is_well_quoted(line for line in lines if '"' in line):
        return False
    return all(count == first for count in tabs)


def _is_well_quoted(lines: Iterable[str]) -> bool:
    try:
        for line in lines:
            next(csv.reader([line], delimiter="\t", skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
