"""The right words without the sense."""

from collections import Counter
from itertools import groupby, pairwise, product

from rtefw_plugins.checks.case import Case, Reference
from rtefw_plugins.checks.check import Doubt, word_set
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import FUNCTION_WORDS

_ARTICLES = word_set("an the")
_LISTING = word_set("and or")
_GRAMMAR = FUNCTION_WORDS - _LISTING - _ARTICLES - {"a"}
_JOINING = _GRAMMAR | _ARTICLES | word_set("between through like")
_AUXILIARIES = word_set("is are was were has will would should")
_NO_NOUN = word_set("of with from into by at in to for but because if when so it they that there not be")
_CANNOT_FOLLOW = {
    **dict.fromkeys(_ARTICLES, _NO_NOUN | _ARTICLES | _AUXILIARIES | _LISTING),
    **dict.fromkeys(["of", "with", "from", "into", "by", "at"], _AUXILIARIES | word_set("of with they not")),
    **dict.fromkeys(_AUXILIARIES, _AUXILIARIES - {"is"}),
}
_FEWEST_KEYWORDS = 3
_LONGEST_ITEM = 5
_LONGEST_TELEGRAM = 6


class KeywordList(Doubt):
    """Doubts a list of words where the references make a statement.

    Three terms or more are a list if commas stand between them, or if they are taken from here and there in
    the key with next to nothing to join them. A phrase of the reference is no list, nor is a terse answer in
    the student's own words. The items of a list in the reference may come in any order.
    """

    name = "keyword-list"

    def doubt(self, case: Case) -> str:
        given = case.answer.weights.keys()
        if len(given) < _FEWEST_KEYWORDS or case.key.roots.isdisjoint(given):
            return ""
        taken = given & case.key.reference_roots
        for items in (it for reference in case.key.references for it in _lists(reference)):
            if taken <= items and len(given) <= len(items) + 2:
                return ""
        return "It is a list of words, not a statement." if _is_keywords(case) else ""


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
        impossible += tokens[-1] in _ARTICLES | _LISTING
        if impossible >= max(2, len(tokens) / 10):
            return "Its words are in no sensible order."
        is_scattered = len(tokens) >= 5 and (impossible or len(new) >= 0.6 * (len(tokens) - 1))
        own = Counter(tokens)
        for reference in case.key.references:
            theirs = Counter(reference.whole.tokens)
            if own == theirs:
                found = impossible or not _is_reordered_soundly(tokens, reference)
            else:
                found = is_scattered and (own - theirs).total() <= len(tokens) / 10
                found = found and not any(case.answer.weights.keys() <= it for it in _lists(reference))
            if found:
                return "It has the words of the reference in another order."
        return ""


def _lists(reference: Reference) -> list[set[str]]:
    """The roots of each stretch that only names things: "red, yellow and blue", "salt and water"."""
    tokens = reference.whole.tokens
    if _GRAMMAR.isdisjoint(tokens) and not reference.text.endswith("."):
        return [set(reference.whole.weights)]
    stretches = (list(run) for is_grammar, run in groupby(tokens, _GRAMMAR.__contains__) if not is_grammar)
    return [set(map(lexicon.root, it)) for it in stretches if _is_list(it, reference)]


def _is_list(stretch: list[str], reference: Reference) -> bool:
    if _LISTING.isdisjoint(stretch[1:-1]):
        return False
    # "Like poles repel and opposite poles attract" has no small words, and yet is no list.
    is_part = len(stretch) < len(reference.whole.tokens)
    return is_part or len(stretch) <= _LONGEST_ITEM or "," in reference.text


def _is_keywords(case: Case) -> bool:
    tokens, terms = case.answer.tokens, case.answer.terms
    separators = sum(map(case.text.count, ",;|")) + tokens.count("and")
    if separators >= max(2, 0.7 * (len(tokens) - tokens.count("and") - 1)):
        return True
    articles = tokens.count("a") - sum(term.word == "a" for term in terms)
    joining = articles + sum(it in _JOINING or not it[-1].isalnum() for it in tokens)
    borrowed = sum(it in case.key.tokens for it in tokens) / len(tokens)
    kept = sum(it in case.key.neighbours for it in pairwise(tokens)) / (len(tokens) - 1)
    if joining:
        return borrowed >= 0.9 and joining < len(terms) / 4 and kept <= (0.4 if len(terms) < 7 else 0.7)
    if kept == 1:
        return False
    if len(terms) == _FEWEST_KEYWORDS:
        return borrowed == 1 and not any(_keeps_order(case, it) for it in case.key.references)
    return borrowed >= 0.7 or (len(terms) > _LONGEST_TELEGRAM and not separators)


def _keeps_order(case: Case, reference: Reference) -> bool:
    remaining = (term.root for term in reference.whole.terms)
    return all(term.root in remaining for term in case.answer.terms)


def _is_reordered_soundly(tokens: tuple[str, ...], reference: Reference) -> bool:
    """Whether the same tokens only exchange long stretches, or the items of a list."""
    original = reference.whole.tokens
    moved = [at for at, (mine, theirs) in enumerate(zip(tokens, original, strict=True)) if mine != theirs]
    roots = {lexicon.root(tokens[at]) for at in moved}
    if "," in reference.text and any(roots - {"and"} <= it for it in _lists(reference)):
        return True
    joints = set(pairwise(original))
    cuts = sum(it not in joints for it in pairwise(tokens))
    if cuts <= 2 and len(tokens) >= 8 and len(moved) > len(tokens) / 2:
        return True
    middles = [at for at in range(moved[0], moved[-1] + 1) if tokens[at] in _LISTING] if cuts <= 4 else []
    sizes = range(1, _LONGEST_ITEM + 1)
    return any(_exchanged(tokens, *it) == original for it in product(middles, sizes, sizes))


def _exchanged(tokens: tuple[str, ...], at: int, left: int, right: int) -> tuple[str, ...]:
    """The tokens, with the `left` before the one at `at` and the `right` after it in each other's place."""
    start, end = max(at - left, 0), at + 1 + right
    return (*tokens[:start], *tokens[at + 1 : end], tokens[at], *tokens[start:at], *tokens[end:])
