"""Answers that offer more than one answer."""

import re
from itertools import pairwise

from rtefw_plugins.checks.case import MOST, Case
from rtefw_plugins.checks.check import Doubt
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import GRAMMAR_WORDS, Term
from rtefw_plugins.language.word_sets import word_set

_DOUBTING = word_set("maybe perhaps possibly alternatively")
_COORDINATING = word_set("and or but also as well /")
# A slash means `or` between words, but not in `3/4` or `km/h`.
_OR = re.compile(r"\b(?:or|otherwise|if not)\b|[a-z]{2} ?/ ?[a-z]{2}", re.IGNORECASE)
_BRIEF = 3


class Hedging(Doubt):
    """Doubts an answer that offers alternatives where the references do not.

    These are: "maybe" and its like; an "or" that is added to most of a reference; a term of a reference next
    to its opposite or to another number; and a list that has a brief reference among its items.
    """

    name = "hedging"

    def doubt(self, case: Case) -> str:
        hedges = _marks_alternative(case) or _has_rival(case) or _lists_more(case)
        return "It offers more than one answer." if hedges else ""


def _marks_alternative(case: Case) -> bool:
    doubts = any(word in _DOUBTING and word not in case.key.tokens for word in case.answer.tokens)
    if doubts and case.found - case.key.question.weights.keys():
        return True
    if not (offered := len(_OR.findall(case.text))):
        return False
    # In "to see whether it sticks or not", the student does not waver.
    allowed = len(_OR.findall(case.nearest.text)) + ("whether" in case.answer.tokens)
    return offered > allowed and case.recall(case.nearest) >= MOST


def _has_rival(case: Case) -> bool:
    """Whether a term of a reference is next to one that excludes it. Working, with `=`, is left alone."""
    terms = {term.word: term for term in case.answer.terms if not term.negated}
    if "=" in terms:
        return False
    row = [terms.get(token) for token in case.answer.tokens if token not in _COORDINATING]
    pairs = [(first, second) for first, second in pairwise(row) if first and second]
    if len(case.nearest.whole.terms) <= _BRIEF:
        pairs += pairwise(term for term in terms.values() if term.quantity and term.quantity.unit)
    wanted = case.key.reference_stems
    return any((one.stem in wanted) != (two.stem in wanted) and _are_rivals(one, two) for one, two in pairs)


def _are_rivals(first: Term, second: Term) -> bool:
    if first.quantity and second.quantity:
        return first.quantity.unit == second.quantity.unit and not first.quantity.equals(second.quantity)
    return second.stem in lexicon.lookup(first.stem).antonyms


def _lists_more(case: Case) -> bool:
    """Whether it is a bare list with more items than a brief reference has terms, all of them included."""
    answer, reference = case.answer, case.nearest.whole
    if not 0 < len(reference.terms) <= _BRIEF or not reference.weights.keys() <= case.found:
        return False
    items = 1 + answer.tokens.count("and") + case.text.count(", ")
    is_bare = GRAMMAR_WORDS.isdisjoint(answer.tokens) and not answer.negations
    # "Canberra, Australia" offers one answer, as the question names Australia.
    return is_bare and items > len(reference.terms) and not answer.weights.keys() <= case.key.stems
