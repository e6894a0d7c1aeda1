"""A text as the terms that carry its meaning, each with a weight and a polarity."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from rtefw.plugin import Analysis, Document
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.numbers import Quantity, quantities
from rtefw_plugins.language.spelling import first_sound


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEW_SCOPE = _words("but so because since while whereas although though therefore however if when then thus")
_VERBS = _words("is are was were be been being am do does did has have had will would can could should may")
FUNCTION_WORDS = (_NEW_SCOPE | _VERBS) | _words(
    """a an the and or that this these those it its it's they them their they're there there's he she his her
    him i i'm me my we us our you your might must of to for with by as at from in on into onto within what
    which who how why where than also just very really too some any get gets got such about s"""
)
_LABELLED = _words("bulb bulbs switch terminal point option figure circuit cup container sample vitamin")
_PHRASE_END = re.compile(r"[;:!?，。；]|[.,](?= )")
# `1,2,3` and `4,5 and 6` are lists, where `1,5` alone is a decimal.
_NUMBER_LIST = re.compile(r"(?<![\w,])(?:\d\d?(?:,\d\d?\b){2,}|\d,\d(?=,? and \d))")
_SYMBOL_WEIGHT = 0.7
_LONGEST_WORD = 64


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
        return replace(self, terms=tuple(Term(token[:_LONGEST_WORD], token) for token in self.tokens))


def read(texts: Iterable[str], analyze: Analysis) -> dict[str, Passage]:
    """The passage of each distinct text."""
    phrases = {text: _phrases(text) for text in set(texts)}
    distinct = list(set(chain.from_iterable(phrases.values())))
    passage = {
        text: Passage(document.tokens, tuple(_terms(document)), len(document.negations))
        for text, document in zip(distinct, analyze(distinct), strict=True)
    }
    return {text: joined([passage[it] for it in its]) for text, its in phrases.items()}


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


def _phrases(text: str) -> list[str]:
    spaced = _NUMBER_LIST.sub(lambda found: found[0].replace(",", " "), text)
    return [phrase.strip() for phrase in _PHRASE_END.split(spaced)]


def _terms(phrase: Document) -> Iterator[Term]:
    """A negation reaches to the end of its phrase, or to a conjunction that starts another clause."""
    tokens, negations = phrase.tokens, set(phrase.negations)
    number_at = {number.start: number for number in quantities(tokens)}
    negated, resume = False, 0
    for at, token in enumerate(tokens):
        if at < resume:
            continue
        if number := number_at.get(at):
            resume = number.end
            yield Term(f"{number.value:.12g}", token, negated, number)
        elif at in negations and not _is_verdict(tokens, at):
            negated = True
        elif token in _NEW_SCOPE or (token == "and" and not _VERBS.isdisjoint(tokens[at + 1 : at + 4])):
            negated = False
        elif token not in FUNCTION_WORDS or _is_label(tokens, at):
            word = token[:_LONGEST_WORD]
            yield Term(lexicon.root(word), word, negated)


def _is_verdict(tokens: tuple[str, ...], at: int) -> bool:
    """Whether this is the `no` of `no it sinks`, and not that of `no current flows`."""
    return at == 0 and tokens[0] == "no" and FUNCTION_WORDS.issuperset(tokens[1:2])


def _is_label(tokens: tuple[str, ...], at: int) -> bool:
    """Whether this is the `a` of `bulb a` or `a and c`, and no article."""
    if tokens[at] != "a":
        return False
    if at + 1 == len(tokens) or (at and tokens[at - 1] in _LABELLED):
        return True
    following = tokens[at + 1]
    return following in _VERBS or following in ("and", "or") or (len(following) == 1 and following.isalpha())
