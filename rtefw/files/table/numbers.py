"""Numbers as people type them, and as spreadsheets show them."""

import math
import re
import unicodedata
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from rtefw.errors import RtefwError
from rtefw.files.table.cells import SheetCell, is_number

_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
# What a number format holds besides its codes: quoted and escaped text, padding, colours and locales.
_FORMAT_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|am/pm', re.IGNORECASE)
_LITERAL_OR_STOP = re.compile(rf"({_FORMAT_LITERAL.pattern})|\.(?!0)", re.IGNORECASE)
# No id is longer, and a quantity such as 6.02e+23 keeps its exponent.
_LARGEST_WHOLE = 1e21


def parse_number(text: str, place: str) -> float:
    """A finite number with a decimal point, or with a decimal comma that cannot be a thousands separator.

    A workbook's cell gives the number that it holds, however it is rounded. A percentage is refused.
    """
    if isinstance(text, SheetCell) and is_number(text.value) and "%" not in text:
        return float(text.value)
    if isinstance(text, SheetCell) and isinstance(text.value, date | time | timedelta):
        raise RtefwError(
            f"{place}: '{text}' is a date or a time. Format the cell as a number, and retype it."
        )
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


def plain_number(number: float) -> str:
    """The number without a format: a whole one with all its digits, and any other to Excel's 15 digits."""
    if abs(number) < _LARGEST_WHOLE and number == int(number):
        return str(int(Decimal(repr(number))))
    return f"{number:.15g}"


@lru_cache(maxsize=4096, typed=True)
def formatted_cell(number: float, number_format: str, date1904: bool) -> SheetCell:
    """An Excel cell that holds a number. Dates are numbers too: days since 1900 or, if `date1904`, 1904."""
    if number_format.lower() in ("general", "@"):
        return SheetCell(plain_number(number), number)
    try:
        shows_date, shows_time = _date_parts(number_format)
        value = _date_or_time(number, shows_date, date1904) if shows_date or shows_time else number
        if shows_date and shows_time and isinstance(value, datetime):
            # ISO form is unambiguous, and far quicker to make for a column of timestamps.
            return SheetCell(value.isoformat(" ", "seconds"), value)
        shown = _formatted(number, number_format, date1904)
    except (ArithmeticError, ValueError):
        # The spreadsheet shows #### here, as for a negative date.
        return SheetCell(plain_number(number), number)
    # A format such as `;;;` hides a value that is still there.
    return SheetCell(shown or plain_number(number), value)


def _formatted(number: float, number_format: str, date1904: bool) -> str:
    from xlfmt import format_value

    if any(_date_parts(number_format)):
        # xlfmt drops the full stops of dd.mm.yyyy unless they are escaped.
        number_format = _LITERAL_OR_STOP.sub(lambda match: match[1] or r"\.", number_format)
    return format_value(number, number_format, date1904).strip()


@lru_cache(maxsize=256)
def _date_parts(number_format: str) -> tuple[bool, bool]:
    """Whether the format shows a date, and whether it shows a time."""
    codes = set(_FORMAT_LITERAL.sub("", number_format).lower())
    shows_time = bool(codes & set("hs["))
    # `m` is the minute in a time, and otherwise the month.
    return bool(codes & set("dy")) or ("m" in codes and not shows_time), shows_time


def _date_or_time(days: float, shows_date: bool, date1904: bool) -> datetime | time | timedelta:
    if days < 0:
        raise ValueError("a date before the first day")
    # Excel counts a 29 February 1900, which never was, as day 60.
    day_zero = datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 31 if days < 60 else 30)
    duration = timedelta(milliseconds=round(days * 86_400_000))
    if shows_date:
        return day_zero + duration
    return duration if duration.days else (day_zero + duration).time()
