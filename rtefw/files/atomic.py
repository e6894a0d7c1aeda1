"""Writes that leave either the whole result or nothing."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
    path = folder / f".partial-{uuid.uuid4().hex}"
    try:
        yield path
    finally:
        remove(path)


def move(source: Path, target: Path) -> None:
    """Rename `source` to `target`, also where that is a folder with files in it."""
    with scratch(target.parent) as old:
        if source.is_dir() and target.is_dir():
            target.replace(old)
        source.replace(target)


def remove(path: Path) -> None:
    """Delete a file or folder, if it exists."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
