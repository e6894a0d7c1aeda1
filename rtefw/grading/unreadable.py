"""Pictures in an answer. Left as markup, they would be cleaned away and leave a blank."""

import re

from rtefw.files.digest import digest_value
from rtefw.files.spreadsheet import is_error

_IMAGE = re.compile(r"<img\s[^<>]*>", re.IGNORECASE)
_NAMED = re.compile(r"\[picture [0-9a-f]{6}\]")


def name_pictures(text: str) -> str:
    """Each picture gets a name of its own, so that a mark for one never goes to another."""
    return _IMAGE.sub(lambda image: f"[picture {digest_value(image[0])[:6]}]", text)


def why_unreadable(text: str) -> str:
    """A sentence that says why no model can judge this answer, or nothing if one can."""
    if _NAMED.search(text):
        return "It has a picture, which the grader cannot see."
    if is_error(text):
        return "A spreadsheet took the answer for a formula, and shows an error in its place."
    return ""


def has_picture(text: str) -> bool:
    return bool(_NAMED.search(text))
