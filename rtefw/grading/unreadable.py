"""Answers that no model can judge: pictures, attached files, and cells that a spreadsheet has changed.

All are known by their text alone, so they stay known in a file of grades that is read back as answers.
"""

import re
from datetime import date, time, timedelta

from rtefw.errors import RtefwError
from rtefw.files.digest import digest_value
from rtefw.files.spreadsheet import is_error
from rtefw.files.table.cells import SheetCell

CHANGED_TAG = "[changed by the spreadsheet]"

_IMAGE = re.compile(r"<img\s[^<>]*>", re.IGNORECASE)
_PICTURE_ENDING = r"\.(png|jpe?g|gif|webp|heic|bmp|svg|tiff?)"
_PICTURE = re.compile(
    r"\[(picture [0-9a-f]{6}|perhaps a picture)\]"
    # Moodle writes a picture's description in brackets. Canvas adds its address, or writes only that.
    rf"|{_PICTURE_ENDING}\]|^\[[^\[\],]{{0,100}}[^\W\d]{{3}}[^\[\],]{{0,100}}\]$"
    r"|\] \((https?:|/|data:)|/(files/\d+|equation_images)/",
    re.IGNORECASE,
)
# Moodle ends with `Attachments: answer.pdf (85.2 KB)`. Canvas gives the name alone, and forms a link.
_FILE_AND_SIZE = re.compile(r"\S\.[a-z]\w{1,4} \(\d[\d.,]{0,8}\s?[^\W\d]{1,6}\)$", re.IGNORECASE)
_FILE_ENDING = re.compile(
    rf"{_PICTURE_ENDING}|\.(pdf|docx?|odt|pptx?|xlsx?|zip|mp[34]|m4a|mov)", re.IGNORECASE
)
_LINKS = re.compile(r"https?://\S+(\s+https?://\S+)*")
_LONGEST_FILE_NAME = 100
_MONTH = (
    "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mrz|mai|okt|dez|ene|abr|ago|dic|janv|févr|mars|avr|juin"
    "|juil|août|sept|déc|fev|set|out|gen|mag|giu|lug|ott"
)
# What Excel makes of `1/2` and `3-40`, as it saves them in CSV.
_SHORT_DATE = re.compile(rf"(\d\d?[-/]|\d\d\. )({_MONTH})|({_MONTH})[-/]\d\d", re.IGNORECASE)
# A long number is cut to six digits. A shorter one, such as `6.02E+23`, may be as it was typed.
_ROUNDED = re.compile(r"\d[.,]\d{5}E\+\d\d")

is_scientific = re.compile(r"\d([.,]\d+)?E\+\d\d").fullmatch
"""Whether it is what a spreadsheet makes of a long number, as in `2.02601E+11`."""


def why_unreadable(text: str) -> str:
    """A sentence that says why no model can judge this answer, or nothing if one can."""
    if text.endswith(CHANGED_TAG) or is_date(text) or _ROUNDED.fullmatch(text):
        return "A spreadsheet took the answer for a date or a number, and may have changed it."
    if is_error(text):
        return "A spreadsheet took the answer for a formula, and shows an error in its place."
    if ("[" in text or "/" in text) and _PICTURE.search(text):
        return "It has a picture, which the grader cannot see."
    name, dot, ending = text.rpartition(".")
    is_name = 0 < len(name.rstrip()) == len(name) < _LONGEST_FILE_NAME and _FILE_ENDING.fullmatch(
        dot + ending
    )
    if is_name or _LINKS.fullmatch(text) or (text.endswith(")") and _FILE_AND_SIZE.search(text)):
        return "It has a file or a link, which the grader cannot open."
    return ""


def name_pictures(text: str) -> str:
    """Each picture gets a name of its own. Left as markup, it would be cleaned away and leave a blank."""
    return _IMAGE.sub(lambda image: f"[picture {digest_value(image[0])[:6]}]", text)


def is_date(cell: str) -> bool:
    """Whether a spreadsheet took what was typed for a date or a time, as it does `1/2`, `3-4` and `3:1`."""
    if isinstance(cell, SheetCell):
        return isinstance(cell.value, date | time | timedelta)
    return bool(_SHORT_DATE.fullmatch(cell))


def check_computed(cell: str, place: str) -> None:
    if isinstance(cell, SheetCell) and cell.value is None:
        raise RtefwError(
            f"{place}: the formula {cell[:40]} was saved without its result. Open the workbook in a "
            "spreadsheet program and save it again."
        )
