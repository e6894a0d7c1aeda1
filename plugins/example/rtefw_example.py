"""A feature that learns which words are rare, and a word similarity."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np

from rtefw.plugin import Batch, Extractor, Floats, LearnsFrom, Register, Similarity, State, hookimpl, option


class RareWords(Extractor):
    """Share of H's words that T has, where a rare word counts for more.

    A word that is in n of the N distinct training answers weighs log((N + 2) / (n + 1)).
    """

    name = "rare-words"

    @property
    def learns_from(self) -> LearnsFrom:
        return LearnsFrom.TEXTS

    def fit(self, batch: Batch) -> State:
        answers = {frozenset(t.words) for t in batch.documents[0]}
        counts = Counter(word for words in answers for word in words)
        return {"answers": len(answers), "counts": dict(sorted(counts.items()))}

    def extract(self, batch: Batch) -> list[float]:
        return [
            self._weight(set(h.words) & set(t.words)) / (self._weight(set(h.words)) or 1)
            for t, h in zip(*batch.documents, strict=True)
        ]

    def _weight(self, words: set[str]) -> float:
        answers, counts = self.state["answers"], self.state["counts"]
        return sum(log((answers + 2) / (counts.get(word, 0) + 1)) for word in sorted(words))


class SharedPrefix(Similarity):
    """Length of two words' common beginning, as a share of the longer word."""

    name = "shared-prefix"

    shortest: int = option(3, "A word with fewer letters is unknown.", ge=1)

    def score(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        return np.array([self._share(a, b) for a, b in zip(first, second, strict=True)])

    def _share(self, a: str, b: str) -> float:
        if min(len(a), len(b)) < self.shortest:
            return np.nan
        shared = sum(a.startswith(b[:end]) for end in range(1, len(b) + 1))
        return shared / max(len(a), len(b))


@hookimpl
def rtefw_register(register: Register) -> None:
    register(RareWords, SharedPrefix)
