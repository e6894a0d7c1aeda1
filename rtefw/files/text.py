"""Bytes to text."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.progress import log

BLOCK_BYTES = 2**20


def decode(data: bytes, origin: object, encoding: str | None = None) -> str:
    """The text of a file that a person saved. `origin` names the file in an error.

    Unicode is recognised. Any other file is read in `encoding`, or else by a guess that is logged.
    """
    chosen = choose_encoding(data, origin, encoding)
    text = decode_as(data, chosen, origin)
    if not (encoding or is_unicode(chosen)):
        log_guess(chosen, origin)
    return text


def decode_lines(data: bytes, origin: object, encoding: str | None = None) -> list[str]:
    """What `decode` gives, cut into lines."""
    return split_lines(decode(data, origin, encoding))


def split_lines(text: str) -> list[str]:
    """Cut at LF, CRLF and CR only: `str.splitlines` also cuts at characters that answers contain."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def choose_encoding(data: bytes, origin: object, given: str | None = None) -> str:
    """Unicode if the bytes are that. Otherwise the encoding that the user gave, or else chardet's guess."""
    if given:
        _check_encoding_name(given, origin)
    # English in UTF-16 without a byte-order mark is valid UTF-8 too, with a NUL beside each letter.
    if _is_utf8(data) and b"\0" not in data[:2]:
        return "utf-8"
    if given and not data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return given

    import chardet

    if b"\0" not in data:
        # Lines of plain ASCII fit every encoding, and would outweigh the few that tell them apart.
        data = b"\n".join(line for line in data.splitlines() if not line.isascii())
    # With its DOS and old Mac encodings too, chardet takes the ’ of Windows-1252 for a letter.
    guess = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data),
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    if guess is None:
        raise RtefwError(f"{origin}: this is not text in a known encoding. Save it as UTF-8.")
    return guess


def is_unicode(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith("utf")


def log_guess(encoding: str, origin: object) -> None:
    log.warning("%s is not Unicode, and is read as %s. If that is wrong, save it as UTF-8.", origin, encoding)


def decode_as(data: bytes, encoding: str, origin: object) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise _wrong_encoding(encoding, origin) from error


@dataclass(frozen=True)
class StreamedLines:
    """The lines of a file too large to hold. Each iteration reads the file again."""

    path: Path
    encoding: str

    def __iter__(self) -> Iterator[str]:
        try:
            with self.path.open(encoding=self.encoding) as file:
                yield file.readline().removeprefix("\ufeff").removesuffix("\n")
                for line in file:
                    yield line.removesuffix("\n")
        except UnicodeError as error:
            raise _wrong_encoding(self.encoding, self.path) from error


def encoding_sample(path: Path) -> bytes:
    """The first block of a large file that is not plain ASCII, and so shows the file's encoding."""
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES) + file.readline():
            if not block.isascii():
                return block
    return b""


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _check_encoding_name(name: str, origin: object) -> None:
    try:
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise RtefwError(
            f"{origin}: there is no encoding '{name}'. Give one such as cp1252, mac-roman, gbk or big5."
        ) from error


def _wrong_encoding(encoding: str, origin: object) -> RtefwError:
    return RtefwError(f"{origin}: not all of this file is text in {encoding}. Save it as UTF-8.")
