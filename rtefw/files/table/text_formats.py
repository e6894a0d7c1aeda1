"""The rows of delimited text, such as CSV and TSV, and of JSON Lines."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.table.cells import Cells, Grid, column_key

# Where two delimiters fit equally, as in `a;1,5`, the one that is rarer in prose wins.
_DELIMITERS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=([^" ])"?[,;\t ]*', re.IGNORECASE)
_MARKDOWN_FENCE = re.compile(r"```\w*")
_SAMPLE_ROWS = 100
_LONGEST_CELL = 2**31 - 1

_Members = tuple[tuple[str, object], ...]

# Numbers stay as written. NaN is how Python programs write a missing value. Objects become tuples of
# their members, which keeps a repeated key visible.
_JSON_DECODER = json.JSONDecoder(
    parse_int=str,
    parse_float=str,
    parse_constant=lambda name: None if name == "NaN" else name,
    object_pairs_hook=tuple,
)


def delimited_grids(lines: Iterable[str], path: Path) -> list[Grid]:
    """The lines cut at each delimiter that they may have, the likeliest first."""
    csv.field_size_limit(_LONGEST_CELL)
    if hint := _EXCEL_HINT.fullmatch(next(iter(lines))):
        return [Grid(partial(_delimited_rows, lines, hint[1], path, skipped=1))]
    likeliest_first = sorted(_DELIMITERS, key=lambda delimiter: -_regularity(lines, delimiter))
    return [Grid(partial(_delimited_rows, lines, delimiter, path)) for delimiter in likeliest_first]


def _regularity(lines: Iterable[str], delimiter: str) -> int:
    """How many of the first rows the delimiter cuts into the same number of cells, two or more."""
    sample = islice(filter(None, lines), _SAMPLE_ROWS)
    widths = Counter(len(row) for row in csv.reader(sample, delimiter=delimiter) if len(row) > 1)
    return max(widths.values(), default=0)


def _delimited_rows(lines: Iterable[str], delimiter: str, path: Path, skipped: int = 0) -> Iterator[Cells]:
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
            if (values := _trimmed(row)) and not (len(row) == 1 and _MARKDOWN_FENCE.fullmatch(values[0])):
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


def json_rows(
    lines: Iterable[str], path: Path, required: Sequence[str], optional: Sequence[str]
) -> Iterator[Cells]:
    """A header of every key in the file, then the objects. A key that is asked for must hold one value."""
    needed_keys = set(map(column_key, [*required, *optional]))
    names: dict[str, str] = {}
    for members, _ in _json_objects(lines, path):
        for name, _value in members:
            names.setdefault(column_key(name), name)
    if names:
        yield Cells(list(names.values()), str(path))
    for members, place in _json_objects(lines, path):
        record: dict[str, str] = {}
        for name, value in members:
            key = column_key(name)
            if key in needed_keys and (key in record or isinstance(value, list | tuple)):
                raise RtefwError(f"{place}: '{name}' has several values. Give each a key of its own.")
            record[key] = _json_text(value)
        if not (values := _trimmed([record.get(key, "") for key in names])):
            continue
        if absent := [name for name in required if column_key(name) not in record]:
            raise RtefwError(f"{place}: there is no key '{absent[0]}'. Add it, as null if it has no value.")
        yield Cells(values, place)


def _json_objects(lines: Iterable[str], path: Path) -> Iterator[tuple[_Members, str]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{path}, line {number}"
            yield _json_members(line, place), place


def _json_members(line: str, place: str) -> _Members:
    remedy = "JSON Lines has one whole object on each line."
    if not line.lstrip().startswith("{"):
        raise RtefwError(f"{place}: this is not a JSON object. {remedy}")
    try:
        return _JSON_DECODER.decode(line)
    except json.JSONDecodeError as error:
        raise RtefwError(f"{place}: broken JSON at column {error.colno} ({error.msg}). {remedy}") from error
    except RecursionError as error:
        raise RtefwError(f"{place}: the JSON is nested too deeply. Use plain values.") from error


def _json_text(value: object) -> str:
    if isinstance(value, bool):
        return json.dumps(value)
    return value if isinstance(value, str) else ""


def _trimmed(values: list[str]) -> list[str]:
    values = list(map(str.strip, values))
    while values and not values[-1]:
        values.pop()
    return values
