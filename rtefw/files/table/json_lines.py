"""JSON Lines: an object on each line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.table.cells import Cells, column_key, trimmed

_Members = tuple[tuple[str, object], ...]

# Numbers stay as written. NaN is how Python programs write a missing value. Objects become tuples of
# their members, which keeps a repeated key visible.
_DECODER = json.JSONDecoder(
    parse_int=str,
    parse_float=str,
    parse_constant=lambda name: None if name == "NaN" else name,
    object_pairs_hook=tuple,
)


def json_rows(
    lines: Iterable[str], path: Path, required: Sequence[str], optional: Sequence[str]
) -> Iterator[Cells]:
    """A header of every key in the file, then the objects. A key that is asked for must hold one value."""
    needed_keys = set(map(column_key, [*required, *optional]))
    names: dict[str, str] = {}
    for members, _ in _objects(lines, path):
        for name, _value in members:
            names.setdefault(column_key(name), name)
    if names:
        yield Cells(list(names.values()), str(path))
    for members, place in _objects(lines, path):
        record: dict[str, str] = {}
        for name, value in members:
            key = column_key(name)
            if key in needed_keys and (key in record or isinstance(value, list | tuple)):
                raise RtefwError(f"{place}: '{name}' has several values. Give each a key of its own.")
            record[key] = _text(value)
        if not (values := trimmed([record.get(key, "") for key in names])):
            continue
        if absent := [name for name in required if column_key(name) not in record]:
            raise RtefwError(f"{place}: there is no key '{absent[0]}'. Add it, as null if it has no value.")
        yield Cells(values, place)


def _objects(lines: Iterable[str], path: Path) -> Iterator[tuple[_Members, str]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{path}, line {number}"
            yield _members(line, place), place


def _members(line: str, place: str) -> _Members:
    remedy = "JSON Lines has one whole object on each line."
    if not line.lstrip().startswith("{"):
        raise RtefwError(f"{place}: this is not a JSON object. {remedy}")
    try:
        return _DECODER.decode(line)
    except json.JSONDecodeError as error:
        raise RtefwError(f"{place}: broken JSON at column {error.colno} ({error.msg}). {remedy}") from error
    except RecursionError as error:
        raise RtefwError(f"{place}: the JSON is nested too deeply. Use plain values.") from error


def _text(value: object) -> str:
    if isinstance(value, bool):
        return json.dumps(value)
    return value if isinstance(value, str) else ""
