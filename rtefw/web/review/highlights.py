"""An answer cut into the stretches that agree with the reference, go against it, or do neither."""

import re
from typing import Literal, NamedTuple

from rtefw.plugin import Remarks


class Stretch(NamedTuple):
    text: str
    kind: Literal["plain", "matched", "opposed"]


def stretches(text: str, remarks: Remarks) -> list[Stretch]:
    """They join to give `text`. Only whole words count, in any case and with either apostrophe."""
    opposed, matched = _any_of(remarks.opposed), _any_of(remarks.matched)
    words = re.compile(rf"(?<!\w)(?:(?P<opposed>{opposed})|{matched})(?!\w|['’]t\b)", re.IGNORECASE)
    found, end = [], 0
    for word in words.finditer(text):
        found.append(Stretch(text[end : word.start()], "plain"))
        found.append(Stretch(word[0], "opposed" if word["opposed"] else "matched"))
        end = word.end()
    return [it for it in [*found, Stretch(text[end:], "plain")] if it.text]


def _any_of(words: tuple[str, ...]) -> str:
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    return "|".join(re.sub("['’]", "['’]", re.escape(word)) for word in longest_first) or "(?!)"
