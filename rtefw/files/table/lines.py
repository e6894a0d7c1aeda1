"""The lines of a text file too large to hold, which can be gone through again and again."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from rtefw.files.text import encoding_of, not_text

BLOCK_BYTES = 2**20


class Lines:
    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path = path
        self.encoding = encoding or encoding_of(_telling_part(path), path)

    def __iter__(self) -> Iterator[str]:
        """What `decode_lines` gives for the whole file."""
        try:
            with self._path.open(encoding=self.encoding) as file:
                yield file.readline().removeprefix("\ufeff").removesuffix("\n")
                for line in file:
                    yield line.removesuffix("\n")
        except UnicodeError as error:
            raise not_text(self._path) from error


def _telling_part(path: Path) -> bytes:
    """The lines that are not plain ASCII, of the first block that has any."""
    with path.open("rb") as file:
        if file.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return file.read(2)
        while block := file.read(BLOCK_BYTES) + file.readline():
            if not block.isascii():
                return b"\n".join(line for line in block.splitlines() if not line.isascii())
    return b""
