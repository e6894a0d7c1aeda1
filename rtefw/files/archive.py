"""One view of data, whether it comes as a file, a folder or a zip."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from rtefw.errors import RtefwError

MOST_FILES = 100_000
MOST_BYTES_READ = 2**30
"""In all the files of a zip that is read where it lies, and so into memory."""
MOST_BYTES_UNPACKED = 2**33
"""In all the files of a zip that is unpacked on disk."""

# Python unpacks the other methods in one piece, however large that turns out.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    OSError,
    ValueError,
)


@dataclass(frozen=True)
class Member:
    """A file on disk or inside a zip."""

    file: Path
    inner: zipfile.ZipInfo | None = None
    archive: zipfile.ZipFile | None = None

    @property
    def path(self) -> PurePosixPath:
        """Where it is, counting a zip as a folder."""
        return PurePosixPath(self.file.as_posix(), _inner_path(self.inner) if self.inner else "")

    def __str__(self) -> str:
        return str(self.path)

    def read_bytes(self) -> bytes:
        if self.archive is None or self.inner is None:
            try:
                return self.file.read_bytes()
            except OSError as error:
                raise RtefwError(
                    f"{self}: the file cannot be read ({error.strerror}). Check the path and its permissions."
                ) from error
        try:
            with self.archive.open(self.inner) as stream:
                # Without a size, a file that understates its own would be unpacked in full.
                return stream.read(self.inner.file_size)
        except _ZIP_FAULTS as error:
            raise _unreadable(self.file, error) from error


def members(path: Path) -> Iterator[Member]:
    """Every file at or below `path` in order of name, looking into zips, less hidden files."""
    files = [file for file in sorted(path.rglob("*")) if file.is_file()] if path.is_dir() else [path]
    for file in files:
        if _is_hidden(file.relative_to(path).parts):
            continue
        if file.suffix.lower() != ".zip":
            yield Member(file)
            continue
        archive = open_zip(file)
        for inner in sorted(archive.infolist(), key=_inner_path):
            if not inner.filename.endswith(("/", "\\")) and not _is_hidden(_inner_path(inner).parts):
                yield Member(file, inner, archive)


def open_zip(file: Path, most_bytes: int = MOST_BYTES_READ) -> zipfile.ZipFile:
    """A zip that is within the limits, by its directory alone."""
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_FAULTS as error:
        raise _unreadable(file, error) from error
    check_zip_limits(archive, file, most_bytes)
    return archive


def check_zip_limits(archive: zipfile.ZipFile, file: Path, most_bytes: int = MOST_BYTES_READ) -> None:
    files = archive.infolist()
    if len(files) > MOST_FILES or sum(inner.file_size for inner in files) > most_bytes:
        problem = f"a zip may hold at most {MOST_FILES:,} files and {most_bytes / 2**30:g} GiB"
    elif any(inner.compress_type not in _METHODS for inner in files):
        problem = "this zip is not compressed in the usual way, by Deflate"
    else:
        return
    archive.close()
    raise RtefwError(f"{file}: {problem}. Unpack it yourself, and use its folder.")


def unpack_zip(file: Path, folder: Path) -> None:
    with open_zip(file, MOST_BYTES_UNPACKED) as archive:
        try:
            archive.extractall(folder)
        except OSError:
            raise  # A fault of the disk, not of the zip.
        except _ZIP_FAULTS as error:
            raise _unreadable(file, error) from error


def _inner_path(inner: zipfile.ZipInfo) -> PurePosixPath:
    # Windows PowerShell writes backslashes.
    return PurePosixPath(inner.filename.replace("\\", "/").lstrip("/"))


def _is_hidden(parts: tuple[str, ...]) -> bool:
    # `~$` marks the lock file of a workbook that is open.
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in parts)


def _unreadable(file: Path, error: Exception) -> RtefwError:
    return RtefwError(f"{file}: the zip cannot be read ({error}). Download or make it again.")
