"""Numbers as people type them."""

import math
import re
import unicodedata

from rtefw.errors import RtefwError

_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def parse_number(text: str, place: str) -> float:
    """A finite number with a decimal point, or with a decimal comma that cannot be a thousands separator."""
    # Full-width digits are narrowed, but `2²` must not become 22.
    plain = "".join(map(_narrowed, text.strip().replace("−", "-"))) if not text.isascii() else text.strip()
    if _THOUSANDS_OR_DECIMAL.fullmatch(plain):
        readings = f"{plain.replace(',', '.')} or {plain.replace(',', '')}"
        raise RtefwError(f"{place}: '{text}' could be {readings}. Write it in one of those ways.")
    if not _NUMBER.fullmatch(plain) or not math.isfinite(number := float(plain.replace(",", "."))):
        raise RtefwError(f"{place}: '{text}' is not a number. Write it like 3 or 3.5.")
    return number


def _narrowed(character: str) -> str:
    is_full_width = unicodedata.east_asian_width(character) == "F"
    return unicodedata.normalize("NFKC", character) if is_full_width else character
