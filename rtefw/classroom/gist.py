"""What the wording of a question, or of a cell, comes down to."""

import re
import unicodedata

from rtefw.data.cleaning import clean

_LEADING_NUMBER = re.compile(r"^(?:q(?:uestion)? ?)?\d{1,3}[.):] ")
# Signs, and points between digits, stay: `5 + 3` is not `5 - 3`, nor `1.5` `15`.
_TYPOGRAPHY = re.compile(r"""[\s"'‘’“”_?。]|[.,:;!](?!\d)|\*$""")
_NOTHING = re.compile(r"((overall|class|grand) )?(total|sum|average|mean)s?:?|\W*", re.IGNORECASE)
# The start of a word stands for its stem. Chinese has no spaces, so there each character counts.
_TOPIC = re.compile(r"[\u3400-\u9fff]|\d+|\b[^\W\d]{3,4}")
_OF_ANY_QUESTION = re.compile(
    r"\b(what|which|when|where|who|why|how|explain|describe|happens?)\b|[的是什么为请]"
    r"|\b(does|did|are|was|were|can|will|the|and|for|that|this|with|from|your?|give|name)\b"
)


def gist(text: str) -> str:
    """The form in which a question equals itself as retyped, or as another system exports it."""
    plain = unicodedata.normalize("NFKC", clean(text)).casefold()
    return _TYPOGRAPHY.sub("", _LEADING_NUMBER.sub("", plain))


def share_no_topic(question: str, other: str) -> bool:
    """Whether both have telling words, and none in common."""
    own, others = (
        set(_TOPIC.findall(_OF_ANY_QUESTION.sub(" ", clean(it).casefold()))) for it in (question, other)
    )
    return bool(own and others) and own.isdisjoint(others)


def names_nothing(cell: str) -> bool:
    """Whether it is what stands in the place of a name in a row of sums, or in one of decoration."""
    return bool(_NOTHING.fullmatch(cell))
