"""An answer cut into the spans that agree with the reference, go against it, or do neither."""

import re
from typing import Literal, NamedTuple

from rtefw.plugin import Remarks

# Chinese has no spaces, so a word may start or end at any of its characters.
_LETTER = r"[^\W\u4e00-\u9fff]"


class Span(NamedTuple):
    text: str
    kind: Literal["plain", "matched", "opposed"]


def highlight(text: str, remarks: Remarks) -> list[Span]:
    """Spans that join to give `text`. Only whole words count, in any case and with either apostrophe."""
    opposed, matched = _any_of(remarks.opposed), _any_of(remarks.matched)
    pattern = rf"(?<!{_LETTER})(?:(?P<opposed>{opposed}(?: {opposed})*)|{matched}(?: {matched})*)"
    found, end = [], 0
    for run in re.finditer(pattern, text, re.IGNORECASE):
        found.append(Span(text[end : run.start()], "plain"))
        found.append(Span(run[0], "opposed" if run["opposed"] else "matched"))
        end = run.end()
    return [span for span in [*found, Span(text[end:], "plain")] if span.text]


def _any_of(words: tuple[str, ...]) -> str:
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    choices = "|".join(re.sub("['’]", "['’]", re.escape(word)) for word in longest_first) or "(?!)"
    return rf"(?:{choices})(?!{_LETTER}|['’]t\b)"
