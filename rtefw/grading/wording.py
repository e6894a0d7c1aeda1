"""Answers normalised for comparison with each other: without filler words, capitals and typos."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from rtefw.grading.records import Question
from rtefw.plugin import Analysis, Analyzer, Floats, Grams, memoized
from rtefw.plugin.cleaning import clean

# No preposition or conjunction: answers turn on them ("from A to B", "A or B").
FILLER = frozenset(
    "the an it they this that is are was were will would does do because so i think there then just".split()  # noqa: SIM905
)
FUNCTION_WORDS = FILLER | frozenset(
    "a and or of to in on at by for from with into as be been its their you what which each".split()  # noqa: SIM905
)
_OPENING_OR_LONG_WORD = re.compile(r"^\w\w?(?= \w)|\b[^\W\d_]{3,}\b")
_SYMBOL = re.compile(r"""\w+[A-Z]\w*|[A-Z]\w+|[^\w\s.,;:!?'"‘’“”，。；：！？、-]""")
_CONJUNCTION = re.compile(r"[,;&/]|\b(?:and|or)\b", re.IGNORECASE)
_LONGEST_REORDERED, _MOST_WORDS_REORDERED = 80, 4
_SHORTEST_RESPELT = 5
_LONGEST_SYMBOL = 4
# Two answers are only this much alike if just one of them is negated.
_ACROSS_NEGATION = 0.5


class Wording(NamedTuple):
    """Answers with equal wordings can be marked as one."""

    words: str
    negations: int
    symbols: tuple[str, ...]
    """What an analyzer may drop, but which can decide an answer: `Aa` or `AA`, brackets, arrows."""


def wordings(texts: Sequence[str], question: Question, analyzer: Analyzer) -> list[Wording]:
    analyze = Analysis(analyzer.analyze)
    asked = analyze([clean(text) for text in (question.text, *question.references, *question.wrong_answers)])
    known = {token for document in asked for token in document.tokens}
    # The key's words, by their first letter and the lengths that a typo of them can have.
    near = defaultdict(list)
    for word in sorted(token for token in known if len(token) >= _SHORTEST_RESPELT and token.isalpha()):
        for length in range(len(word) - 1, len(word) + 2):
            near[word[0], length].append(word)

    @cache
    def respell(token: str) -> str:
        candidates = () if token in known else near.get((token[:1], len(token)), ())
        return next((word for word in candidates if _is_typo(token, word)), token)

    found = []
    for text, document in zip(texts, analyze(texts), strict=True):
        neighbours = pairwise((*document.tokens, ""))
        words = [respell(token) for token, following in neighbours if not _is_filler(token, following)]
        symbols = tuple(_SYMBOL.findall(uncapitalised(text)))
        found.append(Wording(" ".join(words or document.tokens) or text, len(document.negations), symbols))
    return found


def uncapitalised(text: str) -> str:
    """The text without the capitals of words. Those of symbols stay, as `Co` is not `CO`."""

    def lower(match: re.Match[str]) -> str:
        word = match[0]
        return word.lower() if word.istitle() or (word.isupper() and len(word) > _LONGEST_SYMBOL) else word

    return _OPENING_OR_LONG_WORD.sub(lower, text)


def is_reordered(text: str, references: Sequence[str]) -> bool:
    """Whether it has just the content words of a short reference, and in the order of none.

    The parts that `and` or `or` joins may come in any order.
    """
    if len(text) > _LONGEST_REORDERED or len(words := _content_words(text)) > _MOST_WORDS_REORDERED:
        return False
    alike = [reference for reference in references if sorted(_content_words(reference)) == sorted(words)]
    return bool(alike) and not any(
        all(_is_subsequence(_content_words(part), words) for part in _CONJUNCTION.split(reference))
        for reference in alike
    )


@memoized
def _content_words(text: str) -> tuple[str, ...]:
    tokens = re.findall(r"\w+", text.lower())
    neighbours = pairwise((*tokens, ""))
    return tuple(
        token
        for token, following in neighbours
        if token not in FUNCTION_WORDS or (token == "a" and not _is_filler(token, following))
    )


def _is_subsequence(part: Sequence[str], whole: Sequence[str]) -> bool:
    remaining = iter(whole)
    return all(word in remaining for word in part)


def _is_filler(token: str, following: str) -> bool:
    """`a` is filler before a word, but not in `vitamin A` or `a + b`."""
    return token in FILLER or (token == "a" and following.isalpha() and len(following) > 2)


def _is_typo(token: str, word: str) -> bool:
    """A letter dropped, added or swapped with the next. A changed letter can be another word: `ethene`."""
    if not token.isalpha() or OSA.distance(token, word, score_cutoff=1) != 1:
        return False
    return len(token) != len(word) or sorted(token) == sorted(word)


class NgramVectors(NamedTuple):
    """The character n-grams of some wordings. Comparisons have the shape (these wordings, the others)."""

    grams: Grams
    negated: NDArray[np.bool_]

    @classmethod
    def of(cls, several: Sequence[Wording]) -> Self:
        negated = np.array([wording.negations > 0 for wording in several])
        return cls(Grams.of([wording.words for wording in several]), negated)

    def likeness(self, others: Self) -> Floats:
        return self.grams.likeness(others.grams) * self._negation_factor(others)

    def closeness(self, others: Self) -> Floats:
        """The likeness on a scale from 0 to 1."""
        return self.grams.closeness(others.grams) * self._negation_factor(others)

    def _negation_factor(self, others: Self) -> Floats:
        return np.where(self.negated[:, None] == others.negated, 1, _ACROSS_NEGATION)
