"""Writing a file that the user named, without destroying anything of theirs.

A file that people edit, such as a sheet of grades, carries a checksum of its own bytes. So an unchanged one
is recognised wherever it has been moved or copied to, and on any computer, with no record kept elsewhere.
"""

import hashlib
import mmap
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import BinaryIO

from rtefw.errors import RtefwError
from rtefw.files.atomic import staged
from rtefw.files.spreadsheet import Rows

_LABEL, _DIGITS = "rtefw-checksum:", 16
BLANK_CHECKSUM = _LABEL + "0" * _DIGITS
"""What a writer puts in its file, for `write_with_checksum` to fill in."""
_BYTES_AT_ONCE = 2**20


def check_output(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work, what would lose data or fail at the end."""
    target = _real_path(out)
    for path in inputs:
        if target == path.resolve() or (target.exists() and path.exists() and target.samefile(path)):
            raise RtefwError(f"{out}: this would overwrite {path}, which is an input. Choose another name.")
    if target.exists() and not target.is_file():
        raise RtefwError(f"{out}: this is not an ordinary file. Name a file, such as results.csv.")
    folder = next(parent for parent in target.parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise RtefwError(f"{out}: {folder} is not a folder that you can write in. Choose another.")
    _check_closed(out)


def check_unedited(out: Path) -> None:
    """Refuse a file that holds anything but what `write_with_checksum` wrote."""
    target = _real_path(out)
    if not target.exists() or not target.stat().st_size:
        return
    with target.open("rb") as file:
        position, checksum = _checksum(file, _LABEL)
        file.seek(position)
        if file.read(_DIGITS) != checksum:
            raise RtefwError(
                f"{out}: this file has been changed since rtefw wrote it, or is not rtefw's, so it is left "
                "as it is. Choose another name, or delete the file. To use marks that you typed into it, "
                "grade it in place of the answers."
            )


def write_with_checksum(out: Path, write: Callable[[Path], None]) -> None:
    """Have `write` make a file that holds `BLANK_CHECKSUM`. It replaces `out` unless that was edited."""
    try:
        with staged(out) as stage:
            write(stage)
            with stage.open("r+b") as file:
                position, checksum = _checksum(file, BLANK_CHECKSUM)
                file.seek(position)
                file.write(checksum)
            # The work may have taken long enough for the user to open the file, or to save it.
            _check_closed(out)
            check_unedited(out)
    except PermissionError as error:
        if error.filename2 is None:  # Only a rename has a second file.
            raise
        raise _locked(out) from error


def with_checksum_column(rows: Rows) -> Iterator[Sequence[object]]:
    """The table with a column `checksum`, which is empty except in the last row."""
    remaining = iter(rows)
    yield [*next(remaining), "checksum"]
    for row, following in pairwise(chain(remaining, [()])):
        yield [*row, None if following else BLANK_CHECKSUM]


def _checksum(file: BinaryIO, label: str) -> tuple[int, bytes]:
    """Where the digits after the last `label` begin, and the digits that the rest of the file calls for."""
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
        position = contents.rfind(label.encode()) + len(_LABEL)
    digest = hashlib.sha256()
    while block := file.read(min(_BYTES_AT_ONCE, position - file.tell())):
        digest.update(block)
    file.seek(position + _DIGITS)
    while block := file.read(_BYTES_AT_ONCE):
        digest.update(block)
    return position, digest.hexdigest()[:_DIGITS].encode()


def _check_closed(out: Path) -> None:
    target = _real_path(out)
    if not target.exists():
        return
    # Windows refuses to open a file that Excel holds. Other systems lock nothing, but Excel and LibreOffice
    # keep a hidden file beside an open one.
    try:
        target.open("r+b").close()
    except PermissionError as error:
        raise _locked(out) from error
    for name in (f"~${target.name}", f".~lock.{target.name}#"):
        if target.with_name(name).exists():
            raise RtefwError(
                f"{out}: this file is open in Excel or LibreOffice. Close it, or choose another name. "
                f"If it is closed, delete the hidden file '{name}' beside it."
            )


def _locked(out: Path) -> RtefwError:
    return RtefwError(
        f"{out}: this file is open in Excel or another program, or is read-only. "
        "Close it, or choose another name."
    )


def _real_path(out: Path) -> Path:
    """A folder that is yet to be made may hide an existing file, as in `new/../answers.csv`."""
    return Path(os.path.realpath(out))
