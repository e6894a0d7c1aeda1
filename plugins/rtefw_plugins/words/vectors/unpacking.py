"""Vector files inside archives, unpacked once into the cache."""

import gzip
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from rtefw.plugin import Cache, RtefwError, progress, revision

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_FAULTS = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError)
_NOTES = ("readme", "licen", ".")


def unpacked(file: Path) -> Path:
    """The file itself or, if it is a gzip, tar or zip archive, a copy of the vectors in it."""
    with file.open("rb") as stream:
        signature = stream.read(4)
    if not signature.startswith((_GZIP, _ZIP)) and file.suffix != ".tar":
        return file
    unpack = partial(_unpack, file, signature)
    return Cache("vectors").get_or_write(file.resolve(), unpack, revision=revision(file))


def _unpack(file: Path, signature: bytes, copy: Path) -> None:
    try:
        with progress.task(f"Unpacking {file.name}"), copy.open("wb") as target:
            found = None
            for name, stream in _members(file, signature):
                if found:
                    raise RtefwError(f"{file}: it holds both {found} and {name}. Unpack it and choose one.")
                found = name
                shutil.copyfileobj(stream, target, 2**20)
            if not found:
                raise RtefwError(f"{file}: the archive holds no vectors. Download it again.")
    except _FAULTS as error:
        raise RtefwError(f"{file}: the archive cannot be read ({error}). Download it again.") from error


def _members(file: Path, signature: bytes) -> Iterator[tuple[str, Any]]:
    if signature == _ZIP:
        with zipfile.ZipFile(file) as archive:
            for inner in archive.infolist():
                if not inner.is_dir() and may_hold_vectors(inner.filename):
                    yield inner.filename, archive.open(inner)
        return
    with gzip.open(file) if signature.startswith(_GZIP) else file.open("rb") as stream:
        is_tar = stream.read(tarfile.BLOCKSIZE)[257:262] == b"ustar"
        stream.seek(0)
        if not is_tar:
            yield file.stem, stream
            return
        with tarfile.open(fileobj=stream, mode="r:") as tar:
            for member in tar:
                if member.isfile() and may_hold_vectors(member.name):
                    yield member.name, tar.extractfile(member)
        # gzip checks its checksum only at the very end.
        stream.read()


def may_hold_vectors(name: str) -> bool:
    """Whether a file is neither hidden nor one of the notes that come with published vectors."""
    return not PurePosixPath(name).name.lower().startswith(_NOTES)
