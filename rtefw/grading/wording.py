"""What is left of an answer without its filler, capitals and slips of the finger."""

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
from rtefw.plugin import Analysis, Analyzer, Floats, Grams
from rtefw.plugin.cleaning import clean

# No preposition or conjunction: answers turn on them ("from A to B", "A or B").
_FILLER = frozenset(
    "the an it they this that is are was were will would does do because so i think there then just".split()  # noqa: SIM905
)
_OPENING_OR_LONG_WORD = re.compile(r"^\w\w?(?= \w)|\b[^\W\d_]{3,}\b")
_SYMBOL = re.compile(r"""\w+[A-Z]\w*|[A-Z]\w+|[^\w\s.,;:!?'"‘’“”，。；：！？、-]""")
_SHORTEST_RESPELT = 5
_LONGEST_SYMBOL = 4
# What a mark on an answer says about its negation, against what it says about a paraphrase.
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
    near = defaultdict(list)
    for word in sorted(it for it in known if len(it) >= _SHORTEST_RESPELT and it.isalpha()):
        for length in range(len(word) - 1, len(word) + 2):
            near[word[0], length].append(word)

    @cache
    def respell(token: str) -> str:
        candidates = () if token in known else near.get((token[:1], len(token)), ())
        return next((word for word in candidates if _is_slip(token, word)), token)

    found = []
    for text, document in zip(texts, analyze(texts), strict=True):
        neighbours = pairwise((*document.tokens, ""))
        words = [respell(it) for it, after in neighbours if not _is_filler(it, after)] or document.tokens
        symbols = tuple(_SYMBOL.findall(uncapitalised(text)))
        found.append(Wording(" ".join(words) or text, len(document.negations), symbols))
    return found


def uncapitalised(text: str) -> str:
    """The text without the capitals of words. Those of symbols stay, as `Co` is not `CO`."""

    def lower(match: re.Match[str]) -> str:
        word = match[0]
        return word.lower() if word.istitle() or (word.isupper() and len(word) > _LONGEST_SYMBOL) else word

    return _OPENING_OR_LONG_WORD.sub(lower, text)


def _is_filler(token: str, following: str) -> bool:
    """`a` is filler before a word, but not in `vitamin A` or `a + b`."""
    return token in _FILLER or (token == "a" and following.isalpha() and len(following) > 2)


def _is_slip(token: str, word: str) -> bool:
    """A letter dropped, added or swapped with the next. A changed letter can be another word: `ethene`."""
    if not token.isalpha() or OSA.distance(token, word, score_cutoff=1) != 1:
        return False
    return len(token) != len(word) or sorted(token) == sorted(word)


class Shapes(NamedTuple):
    """Wordings, ready to be compared."""

    grams: Grams
    negated: NDArray[np.bool_]

    @classmethod
    def of(cls, several: Sequence[Wording]) -> Self:
        return cls(Grams.of([it.words for it in several]), np.array([it.negations > 0 for it in several]))

    def likeness(self, others: Self) -> Floats:
        return self.grams.likeness(others.grams) * self._agreement(others)

    def closeness(self, others: Self) -> Floats:
        """The likeness on a scale from 0 to 1."""
        return self.grams.closeness(others.grams) * self._agreement(others)

    def _agreement(self, others: Self) -> Floats:
        return np.where(self.negated[:, None] == others.negated, 1, _ACROSS_NEGATION)
