"""What backends that turn each word into a vector share."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Floats, Similarity
from rtefw_plugins.words.spelling import distinct

Vectors = NDArray[np.float32]

_MOST_WORDS_AT_ONCE = 200_000
_PAIRS_AT_ONCE = 512
_ROUNDING_ERROR = 1e-6


class VectorBackend(Similarity):
    """A backend whose score comes from the cosine of two vectors."""

    @abstractmethod
    def embed(self, words: Sequence[str]) -> Vectors:
        """(n_words, width): a unit vector for each word, or NaN if it is unknown."""

    def score(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        return np.maximum(self.cosines(first, second), 0)

    def cosines(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        words, a, b = distinct(first, second)
        if len(words) > _MOST_WORDS_AT_ONCE:
            halves = slice(len(a) // 2), slice(len(a) // 2, None)
            return np.concatenate([self.cosines(first[half], second[half]) for half in halves])
        vectors = self.embed(words)
        cosines = np.empty(len(a))
        for start in range(0, len(a), _PAIRS_AT_ONCE):
            rows = slice(start, start + _PAIRS_AT_ONCE)
            cosines[rows] = np.einsum("ij,ij->i", vectors[a[rows]], vectors[b[rows]])
        return clip_cosines(cosines)

    def explain(self, first: str, second: str) -> list[str]:
        rows = dict(zip((first, second), self.embed([first, second]), strict=True))
        unknown = [f"{word} has no vector." for word, row in rows.items() if np.isnan(row).any()]
        return unknown or [f"Cosine of the two vectors: {rows[first] @ rows[second]:.3f}"]


def unit(vectors: Vectors) -> Vectors:
    """Each row scaled to length 1. A row of zeros has no direction, and becomes NaN."""
    with np.errstate(all="ignore"):
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def clip_cosines(cosines: Floats) -> Floats:
    """Cosines within [-1, 1], and exactly 1 for a vector and itself."""
    return np.where(cosines > 1 - _ROUNDING_ERROR, 1, np.maximum(cosines, -1))
