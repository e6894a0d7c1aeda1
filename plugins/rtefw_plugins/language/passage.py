"""A text as the terms that carry its meaning, each with a weight and a polarity."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.numbers import Quantity
from rtefw_plugins.language.spelling import first_sound, meant_by
from rtefw_plugins.language.word_cache import word_cache
from rtefw_plugins.language.word_sets import word_set

NEW_SCOPE = word_set("but so because since while whereas although though therefore however if when then thus")
AUXILIARIES = word_set(
    "is are was were be been being am do does did has have had will would can could should may"
)
FUNCTION_WORDS = (NEW_SCOPE | AUXILIARIES) | word_set(
    """a an the and or that this these those it its it's they them their they're there there's he she his her
    him i i'm me my we us our you your might must of to for with by as at from in on into onto within what
    which who how why where than also just very really too some any get gets got such about s"""
)
_SYMBOL_WEIGHT = 0.7
LONGEST_WORD = 64


class Term(NamedTuple):
    root: str
    """Of a word. A number's is its value, and a symbol's is itself."""
    word: str
    negated: bool = False
    quantity: Quantity | None = None


@dataclass(frozen=True)
class Passage:
    tokens: tuple[str, ...]
    terms: tuple[Term, ...]
    negations: int

    @cached_property
    def weights(self) -> dict[str, float]:
        """The weight of each distinct root, in order of first use."""
        return {term.root: weight(term.root) for term in self.terms}

    @cached_property
    def polarities(self) -> dict[str, set[bool]]:
        """For each root, whether it stands negated, plain or both."""
        found: dict[str, set[bool]] = {}
        for term in self.terms:
            found.setdefault(term.root, set()).add(term.negated)
        return found

    @cached_property
    def antonyms(self) -> dict[str, frozenset[str]]:
        """Those of each root that has some."""
        return {root: found for root in self.weights if (found := lexicon.entry(root).antonyms)}

    @cached_property
    def neighbours(self) -> frozenset[tuple[str, str]]:
        """The tokens that stand side by side."""
        return frozenset(pairwise(self.tokens))

    @property
    def denials(self) -> int:
        """Its negations, less a `no` that is the opposite of `yes`, as in `no, it sinks`."""
        return self.negations - ("no" in self.weights)

    @property
    def quantities(self) -> list[Quantity]:
        return [term.quantity for term in self.terms if term.quantity]

    @cached_property
    def numbers(self) -> set[str]:
        """The roots of its quantities."""
        return {term.root for term in self.terms if term.quantity}

    def root_of(self, quantity: Quantity) -> str:
        """The root of its first quantity that equals this one, or ""."""
        if not self._by_amount:
            return ""
        alike = (it for amount in quantity.amounts for it in self._by_amount.get(amount, {}).items())
        return min((first for own, first in alike if own.equals(quantity)), default=(0, ""))[1]

    @cached_property
    def _by_amount(self) -> dict[str, dict[Quantity, tuple[int, str]]]:
        """Each distinct quantity, with its first place and its root."""
        found: dict[str, dict[Quantity, tuple[int, str]]] = {}
        for at, (root, _, _, quantity) in enumerate(self.terms):
            if quantity:
                for amount in quantity.amounts:
                    found.setdefault(amount, {}).setdefault(quantity._replace(start=0, end=0), (at, root))
        return found

    def misspelt_by(self, word: str) -> Term | None:
        """Its first term that this word misspells, among those that start with the same sound."""
        alike = self._by_first_sound.get(first_sound(word))
        return alike.get(meant_by(word, alike)) if alike else None

    @cached_property
    def _by_first_sound(self) -> dict[str, dict[str, Term]]:
        found: dict[str, dict[str, Term]] = {}
        for term in self.terms:
            found.setdefault(first_sound(term.word), {})[term.word] = term
        return found

    @cached_property
    def kin(self) -> dict[str, list[int]]:
        """Its roots, their synonyms, relatives and antonyms, with the places of the terms they bear on."""
        firsts = {(it.root, it.negated): at for at, it in reversed(list(enumerate(self.terms)))}
        found: dict[str, list[int]] = {}
        for (root, _), at in firsts.items():
            known = lexicon.entry(root)
            for other in {root}.union(known.synonyms, known.relatives, known.antonyms):
                found.setdefault(other, []).append(at)
        return found

    def akin_to(self, other: "Passage") -> "Passage":
        """The passage with only the terms that the other's bear on."""
        places = {at for root in other.weights for at in self.kin.get(root, ())}
        return replace(self, terms=tuple(self.terms[at] for at in sorted(places)))

    def literally(self) -> "Passage":
        """The passage with every token as a term."""
        return replace(self, terms=tuple(Term(token[:LONGEST_WORD], token) for token in self.tokens))


def joined(passages: Sequence[Passage]) -> Passage:
    if len(passages) == 1:
        return passages[0]
    return Passage(
        tuple(chain.from_iterable(it.tokens for it in passages)),
        tuple(chain.from_iterable(it.terms for it in passages)),
        sum(it.negations for it in passages),
    )


@word_cache
def weight(root: str) -> float:
    """From about 0.2 for the commonest words to 1 for the rarest."""
    if not root.isalpha() or len(root) == 1:
        return _SYMBOL_WEIGHT
    return math.log1p(20_000 / (lexicon.entry(root).uses + 20)) / math.log1p(1000)
