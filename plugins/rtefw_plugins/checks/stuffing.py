"""The terms of a reference, put into an answer without its grammar.

A student who finds nearly all the reference's words also joins them as it does, or in another sound way.
"""

import re
from collections import Counter
from collections.abc import Iterable, Set
from itertools import groupby, pairwise

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.lists import ARTICLES, LIGHT_VERBS, LISTING, roots_in
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import FUNCTION_WORDS

_SMALL = (FUNCTION_WORDS | {"no", "not"}) - LIGHT_VERBS
_ITEMS = re.compile(r"\b(?:\w++[,;] ){2,}\w+")
_AFTERTHOUGHT = re.compile(r"(?:\. |\()([^.(]++)[.)]*$")
_FEWEST_TERMS = 3
_MOST, _OVER_HALF, _FEW = 0.7, 0.6, 0.35


def is_stuffed(case: Case) -> bool:
    """Whether it has most terms of a reference, and they are listed, run together or tacked on."""
    if case.share_of(case.nearest) < _MOST:
        return False
    taken = case.nearest.whole.weights.keys() & case.answer.weights.keys()
    if _is_tacked_on(taken, case):
        return True
    if len(taken) < _FEWEST_TERMS or case.nearest.lists_all(taken):
        return False
    return _has_items(taken, case) or _are_loose(taken, case)


def _is_tacked_on(taken: Set[str], case: Case) -> bool:
    """Whether the bare terms follow a sentence that says something else, or stand after it in brackets."""
    if len(taken) < 2 or not (found := _AFTERTHOUGHT.search(case.text)):
        return False
    before, after = roots_in(case.text[: found.start()]), roots_in(found[1])
    is_bare = after <= taken and _SMALL.isdisjoint(found[1].lower().split())
    others = before & case.answer.weights.keys() - case.key.reference_roots
    return is_bare and len(after) > 1 and bool(after - before) and len(others) > 1


def _has_items(taken: Set[str], case: Case) -> bool:
    """Whether commas stand between terms that are no list in the reference."""
    lists = (roots_in(it) & taken for it in _ITEMS.findall(case.text))
    return any(len(it) >= _FEWEST_TERMS and not case.nearest.lists_all(it) for it in lists)


def _are_loose(taken: Set[str], case: Case) -> bool:
    words = _without_glue(taken, case)
    framed = {lexicon.root(it) for pair in pairwise(words) if not _SMALL.isdisjoint(pair) for it in pair}
    bare = len(taken - framed) / len(taken)
    runs = groupby(words, lambda it: it not in _SMALL and lexicon.root(it) in taken)
    collisions = [_collisions(run, case) for is_taken, run in runs if is_taken]
    is_run_together = max(collisions, default=0) > 1
    if not case.has_exact_words:
        return is_run_together and bare >= _OVER_HALF
    if is_run_together or sum(collisions) > max(2, len(taken) / 6):
        return True
    return (any(collisions) or bare >= _OVER_HALF) and _drops_frames(case)


def _without_glue(taken: Set[str], case: Case) -> list[str]:
    """The tokens without what joins nothing: `and`, signs, stray numbers, and a word before every term."""
    leading = Counter(first for first, second in case.answer.neighbours if lexicon.root(second) in taken)
    glue = LISTING | {it for it in leading if leading[it] > max(_FEWEST_TERMS, _MOST * len(taken))} - ARTICLES
    return [it for it in case.answer.tokens if it not in glue and (it.isalpha() or it in case.key.tokens)]


def _collisions(run: Iterable[str], case: Case) -> int:
    """How many of these words meet a neighbour that the key keeps them from. `bulb a, bulb b` has one."""
    new = (it for it in pairwise(dict.fromkeys(run)) if it not in case.key.terse_neighbours)
    return sum(not case.nearest.lists_all(set(map(lexicon.root, it))) for it in new)


def _drops_frames(case: Case) -> bool:
    """Whether it keeps few of the reference's joints between a term and a small word. Articles may go."""
    joints = case.nearest.whole.neighbours
    frames = {it for it in joints if (it[0] in _SMALL) != (it[1] in _SMALL)}
    kept = frames & case.answer.neighbours
    return len(kept) <= _FEW * len(frames) and any(map(ARTICLES.isdisjoint, frames - kept))
