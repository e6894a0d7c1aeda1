"""Lists within a reference, whose items an honest answer may give in any order."""

from itertools import groupby

from rtefw_plugins.checks.key import Reference
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import FUNCTION_WORDS
from rtefw_plugins.language.word_sets import word_set

ARTICLES = word_set("a an the")
LISTING = word_set("and or")
GRAMMAR = FUNCTION_WORDS - LISTING - ARTICLES
_SHORT_LIST = 5


def lists_in(reference: Reference) -> list[set[str]]:
    """The roots of each stretch that only names things: "red, yellow and blue", "salt and water"."""
    tokens = reference.whole.tokens
    if GRAMMAR.isdisjoint(tokens) and not reference.text.endswith("."):
        return [set(reference.whole.weights)]
    stretches = (list(run) for is_grammar, run in groupby(tokens, GRAMMAR.__contains__) if not is_grammar)
    return [set(map(lexicon.root, it)) for it in stretches if _is_list(it, reference)]


def _is_list(stretch: list[str], reference: Reference) -> bool:
    if LISTING.isdisjoint(stretch[1:-1]):
        return False
    # "Like poles repel and opposite poles attract" has no small words, and yet is no list.
    is_part = len(stretch) < len(reference.whole.tokens)
    return is_part or len(stretch) <= _SHORT_LIST or "," in reference.text
