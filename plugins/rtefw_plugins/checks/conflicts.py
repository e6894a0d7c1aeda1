"""Whether a statement of an answer agrees with a point of a reference, or goes against it."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.negation import NEGATION_WORDS
from rtefw_plugins.language.passage import Passage, Term, weight

_SAME_SUBJECT = 0.6
"""The closeness from which a statement is about a point."""
_NOTHING_ELSE = 0.9
"""A terse statement is about a point too, if the point has this share of it."""
_BENEFIT_OF_DOUBT = 0.1
_IMPLIED_NEGATIONS = frozenset({"prevent", "stop", "lack", "unless", "out", "miss", "block", "whether"})
_VERDICTS = {"yes": True, "true": True, "no": False, "false": False}


class Links(NamedTuple):
    """From roots of a reference to roots of an answer."""

    same: dict[str, str]
    """The root itself, a synonym, an equal quantity, or a denied antonym: `not closed` says `open`."""
    opposite: dict[str, str]


class Stance(NamedTuple):
    point: str
    closeness: float
    """The harmonic mean of the shares of the statement and of the point that are linked."""
    opposed: tuple[str, ...] | None
    """The words that go against the point, if the statement does. A negation left out has none."""


def links(reference: Passage, answer: Passage) -> Links:
    found, given = Links({}, {}), answer.weights
    spare = {root for root in given if root not in reference.weights}
    for root, _, _, quantity in reference.terms:
        if quantity:
            if number := answer.root_of(quantity):
                found.same[root] = number
        elif root in given:
            found.same[root] = root
        elif synonyms := (known := lexicon.entry(root)).synonyms & spare:
            found.same[root] = min(synonyms)
        elif antonyms := known.antonyms & spare:
            antonym = min(antonyms)
            is_denied = reference.polarities[root].isdisjoint(answer.polarities[antonym])
            (found.same if is_denied else found.opposite)[root] = antonym
    return found


def closest_stance(
    statement: Passage, points: Mapping[str, Passage], found: Collection[str], key: list[Passage]
) -> Stance | None:
    """The stance on the point that the statement is about. `found` has the roots that the answer matches."""
    new = [it for it in statement.terms if it.quantity and not any(own.root_of(it.quantity) for own in key)]
    stances = (_stance(statement, text, it, _other_numbers(new, it, found)) for text, it in points.items())
    return max(
        filter(None, stances),
        key=lambda it: it.closeness + _BENEFIT_OF_DOUBT * (it.opposed is None),
        default=None,
    )


def _other_numbers(new: list[Term], point: Passage, found: Collection[str]) -> dict[str, str]:
    """For each number of the point that the answer lacks, the new one that stands in its place."""
    if not new:
        return {}
    lacking = (it.root for it in point.terms if it.quantity and it.root not in found)
    # "The two terminals" and "the one that sank" state no result.
    stated = (it.root for it in new if it.word not in ("one", "two") or len(point.terms) <= 2)
    return dict(zip(lacking, stated, strict=False))


def verdict_of(passage: Passage) -> bool | None:
    """The yes or no that a passage opens with, if it does."""
    first = passage.terms[0].word if passage.terms else ""
    return _VERDICTS[first] if first in _VERDICTS and first == passage.tokens[0] else None


def _stance(statement: Passage, text: str, point: Passage, other_numbers: dict[str, str]) -> Stance | None:
    if {verdict_of(statement), verdict_of(point)} == {True, False}:
        return Stance(text, 1, statement.tokens[:1])
    same, opposite = links(point, statement)
    if not (linked := same | opposite | other_numbers):
        return None
    recall = sum(map(weight, linked)) / sum(point.weights.values())
    precision = sum(map(weight, dict.fromkeys(linked.values()))) / sum(statement.weights.values())
    closeness = 2 * recall * precision / (recall + precision)
    if closeness < _SAME_SUBJECT and precision < _NOTHING_ELSE:
        return Stance(text, closeness, None)
    denies = _negation_differs(statement, point, same)
    # Two reversals make the same claim: "sound is slower than light" for "light is faster than sound".
    reversals = len(set(opposite.values())) + denies + _sides_swapped(statement, point)
    if not other_numbers and reversals % 2 == 0:
        return Stance(text, closeness, None)
    words = [it.word for it in statement.terms if it.root in (opposite | other_numbers).values()]
    return Stance(
        text, closeness, (*words, *(it for it in statement.tokens if denies and it in NEGATION_WORDS))
    )


def _negation_differs(statement: Passage, point: Passage, same: Mapping[str, str]) -> bool:
    """Whether one of them denies what the other says, while the other denies nothing."""
    if statement.denials + point.denials != 1:
        return False
    if _IMPLIED_NEGATIONS & (statement.weights.keys() ^ point.weights.keys()):
        return False
    if any(given in lexicon.entry(root).antonyms for root, given in same.items()):
        return False
    denying, common = (point, set(same)) if point.denials else (statement, set(same.values()))
    return any(
        scope[0] in common or sum(it in common for it in scope) > _SAME_SUBJECT * len(scope)
        for scope in _negated_runs(denying)
    )


def _negated_runs(passage: Passage) -> Iterator[list[str]]:
    for negated, terms in groupby(passage.terms, lambda term: term.negated):
        if negated:
            yield [term.root for term in terms]


def _sides_swapped(statement: Passage, point: Passage) -> bool:
    """Whether both make a comparison, and each has before `than` what the other has after it."""
    if "than" not in statement.tokens or "than" not in point.tokens:
        return False
    (left, right), (own_left, own_right) = _sides(point), _sides(statement)
    return bool(left & own_right and right & own_left)


def _sides(passage: Passage) -> tuple[set[str], set[str]]:
    at = passage.tokens.index("than")
    left, right = (set(map(lexicon.root, it)) for it in (passage.tokens[:at], passage.tokens[at:]))
    return (left - right) & passage.weights.keys(), (right - left) & passage.weights.keys()
