"""Finding a table's header among title rows, sheets and delimiters."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from rtefw.errors import RtefwError, suggest
from rtefw.files.table.cells import Cells, Grid, column_key

_ROWS_SEARCHED = 50


def find_headers(
    grids: list[Grid], required: Sequence[str], path: Path
) -> list[tuple[Cells, Iterator[Cells]]]:
    """Each grid that has a row with all the required names: that row, and the rows after it."""
    keys = set(map(column_key, required))
    found, seen = search_headers(grids, lambda cells: keys.issubset(map(column_key, cells.values)))
    if not found:
        raise _no_header(seen, required, path)
    return found


def search_headers(
    grids: list[Grid], is_header: Callable[[Cells], bool]
) -> tuple[list[tuple[Cells, Iterator[Cells]]], list[Cells]]:
    """The first header of each grid that has one, with the rows after it; and the rows that were none."""
    found: list[tuple[Cells, Iterator[Cells]]] = []
    seen: list[Cells] = []
    for grid in grids:
        rows = iter(grid)
        try:
            for cells in islice(rows, _ROWS_SEARCHED):
                if is_header(cells):
                    found.append((cells, rows))
                    break
                seen.append(cells)
        except RtefwError:
            # Quotes are expected to break under a wrong delimiter. The first grid is the likeliest one.
            if not (found or seen):
                raise
    return found, seen


def check_width(row: Cells, width: int, is_sheet: bool) -> None:
    if len(row.values) > width:
        advice = "" if is_sheet else ", or put quotes around a cell that contains the delimiter"
        raise RtefwError(
            f"{row.place}: the row has {len(row.values)} cells, but the header has {width}. "
            f"Give every column a name{advice}. If this row is the header, delete the title above it."
        )


def number_columns(header: Cells, needed: Sequence[str]) -> dict[str, int]:
    """The position of each column, by its key."""
    keys = list(map(column_key, header.values))
    for name in needed:
        if keys.count(column_key(name)) > 1:
            raise repeated_column(name, header.place)
    return {key: position for position, key in reversed(list(enumerate(keys)))}


def repeated_column(name: str, place: str) -> RtefwError:
    return RtefwError(f"{place}: several columns are named '{name}'. Rename all but one.")


def _no_header(seen: list[Cells], required: Sequence[str], path: Path) -> RtefwError:
    if not seen:
        return RtefwError(f"{path}: the file is empty. It needs the columns {', '.join(required)}.")

    def missing_from(cells: Cells) -> list[str]:
        return [name for name in required if column_key(name) not in map(column_key, cells.values)]

    header = min(seen, key=lambda cells: (len(missing_from(cells)), len(cells.values) == 1))
    missing = missing_from(header)
    keys = set(map(column_key, required))
    unused = [name for name in header.values if name and column_key(name) not in keys]
    if len(missing) == len(required):
        remedy = f"The header needs {', '.join(required)}. {suggest(missing[0], unused)}"
    else:
        remedy = suggest(missing[0], unused) if unused else "Add it."
    return RtefwError(f"{header.place}: there is no column '{missing[0]}'. {remedy}")
