"""One view of data, whether it comes as a file, a folder or a zip."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from rtefw.errors import RtefwError

MOST_MEMBER_BYTES = 2**30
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
        if self.inner.file_size > MOST_MEMBER_BYTES:
            raise RtefwError(
                f"{self}: a file in a zip may hold 1 GiB at most. Unpack the zip and use its folder."
            )
        try:
            return self.archive.read(self.inner)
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
        try:
            archive = zipfile.ZipFile(file)
        except _ZIP_FAULTS as error:
            raise _unreadable(file, error) from error
        for inner in sorted(archive.infolist(), key=_inner_path):
            if not inner.filename.endswith(("/", "\\")) and not _is_hidden(_inner_path(inner).parts):
                yield Member(file, inner, archive)


def _inner_path(inner: zipfile.ZipInfo) -> PurePosixPath:
    # Windows PowerShell writes backslashes.
    return PurePosixPath(inner.filename.replace("\\", "/").lstrip("/"))


def _is_hidden(parts: tuple[str, ...]) -> bool:
    # `~$` marks the lock file of a workbook that is open.
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in parts)


def _unreadable(file: Path, error: Exception) -> RtefwError:
    return RtefwError(f"{file}: the zip cannot be read ({error}). Download or make it again.")
