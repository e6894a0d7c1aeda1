"""What counts when an answer is compared with a reference word by word."""

from itertools import dropwhile, filterfalse, pairwise

from rtefw_plugins.checks.conflicts import verdict_of
from rtefw_plugins.language.passage import Passage
from rtefw_plugins.language.word_sets import word_set

Outline = tuple[str, ...]

IDLE = word_set("a an the still")
PREAMBLE = word_set("i think believe that because so well")


def outline(passage: Passage) -> Outline:
    """The tokens without preamble or articles, and with one word for every negation."""
    tokens = passage.tokens if verdict_of(passage) is None else passage.tokens[1:]
    if "no" in tokens or "never" in tokens:
        kept = (it for before, it in pairwise(("", *tokens)) if (before, it) != ("no", "longer"))
        tokens = tuple("not" if it in ("no", "never") else it for it in kept)
    return tuple(filterfalse(IDLE.__contains__, dropwhile(PREAMBLE.__contains__, tokens)))
