"""Comparing the wording of questions."""

import re
import unicodedata

from rtefw.plugin.cleaning import clean
from rtefw.plugin.exports import split_options

_LEADING_NUMBER = re.compile(r"^(?:q(?:uestion)? ?)?\d{1,3}[.):] ")
# Signs, and points between digits, stay: `5 + 3` is not `5 - 3`, nor `1.5` `15`.
_TYPOGRAPHY = re.compile(r"""[\s"'‘’“”_?。]|[.,:;!](?!\d)|\*$""")
# The start of a word stands for its stem. In Chinese, Japanese and Korean, each character counts.
_TOPIC = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|\b[^\W\d]{3,4}")
_OF_ANY_QUESTION = re.compile(
    r"\b(what|which|when|where|who|why|how|explain|describe|happens?|part)\b|[的是什么为请]"
    r"|\b(does|did|are|was|were|can|will|the|and|for|that|this|with|from|your?|give|name|question|short|answer)\b"
)


def normalised(text: str) -> str:
    """The form in which a question equals itself as retyped, or with its options in another order."""
    question, options = split_options(text)
    plain = unicodedata.normalize("NFKC", clean(" ".join([question, *options]))).casefold()
    return _TYPOGRAPHY.sub("", _LEADING_NUMBER.sub("", plain))


def share_no_topic(question: str, other: str) -> bool:
    """Whether they have no topic word in common. A single word may be a mere label, and shows nothing."""
    own, others = _topic_words(question), _topic_words(other)
    return bool(own and others) and own.isdisjoint(others)


def _topic_words(text: str) -> set[str]:
    plain = clean(text).casefold()
    return (
        set()
        if plain.isascii() and plain.isalnum()
        else set(_TOPIC.findall(_OF_ANY_QUESTION.sub(" ", plain)))
    )
