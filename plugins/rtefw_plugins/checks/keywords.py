"""The right words with nothing to join them."""

from collections.abc import Iterable, Set
from itertools import groupby, pairwise

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt
from rtefw_plugins.checks.key import Key
from rtefw_plugins.checks.lists import ARTICLES, GRAMMAR, LISTING
from rtefw_plugins.checks.stuffing import is_stuffed
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.word_sets import word_set

_JOINING = GRAMMAR | word_set("between through like")
_SMALL = _JOINING | ARTICLES | LISTING | word_set("no not")
_SEPARATORS = word_set("and - / + *")
_ASKS_FOR_LIST = word_set("list name identify order steps stages examples keywords")
_FEWEST_KEYWORDS = 3
_LONGEST_TELEGRAM = 6
_NEARLY_ALL, _MOST, _FEW = 0.9, 0.7, 0.4


class KeywordList(Doubt):
    """Doubts a list of words where the references make a statement.

    Three terms or more are a list if commas stand between them, or if they are taken from here and there in
    the key with next to nothing to join them. Most of a reference's terms are one too, anywhere in an answer,
    if they are run together, lack the small words that join them there, or are tacked on after another claim.
    A phrase of the reference is no list, nor is a terse answer in the student's own words. The items of a
    list in the reference may come in any order. Four or more of the key's terms and nothing else, out of
    order or with commas, earn nothing, unless the key may want a list.
    """

    name = "keyword-list"

    def doubt(self, case: Case) -> str:
        given = case.answer.weights.keys()
        if len(given) < _FEWEST_KEYWORDS or case.key.roots.isdisjoint(given):
            return ""
        is_list = _is_separated(case) or _is_unjoined(case) or _has_run(case)
        if is_list and not _names_items(given, case):
            return "It lists words where a statement is wanted."
        if is_stuffed(case):
            return "It has the words of the reference, but may not make a statement of them."
        return ""

    def is_sure(self, case: Case) -> bool:
        answer, references = case.answer, case.key.references
        words = {term.word for term in answer.terms}
        is_borrowed = len(answer.terms) == len(words) > _FEWEST_KEYWORDS and words <= case.key.tokens.keys()
        if not is_borrowed or _may_want_list(case.key):
            return False
        if _is_separated(case):
            return set(answer.tokens) <= words | _SEPARATORS
        in_order = any(_keeps_order(answer.weights, it.whole.weights) for it in references)
        return set(answer.tokens) <= words and "," not in case.text and not in_order


def _may_want_list(key: Key) -> bool:
    is_asked_for = not _ASKS_FOR_LIST.isdisjoint(key.question.tokens)
    return is_asked_for or any(it.text.count(",") > 1 or "and" in it.whole.tokens for it in key.references)


def _is_separated(case: Case) -> bool:
    """Whether a comma or the like follows most words. A sum is no list."""
    tokens = case.answer.tokens
    signs = sum(it in _SEPARATORS for it in tokens)
    separators = signs + sum(map(case.text.count, ",;|"))
    is_sum = len(case.answer.quantities) >= len(case.answer.terms) / 2 or "=" in tokens
    return separators >= max(2, _MOST * (len(tokens) - signs - 1)) and not is_sum


def _is_unjoined(case: Case) -> bool:
    tokens, terms = case.answer.tokens, case.answer.terms
    originals = [it.whole.tokens for it in case.key.references]
    # The `a` of `bulb a` is a term.
    articles = sum(it in ARTICLES for it in tokens) - sum(term.word == "a" for term in terms)
    joining = articles + sum(it in _JOINING or not it[-1].isalnum() for it in tokens)
    borrowed = sum(it in case.key.tokens for it in tokens) / len(tokens)
    kept = sum(it in case.key.neighbours for it in case.neighbours) / (len(tokens) - 1)
    is_long = len(terms) > _LONGEST_TELEGRAM
    if joining:
        is_scattered = kept <= _FEW and borrowed >= (_MOST if is_long else _NEARLY_ALL)
        is_stripped = not articles and any(_is_stripped(tokens, it) for it in originals)
        return is_stripped or (is_scattered and joining < len(terms) / 4)
    if kept == 1:
        return False
    if len(terms) == _FEWEST_KEYWORDS:
        return borrowed == 1 and not (kept and any(_keeps_order(tokens, it) for it in originals))
    return borrowed >= _MOST or (is_long and "," not in case.text and "and" not in tokens)


def _has_run(case: Case) -> bool:
    """Whether words from all over the key stand in a row somewhere in a longer answer."""
    borrowed = {it for it in case.answer.tokens if it in case.key.tokens and it.isalnum()} - _SMALL
    for statement in case.statements:
        runs = groupby(statement.tokens, borrowed.__contains__)
        for words in (list(run) for is_borrowed, run in runs if is_borrowed):
            gaps = sum(it not in case.key.neighbours for it in pairwise(words))
            stands_alone = len(words) == len(statement.tokens) > _FEWEST_KEYWORDS
            if gaps >= (1 if stands_alone else 3) and not _names_items(set(map(lexicon.root, words)), case):
                return True
    return False


def _names_items(roots: Set[str], case: Case) -> bool:
    """Whether these are the items of a list in a reference, and little else."""
    taken = roots & case.key.reference_roots
    lists = (it for reference in case.key.references for it in reference.lists)
    return any(taken <= items and len(roots) <= len(items) + 2 for items in lists)


def _is_stripped(tokens: tuple[str, ...], original: tuple[str, ...]) -> bool:
    """Whether they are the original with words struck out here and there. Articles alone may go."""
    joints = set(pairwise(original))
    gaps = [it for it in pairwise(tokens) if it not in joints]
    terse = set(pairwise(it for it in original if it not in ARTICLES))
    return len(gaps) >= 2 and not terse.issuperset(gaps) and _keeps_order(tokens, original)


def _keeps_order(tokens: Iterable[str], original: Iterable[str]) -> bool:
    remaining = iter(original)
    return all(token in remaining for token in tokens)
