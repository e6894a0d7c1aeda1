"""Lists within a reference, whose items an honest answer may give in any order."""

import re
from itertools import groupby

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import FUNCTION_WORDS, Passage
from rtefw_plugins.language.word_sets import word_set

ARTICLES = word_set("a an the")
LISTING = word_set("and or")
GRAMMAR = FUNCTION_WORDS - LISTING - ARTICLES
LIGHT_VERBS = word_set("get gets got")
"""They carry no meaning, but a list of keywords keeps them."""
_NO_ITEM = GRAMMAR | word_set("including containing after before under over between through")
_SHORT_LIST = 5
_WORD = re.compile(r"\w+")
_WITH_COMMAS = re.compile(
    r"\b\w++(?:[,;] (?:(?:and|then) )?\w++(?: \w++)?(?=[,;.]| and |$)){2,}(?: and \w+)?"
)


def lists_in(text: str, passage: Passage) -> list[set[str]]:
    """The roots of each stretch that only names things: "red, yellow and blue", "salt and water"."""
    tokens = passage.tokens
    if _NO_ITEM.isdisjoint(tokens) and not text.endswith("."):
        return [set(passage.weights)]
    stretches = (list(run) for is_grammar, run in groupby(tokens, _NO_ITEM.__contains__) if not is_grammar)
    joined = [set(map(lexicon.root, it)) for it in stretches if _is_list(it, text, passage)]
    return joined + [roots_in(it) for it in _WITH_COMMAS.findall(text)]


def roots_in(text: str) -> set[str]:
    return set(map(lexicon.root, _WORD.findall(text.lower())))


def _is_list(stretch: list[str], text: str, passage: Passage) -> bool:
    if LISTING.isdisjoint(stretch[1:-1]):
        return False
    # "Like poles repel and opposite poles attract" has no small words, and yet is no list.
    is_part = len(stretch) < len(passage.tokens)
    return is_part or len(stretch) <= _SHORT_LIST or "," in text
