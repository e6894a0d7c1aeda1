"""The right words in the wrong order."""

from collections import Counter
from itertools import pairwise, product

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt
from rtefw_plugins.checks.key import Reference
from rtefw_plugins.checks.lists import ARTICLES, LISTING, lists_in
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.word_sets import word_set

# `a` may be a label, as in `bulb a is lit`.
_SURE_ARTICLES = ARTICLES - {"a"}
_AUXILIARIES = word_set("is are was were has will would should")
_NO_NOUN = word_set("of with from into by at in to for but because if when so it they that there not be")
_CANNOT_FOLLOW = {
    **dict.fromkeys(_SURE_ARTICLES, _NO_NOUN | _SURE_ARTICLES | _AUXILIARIES | LISTING),
    **dict.fromkeys(["of", "with", "from", "into", "by", "at"], _AUXILIARIES | word_set("of with they not")),
    **dict.fromkeys(_AUXILIARIES, _AUXILIARIES - {"is"}),
}
_LONGEST_ITEM = 5


class Shuffled(Doubt):
    """Doubts the words of a reference in another order, and word order that English does not allow.

    Exchanging whole clauses, or the items of a list, is no shuffle. Exchanging who does what to whom is.
    """

    name = "shuffled"

    def doubt(self, case: Case) -> str:
        tokens = case.answer.tokens
        if len(tokens) < 3:
            return ""
        new = [it for it in pairwise(tokens) if it not in case.key.neighbours]
        impossible = sum(second in _CANNOT_FOLLOW.get(first, ()) for first, second in new)
        impossible += tokens[-1] in _SURE_ARTICLES | LISTING
        if impossible >= max(2, len(tokens) / 10):
            return "Its words are in no sensible order."
        is_scattered = len(tokens) >= 5 and (impossible or len(new) >= 0.6 * (len(tokens) - 1))
        own = Counter(tokens)
        for reference in case.key.references:
            theirs = Counter(reference.whole.tokens)
            if own == theirs:
                found = impossible or not _is_reordered_soundly(tokens, reference)
            else:
                found = is_scattered and (own & theirs).total() >= max(0.9 * len(tokens), theirs.total() / 2)
                found = found and not any(case.answer.weights.keys() <= it for it in lists_in(reference))
            if found:
                return "It has the words of the reference in another order."
        return ""


def _is_reordered_soundly(tokens: tuple[str, ...], reference: Reference) -> bool:
    """Whether the same tokens only exchange long stretches, or the items of a list."""
    original = reference.whole.tokens
    moved = [at for at, (mine, theirs) in enumerate(zip(tokens, original, strict=True)) if mine != theirs]
    roots = {lexicon.root(tokens[at]) for at in moved}
    if "," in reference.text and any(roots - {"and"} <= it for it in lists_in(reference)):
        return True
    joints = set(pairwise(original))
    cuts = sum(it not in joints for it in pairwise(tokens))
    if cuts <= 2 and len(tokens) >= 8 and len(moved) > len(tokens) / 2:
        return True
    middles = [at for at in range(moved[0], moved[-1] + 1) if tokens[at] in LISTING] if cuts <= 4 else []
    sizes = range(1, _LONGEST_ITEM + 1)
    return any(_exchanged(tokens, *it) == original for it in product(middles, sizes, sizes))


def _exchanged(tokens: tuple[str, ...], at: int, left: int, right: int) -> tuple[str, ...]:
    """The tokens, with the `left` before the one at `at` and the `right` after it in each other's place."""
    start, end = max(at - left, 0), at + 1 + right
    return (*tokens[:start], *tokens[at + 1 : end], tokens[at], *tokens[start:at], *tokens[end:])
