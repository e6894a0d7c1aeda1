"""Checksums of files, folders and values."""

import hashlib
import json
import re
from functools import lru_cache
from pathlib import Path

import numpy as np

from rtefw.files.atomic import staged
from rtefw.files.locations import cache_folder

_REMEMBERED_FROM_BYTES = 2**26


def digest_value(value: object) -> str:
    """The SHA-256 of a value made of JSON's types and NumPy arrays."""
    return hashlib.sha256(json.dumps(value, default=_digest_array).encode()).hexdigest()


def _digest_array(value: object) -> object:
    array = np.ascontiguousarray(value)
    return array.dtype.str, array.shape, hashlib.sha256(array.tobytes()).hexdigest()


def revision(*files: Path) -> str:
    """A cheap text that differs once any of the files has been written to or replaced."""
    statuses = (file.stat() for file in files)
    return " ".join(f"{it.st_ino}:{it.st_size}:{it.st_mtime_ns}:{it.st_ctime_ns}" for it in statuses)


def digest_path(path: Path) -> str:
    """The SHA-256 of a file, or one digest of the names and contents of a folder's files."""
    if not path.is_dir():
        is_large = path.stat().st_size >= _REMEMBERED_FROM_BYTES
        return (_recall if is_large else _digest_file)(path, revision(path))
    files = (file for file in path.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    return digest_value({file.relative_to(path).as_posix(): digest_path(file) for file in sorted(files)})


def _recall(path: Path, revision: str) -> str:
    """A large file's digest, kept on disk until the file changes: word vectors take minutes to read."""
    note = cache_folder() / "digests" / digest_value([str(path.resolve()), revision])
    if not note.is_file() or not re.fullmatch(rb"[0-9a-f]{64}", note.read_bytes()):
        with staged(note) as stage:
            stage.write_text(_digest_file(path, revision))
    return note.read_text()


@lru_cache(maxsize=4096)
def _digest_file(path: Path, _revision: str) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
