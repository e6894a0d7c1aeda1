"""Whether a claim of an answer agrees with a clause of a reference, or contradicts it."""

from collections.abc import Collection, Mapping
from itertools import groupby
from typing import NamedTuple

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.alignment import RELATIVE_CREDIT, match_terms, opposed_terms, weight_ratio
from rtefw_plugins.language.negation import NEGATION_WORDS
from rtefw_plugins.language.numbers import Quantity
from rtefw_plugins.language.passage import Passage, Term

# A claim is about a clause if their F1 reaches the first, or if the clause has nearly all of a terse claim.
_LEAST_F1, _LEAST_PRECISION = 0.6, 0.9
# Between two clauses that are about as close, the one that the claim agrees with wins.
_AGREEMENT_BONUS = 0.1
_IMPLIED_NEGATIONS = frozenset({"prevent", "stop", "lack", "unless", "out", "miss", "block", "whether"})
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


class Stance(NamedTuple):
    clause: str
    closeness: float
    """The F1 of the aligned terms, by weight. Antonyms and rival numbers count as aligned."""
    opposed: tuple[str, ...] | None
    """None if the claim does not contradict the clause, else the words that do: none, for a lost negation."""


def closest_stance(
    claim: Passage, clauses: Mapping[str, Passage], found: Collection[str], key: list[Passage]
) -> Stance | None:
    """The stance on the clause that the claim is about. `found` has the stems that the answer matches."""
    numbers = [term for term in claim.terms if term.quantity and not _has_number(key, term.quantity)]
    stances = (_stance(claim, text, each, _rivals(numbers, each, found)) for text, each in clauses.items())
    return max(
        filter(None, stances),
        key=lambda stance: stance.closeness + _AGREEMENT_BONUS * (stance.opposed is None),
        default=None,
    )


def _has_number(key: list[Passage], quantity: Quantity) -> bool:
    return any(passage.stem_of(quantity) for passage in key)


def _rivals(numbers: list[Term], clause: Passage, found: Collection[str]) -> dict[str, str]:
    """For each number of the clause that the answer lacks, the one of `numbers` that stands in its place."""
    if not numbers:
        return {}
    lacking = (term.stem for term in clause.terms if term.quantity and term.stem not in found)
    # "The two ends" and "the one that sank" state no result.
    stated = (term.stem for term in numbers if term.word not in ("one", "two") or len(clause.terms) <= 2)
    return dict(zip(lacking, stated, strict=False))


def _yes_or_no(passage: Passage) -> bool | None:
    first = passage.terms[0].word if passage.terms else ""
    return _YES_OR_NO[first] if first in _YES_OR_NO and first == passage.tokens[0] else None


def _stance(claim: Passage, text: str, clause: Passage, rivals: dict[str, str]) -> Stance | None:
    if {_yes_or_no(claim), _yes_or_no(clause)} == {True, False}:
        return Stance(text, 1, claim.tokens[:1])
    restated = claim.with_numbers_of(clause)
    matches = match_terms(restated, clause).items()
    same = {stem: given for stem, (given, credit) in matches if credit > RELATIVE_CREDIT}
    antonyms = {stem: given for stem, given in opposed_terms(restated, clause).items() if stem not in same}
    if not (aligned := same | antonyms | rivals):
        return None
    recall = weight_ratio(aligned, clause.weights)
    precision = weight_ratio(dict.fromkeys(aligned.values()), claim.weights)
    closeness = 2 * recall * precision / (recall + precision)
    if closeness < _LEAST_F1 and precision < _LEAST_PRECISION:
        return Stance(text, closeness, None)
    negates = _negation_differs(claim, clause, same)
    # Two reversals make the same claim: "sound is slower than light" for "light is faster than sound".
    reversals = len(set(antonyms.values())) + negates + _sides_swapped(claim, clause)
    if not rivals and reversals % 2 == 0:
        return Stance(text, closeness, None)
    words = [term.word for term in claim.terms if term.stem in (antonyms | rivals).values()]
    negations = [token for token in claim.tokens if negates and token in NEGATION_WORDS]
    return Stance(text, closeness, (*words, *negations))


def _negation_differs(claim: Passage, clause: Passage, same: Mapping[str, str]) -> bool:
    """Whether one of them negates what the other says, while the other negates nothing."""
    if claim.denials + clause.denials != 1:
        return False
    if _IMPLIED_NEGATIONS & (claim.weights.keys() ^ clause.weights.keys()):
        return False
    if any(given in lexicon.lookup(stem).antonyms for stem, given in same.items()):
        return False
    negating, shared = (clause, set(same)) if clause.denials else (claim, set(same.values()))
    runs = groupby(negating.terms, lambda term: term.negated)
    scopes = ([term.stem in shared for term in terms] for negated, terms in runs if negated)
    return any(is_shared[0] or sum(is_shared) > _LEAST_F1 * len(is_shared) for is_shared in scopes)


def _sides_swapped(claim: Passage, clause: Passage) -> bool:
    """Whether both make a comparison, and each has before `than` what the other has after it."""
    if "than" not in claim.tokens or "than" not in clause.tokens:
        return False
    (left, right), (own_left, own_right) = _sides(clause), _sides(claim)
    return bool(left & own_right and right & own_left)


def _sides(passage: Passage) -> tuple[set[str], set[str]]:
    than = passage.tokens.index("than")
    left, right = (set(map(lexicon.stem, side)) for side in (passage.tokens[:than], passage.tokens[than:]))
    return (left - right) & passage.weights.keys(), (right - left) & passage.weights.keys()
