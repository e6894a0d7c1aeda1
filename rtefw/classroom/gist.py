"""Comparing the wording of questions."""

import re
import unicodedata

from rtefw.data.cleaning import clean

_LEADING_NUMBER = re.compile(r"^(?:q(?:uestion)? ?)?\d{1,3}[.):] ")
# Signs, and points between digits, stay: `5 + 3` is not `5 - 3`, nor `1.5` `15`.
_TYPOGRAPHY = re.compile(r"""[\s"'‘’“”_?。]|[.,:;!](?!\d)|\*$""")


def gist(text: str) -> str:
    """The form in which a question equals itself as retyped, or as another system exports it."""
    plain = unicodedata.normalize("NFKC", clean(text)).casefold()
    return _TYPOGRAPHY.sub("", _LEADING_NUMBER.sub("", plain))
