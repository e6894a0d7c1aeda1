"""Writes that leave either the whole result or nothing."""

import errno
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from rtefw.errors import RtefwError

_PREFIX = ".partial-"
_SECONDS_IN_A_DAY = 24 * 3600
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A free path beside `target` to make a file or folder at. It replaces `target` if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch(target.parent) as stage:
        yield stage
        move(stage, target)


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """A free, hidden path in `folder`. Whatever is there after the block is removed."""
    _sweep_once(folder.absolute())
    path = folder / f"{_PREFIX}{uuid.uuid4().hex}"
    try:
        yield path
    except OSError as error:
        if error.errno not in _NO_ROOM or _PREFIX in str(folder):
            raise
        raise RtefwError(
            f"{folder}: there is no room to write here ({error.strerror}). Free some space, and run it again."
        ) from error
    finally:
        remove(path)


def sweep(folder: Path, pattern: str = _PREFIX + "[0-9a-f]" * 32, days: int = 1) -> None:
    """Remove what killed processes left in `folder`: by default, scratch paths unchanged for a day."""
    for path in folder.glob(pattern):
        # Another process may be sweeping too, or may own it.
        with suppress(OSError):
            changed = max(entry.lstat().st_mtime for entry in [path, *path.rglob("*")])
            if time.time() - changed > days * _SECONDS_IN_A_DAY:
                remove(path)


# Listing a large cache before each write would take quadratic time.
_sweep_once = cache(sweep)


def move(source: Path, target: Path) -> None:
    """Rename `source` to `target`, also where that is a folder with files in it."""
    with scratch(target.parent) as old:
        if source.is_dir() and target.is_dir():
            target.replace(old)
        elif source.is_file() and target.is_file():
            # A file that was kept private stays so.
            with suppress(OSError):
                shutil.copymode(target, source)
        try:
            source.replace(target)
        except BaseException:
            if old.exists():
                old.replace(target)
            raise


def remove(path: Path) -> None:
    """Delete a file or folder, if it exists."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
