"""Checksums of files, folders and values."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path

import numpy as np


def digest_value(value: object) -> str:
    """The SHA-256 of a value made of JSON's types and NumPy arrays."""
    return hashlib.sha256(json.dumps(value, default=_digest_array).encode()).hexdigest()


def _digest_array(value: object) -> object:
    array = np.ascontiguousarray(value)
    return array.dtype.str, array.shape, hashlib.sha256(array.tobytes()).hexdigest()


def digest_path(path: Path, pattern: str = "*") -> str:
    """The SHA-256 of a file, or one digest of the names and contents of a folder's matching files."""
    if not path.is_dir():
        status = path.stat()
        return _digest_file(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    files = (file for file in path.rglob(pattern) if file.is_file() and "__pycache__" not in file.parts)
    return digest_value({file.relative_to(path).as_posix(): digest_path(file) for file in sorted(files)})


@lru_cache(maxsize=4096)
def _digest_file(path: Path, _revision: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
