"""A text as the terms that carry its meaning, each with a weight and a polarity."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.numbers import Quantity
from rtefw_plugins.language.spelling import first_sound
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

    @property
    def denials(self) -> int:
        """Its negations, less a `no` that is the opposite of `yes`, as in `no, it sinks`."""
        return self.negations - ("no" in self.weights)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return [term.quantity for term in self.terms if term.quantity]

    @cached_property
    def numbers(self) -> set[str]:
        """The roots of its quantities."""
        return {term.root for term in self.terms if term.quantity}

    def sounding_like(self, word: str) -> Iterable[Term]:
        """A term for each distinct word that starts with the same sound as this one."""
        return self._by_first_sound.get(first_sound(word), {}).values()

    @cached_property
    def _by_first_sound(self) -> dict[str, dict[str, Term]]:
        found: dict[str, dict[str, Term]] = {}
        for term in self.terms:
            found.setdefault(first_sound(term.word), {})[term.word] = term
        return found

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


@lru_cache(2**16)
def weight(root: str) -> float:
    """From about 0.2 for the commonest words to 1 for the rarest."""
    if not root.isalpha() or len(root) == 1:
        return _SYMBOL_WEIGHT
    return math.log1p(20_000 / (lexicon.entry(root).uses + 20)) / math.log1p(1000)
