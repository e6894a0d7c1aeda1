"""Dates and times that a workbook holds as such, and not as the text that was typed."""

import re
from datetime import date, time

from rtefw.files.table.cells import SheetCell

DATE = "date"
"""The kind of item whose answers are dates or times."""

_DAY_MONTH_YEAR = re.compile(r"(\w+)\W+(\w+)\W+(\d+)")
_TWELVE_HOUR_TIME = re.compile(r"[\d:]+\s?[ap]m", re.IGNORECASE)


def meant_date(cell: str, *, is_expected: bool) -> str:
    """The date or time in a workbook's cell as text, or nothing if it may have been typed as something else.

    A spreadsheet makes `2-Jan` of the fraction `1/2`, and `3:01` of the ratio `3:1`. It shows a month's name
    with a day and a year, or `PM`, only where a date or a time was typed.
    """
    if not (isinstance(cell, SheetCell) and isinstance(moment := cell.value, date | time)):
        return ""
    if isinstance(moment, date) and _DAY_MONTH_YEAR.fullmatch(cell):
        # The stored date settles the century of `20-Jul-69`, and the month of `3/4/1921`.
        is_meant = is_expected or any(map(str.isalpha, cell))
        return f"{moment.day} {moment:%B} {moment.year}" if is_meant else ""
    return str(cell) if is_expected or _TWELVE_HOUR_TIME.fullmatch(cell) else ""
