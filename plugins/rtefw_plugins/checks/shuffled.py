"""The right words in the wrong order."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise, product

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt
from rtefw_plugins.checks.key import Key, Reference
from rtefw_plugins.checks.lists import ARTICLES, GRAMMAR, LISTING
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
_CANNOT_END = _SURE_ARTICLES | LISTING
_LONGEST_ITEM = 5
_SHORTEST, _LONG = 5, 7
_SCATTERED = 0.6
_JUMBLED = 3
"""By how many the new joints of a stretch outnumber those that the key has."""


class Shuffled(Doubt):
    """Doubts the words of a reference in another order, and word order that English does not allow.

    Exchanging whole clauses, or the items of a list, is no shuffle. Exchanging who does what to whom is. So
    is a jumbled stretch of the key's words within a longer answer. An answer that is nothing but a jumble
    earns nothing.
    """

    name = "shuffled"

    def doubt(self, case: Case) -> str:
        tokens = case.answer.tokens
        if len(tokens) < 3:
            return ""
        impossible = _impossible_joints(case)
        if impossible >= max(2, len(tokens) / 10):
            return "Its words are in no sensible order."
        is_shuffle = any(_is_shuffle(case, it, impossible) for it in case.key.references)
        found = is_shuffle or _has_jumble(case, impossible)
        return "It has the words of the reference in another order." if found else ""

    def is_sure(self, case: Case) -> bool:
        tokens, reference = case.answer.tokens, case.nearest
        is_borrowed = all(it in case.key.tokens and it[-1].isalnum() for it in tokens)
        if not (is_borrowed and len(tokens) >= _SHORTEST and _is_scattered(case)):
            return False
        is_sentence = sum(it in GRAMMAR or it in ARTICLES for it in tokens) > 2 and not reference.lists
        is_rearranged = len(tokens) >= _LONG and sorted(tokens) == sorted(reference.whole.tokens)
        return (is_sentence and is_rearranged) or _impossible_joints(case) > 0


def _impossible_joints(case: Case) -> int:
    new = (it for it in case.neighbours if it[0] in _CANNOT_FOLLOW and it not in case.key.neighbours)
    is_cut_short = case.answer.tokens[-1] in _CANNOT_END
    return sum(second in _CANNOT_FOLLOW[first] for first, second in new) + is_cut_short


def _is_scattered(case: Case) -> bool:
    joints = len(case.answer.tokens) - 1
    return sum(it not in case.key.neighbours for it in case.neighbours) >= _SCATTERED * joints


def _is_shuffle(case: Case, reference: Reference, impossible: int) -> bool:
    tokens, original = case.answer.tokens, reference.whole.tokens
    if len(tokens) == len(original) and sorted(tokens) == sorted(original):
        return bool(impossible) or not _is_reordered_soundly(tokens, reference)
    fewest = max(0.9 * len(tokens), len(original) / 2)
    if len(tokens) < _SHORTEST or sum(map(case.key.tokens.__contains__, tokens)) < fewest:
        return False
    return (
        (bool(impossible) or _is_scattered(case))
        and (Counter(tokens) & Counter(original)).total() >= fewest
        and not reference.lists_all(case.answer.weights.keys())
    )


def _has_jumble(case: Case, impossible: int) -> bool:
    """Whether it has a reference's words, and a stretch of the key's words with more new joints than old."""
    key, reference = case.key, case.nearest
    if not (case.has_exact_words or impossible):
        return False
    runs = groupby(case.answer.tokens, key.tokens.__contains__)
    surplus = max((_surplus_of_new(run, key) for is_borrowed, run in runs if is_borrowed), default=0)
    taken = case.answer.weights.keys() & reference.whole.weights.keys()
    return surplus >= _JUMBLED and not reference.lists_all(taken)


def _surplus_of_new(stretch: Iterable[str], key: Key) -> int:
    """Labels, as in `bulbs B and A`, may stand anywhere."""
    return sum(-1 if it in key.neighbours else min(map(len, it)) > 1 for it in pairwise(stretch))


def _is_reordered_soundly(tokens: tuple[str, ...], reference: Reference) -> bool:
    """Whether the same tokens only exchange long stretches, or the items of a list."""
    original = reference.whole.tokens
    moved = [at for at, (mine, theirs) in enumerate(zip(tokens, original, strict=True)) if mine != theirs]
    roots = {lexicon.root(tokens[at]) for at in moved}
    if "," in reference.text and reference.lists_all(roots - {"and"}):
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
