"""Comparing the wording of questions."""

import re
import unicodedata

from rtefw.plugin.cleaning import clean

_LEADING_NUMBER = re.compile(r"^(?:q(?:uestion)? ?)?\d{1,3}[.):] ")
# Signs, and points between digits, stay: `5 + 3` is not `5 - 3`, nor `1.5` `15`.
_TYPOGRAPHY = re.compile(r"""[\s"'‘’“”_?。]|[.,:;!](?!\d)|\*$""")
# The start of a word stands for its stem. In Chinese, Japanese and Korean, each character counts.
_TOPIC = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|\b[^\W\d]{3,4}")
_OF_ANY_QUESTION = re.compile(
    r"\b(what|which|when|where|who|why|how|explain|describe|happens?)\b|[的是什么为请]"
    r"|\b(does|did|are|was|were|can|will|the|and|for|that|this|with|from|your?|give|name|question|short|answer)\b"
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
