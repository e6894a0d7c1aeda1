"""Bytes to text."""

from charset_normalizer import CharsetMatch, from_bytes

from rtefw.errors import RtefwError

# What spreadsheets and editors write for English and Chinese. A short list keeps short files unambiguous.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]


def decode(data: bytes, origin: object) -> str:
    """The text of a file that a person saved. `origin` names the file in an error."""
    return str(_reading(data, origin))


def encoding_of(data: bytes, origin: object) -> str:
    return _reading(data, origin).encoding


def decode_lines(data: bytes, origin: object) -> list[str]:
    """The text cut at LF, CRLF and CR only: `str.splitlines` also cuts at characters that answers contain."""
    return decode(data, origin).replace("\r\n", "\n").replace("\r", "\n").split("\n")


def not_text(origin: object) -> RtefwError:
    return RtefwError(f"{origin}: this is not text in a known encoding. Save it as UTF-8.")


def _reading(data: bytes, origin: object) -> CharsetMatch:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    match = max(matches, key=lambda match: "utf_8" in match.could_be_from_charset, default=None)
    if match is None:
        raise not_text(origin)
    return match
