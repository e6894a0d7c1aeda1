"""Checksums of files and values."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path, PurePath

import numpy as np

from rtefw.errors import RtefwError


def digest_value(value: object) -> str:
    """The SHA-256 of a value made of JSON's types, paths and NumPy arrays."""
    return hashlib.sha256(json.dumps(value, default=_as_json).encode()).hexdigest()


def _as_json(value: object) -> object:
    if isinstance(value, PurePath):
        return str(value)
    array = np.ascontiguousarray(value)
    # The bytes of such an array are memory addresses, which say nothing of the contents.
    if array.dtype.hasobject:
        raise RtefwError(
            f"A key cannot hold a {type(value).__name__}. Use JSON values, paths and arrays of numbers."
        )
    return array.dtype.str, array.shape, hashlib.sha256(array.tobytes()).hexdigest()


def revision(*files: Path) -> str:
    """A text that changes when any of the files is written to or replaced. No file is read."""
    statuses = (file.stat() for file in files)
    return " ".join(
        f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}" for stat in statuses
    )


def digest_file(file: Path) -> str:
    """The SHA-256 of a file."""
    return _digest_revision(file, revision(file))


@lru_cache(maxsize=4096)
def _digest_revision(file: Path, _revision: str) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
