"""Pictures in an answer. Left as markup, they would be cleaned away and leave a blank."""

import re

from rtefw.files.digest import digest_value

_IMAGE = re.compile(r"<img\s[^<>]*>", re.IGNORECASE)
_NAMED = re.compile(r"\[picture [0-9a-f]{6}\]")


def name_pictures(text: str) -> str:
    """Each picture gets a name of its own, so that a mark for one never goes to another."""
    return _IMAGE.sub(lambda image: f"[picture {digest_value(image[0])[:6]}]", text)


def has_picture(text: str) -> bool:
    return bool(_NAMED.search(text))
