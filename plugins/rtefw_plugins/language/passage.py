"""A text as the terms that carry its meaning, each with a weight and a polarity."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, dropwhile, pairwise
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
ARTICLES = word_set("a an the")
GRAMMAR_WORDS = FUNCTION_WORDS - ARTICLES - {"and", "or"}
"""The function words that a statement has and a list has not."""
_OPENING = word_set("yes i think believe that because so well")
_SYMBOL_WEIGHT = 0.7
LONGEST_WORD = 64


class Term(NamedTuple):
    stem: str
    """A word's stem, a number's value, or a symbol as it is."""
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
        """The weight of each distinct stem, in order of first use."""
        return {term.stem: weight(term.stem) for term in self.terms}

    @cached_property
    def polarities(self) -> dict[str, int]:
        """For each stem, 1 if it stands plain, -1 if negated, and 0 if both."""
        plain = {term.stem for term in self.terms if not term.negated}
        negated = {term.stem for term in self.terms if term.negated}
        return {stem: (stem in plain) - (stem in negated) for stem in self.weights}

    @cached_property
    def antonyms(self) -> dict[str, frozenset[str]]:
        """The antonyms of each stem that has some."""
        return {stem: found for stem in self.weights if (found := lexicon.lookup(stem).antonyms)}

    @cached_property
    def bigrams(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.tokens))

    @cached_property
    def wording(self) -> tuple[str, ...]:
        """Its tokens for comparing word by word: no articles, no `I think that`, and `not` for `never`."""
        tokens = self.tokens[1:] if self.tokens[:1] == ("no",) and "no" in self.weights else self.tokens
        words = dropwhile(_OPENING.__contains__, " ".join(tokens).replace("no longer", "not").split())
        return tuple("not" if word in ("no", "never") else word for word in words if word not in ARTICLES)

    @property
    def denials(self) -> int:
        """The number of its negations, not counting the `no` of `no, it sinks`."""
        return self.negations - ("no" in self.weights)

    @cached_property
    def numbers(self) -> set[str]:
        """The stems of its quantities."""
        return {term.stem for term in self.terms if term.quantity}

    def stem_of(self, quantity: Quantity) -> str:
        """The stem of its first quantity that equals this one, or ""."""
        if not self.numbers:
            return ""
        if (measure := quantity[2:]) not in self._stems_by_measure:
            similar = (
                item for amount in quantity.amounts for item in self._by_amount.get(amount, {}).items()
            )
            equal = (first for own, first in similar if own.equals(quantity))
            self._stems_by_measure[measure] = min(equal, default=(0, ""))[1]
        return self._stems_by_measure[measure]

    @cached_property
    def _stems_by_measure(self) -> dict[tuple[float, str, float], str]:
        """What `stem_of` has found, by value, unit and size."""
        return {}

    @cached_property
    def _by_amount(self) -> dict[str, dict[Quantity, tuple[int, str]]]:
        """Each distinct quantity with its first position and its stem, so that `stem_of` needs no scan."""
        found: dict[str, dict[Quantity, tuple[int, str]]] = {}
        for index, (stem, _, _, quantity) in enumerate(self.terms):
            if quantity:
                for amount in quantity.amounts:
                    found.setdefault(amount, {}).setdefault(quantity._replace(start=0, end=0), (index, stem))
        return found

    def with_numbers_of(self, reference: "Passage") -> "Passage":
        """The passage, in which a quantity has a stem of the reference only if the two are equal.

        Against `2 km`, `2000 m` takes the stem `2`, and `2 m` loses it.
        """
        if not (self.numbers and reference.numbers):
            return self

        def restate(term: Term) -> Term:
            if not term.quantity:
                return term
            unequal = term.stem + term.quantity.unit if term.stem in reference.weights else term.stem
            stem = reference.stem_of(term.quantity) or unequal
            return term if stem == term.stem else term._replace(stem=stem)

        terms = tuple(map(restate, self.terms))
        return self if terms == self.terms else replace(self, terms=terms)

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
    def related_terms(self) -> dict[str, list[int]]:
        """From each of its stems, and their synonyms, relatives and antonyms, to positions in `terms`."""
        firsts = {(term.stem, term.negated): index for index, term in reversed(list(enumerate(self.terms)))}
        found: dict[str, list[int]] = {}
        for (stem, _), index in firsts.items():
            lexeme = lexicon.lookup(stem)
            for other in {stem}.union(lexeme.synonyms, lexeme.relatives, lexeme.antonyms):
                found.setdefault(other, []).append(index)
        return found

    def related_to(self, other: "Passage") -> "Passage":
        """The passage with only the terms that could align with the other's."""
        positions = {index for stem in other.weights for index in self.related_terms.get(stem, ())}
        return replace(self, terms=tuple(self.terms[index] for index in sorted(positions)))

    def literally(self) -> "Passage":
        """The passage with every token as a term."""
        return replace(self, terms=tuple(Term(token[:LONGEST_WORD], token) for token in self.tokens))


def joined(passages: Sequence[Passage]) -> Passage:
    if len(passages) == 1:
        return passages[0]
    return Passage(
        tuple(chain.from_iterable(passage.tokens for passage in passages)),
        tuple(chain.from_iterable(passage.terms for passage in passages)),
        sum(passage.negations for passage in passages),
    )


@word_cache
def weight(stem: str) -> float:
    """From about 0.2 for the commonest words to 1 for the rarest."""
    if not stem.isalpha() or len(stem) == 1:
        return _SYMBOL_WEIGHT
    return math.log1p(20_000 / (lexicon.lookup(stem).uses + 20)) / math.log1p(1000)


def is_subsequence(tokens: Iterable[str], whole: Iterable[str]) -> bool:
    remaining = iter(whole)
    return all(token in remaining for token in tokens)
