"""Names, texts and numbers as they stand in the notes for a teacher."""

from collections.abc import Collection
from itertools import islice

from rtefw.plugin.cleaning import clean

_MOST_LISTED = 12
_LONGEST_QUOTE, _HEAD, _TAIL = 72, 45, 20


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
