"""What puts attempts in order: their numbers, or when they were made."""

from contextlib import suppress
from datetime import UTC, datetime

from rtefw.plugin import ExportRow, parse_number

# Not 3/9/2026, which is in March or in September.
_FORMATS = (
    "%d %B %Y %I:%M %p",
    "%d %B %Y %H:%M",
    "%B %d %Y %I:%M %p",
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%d %H:%M:%S.%f",
    "%Y/%m/%d %I:%M:%S %p",
)


def number_in(row: ExportRow, column: int | None) -> float | None:
    return parse_number(row[column], row.place) if row[column] else None


def seconds(text: str) -> float | None:
    """The time on the clock of the file, or None where its form is unknown or ambiguous."""
    plain = text.replace(",", "").partition(" GMT")[0]
    for pattern in _FORMATS:
        with suppress(ValueError):
            return datetime.strptime(plain, pattern).replace(tzinfo=UTC).timestamp()
    return None
