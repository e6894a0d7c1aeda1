"""Comparing the wording of questions, and wording the notes for a teacher."""

import re
import unicodedata
from collections.abc import Collection
from itertools import islice

from rtefw.data.cleaning import clean

_MOST_LISTED = 12
_LONGEST_QUOTE, _HEAD, _TAIL = 72, 45, 20
_LEADING_NUMBER = re.compile(r"^(?:q(?:uestion)? ?)?\d{1,3}[.):] ")
# Signs, and points between digits, stay: `5 + 3` is not `5 - 3`, nor `1.5` `15`.
_TYPOGRAPHY = re.compile(r"""[\s"'‘’“”_?。]|[.,:;!](?!\d)|\*$""")


def gist(text: str) -> str:
    """The form in which a question equals itself as retyped, or as another system exports it."""
    plain = unicodedata.normalize("NFKC", clean(text)).casefold()
    return _TYPOGRAPHY.sub("", _LEADING_NUMBER.sub("", plain))


def quoted(text: str) -> str:
    """The text on one line, less its middle if it is long: headings often differ only at the end."""
    text = "".join(filter(str.isprintable, clean(text)))
    if len(text) > _LONGEST_QUOTE:
        text = f"{text[:_HEAD].rsplit(' ', 1)[0]} ... {text[-_TAIL:].split(' ', 1)[-1]}"
    return f"'{text}'"


def listed(texts: Collection[str]) -> str:
    more = f" and {len(texts) - _MOST_LISTED:,} more" if len(texts) > _MOST_LISTED else ""
    return ", ".join(map(quoted, islice(texts, _MOST_LISTED))) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
