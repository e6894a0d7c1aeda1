"""Features on the words of T and H. W(x) is the set of words of x.

A whole batch is counted at once in sparse matrices. With those on characters, that makes the 16 features
5 to 16 times as fast as a loop over the pairs (docs/benchmarks.md).
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from rtefw.plugin import Batch, Document, Extractor, Floats, Integers, PairMetric, option

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class StringFeature(Extractor):
    groups: ClassVar[tuple[str, ...]] = ("strings",)


class WordOverlap(StringFeature):
    """Share of H's words that T has.

    |W(T) ∩ W(H)| / |W(H)|
    """

    name = "word-overlap"

    def extract(self, batch: Batch) -> Floats:
        words = batch.shared(_count_words)
        return ratio(words.shared, words.distinct_in_h)


class NgramOverlap(StringFeature):
    """Share of H's word bigrams, and of its trigrams, that T has.

    |N(T) ∩ N(H)| / |N(H)| for the sets N of n-grams, and 0 where H is too short to have any.
    """

    name = "ngram-overlap"

    sizes: tuple[int, ...] = option(
        (2, 3), "The lengths of the n-grams, a column for each.", min_length=1, ge=1
    )

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(f"{size}gram-overlap" for size in self.sizes)

    def extract(self, batch: Batch) -> Floats:
        counts = (batch.shared(_WordIds).count_ngrams(size) for size in self.sizes)
        return np.column_stack([ratio(ngrams.shared, ngrams.distinct_in_h) for ngrams in counts])


class Cosine(StringFeature):
    """Cosine of the word-count vectors.

    t·h / (|t| |h|)
    """

    name = "cosine"

    def extract(self, batch: Batch) -> Floats:
        words = batch.shared(_count_words)
        t, h = words.t, words.h
        return ratio((t * h).sum(axis=1), np.sqrt((t * t).sum(axis=1) * (h * h).sum(axis=1)))


class MatchCount(StringFeature):
    """Number of words that T and H share.

    |W(T) ∩ W(H)|
    """

    name = "match-count"

    def extract(self, batch: Batch) -> Floats:
        return batch.shared(_count_words).shared


class Dice(StringFeature):
    """Dice's coefficient of the two sets of words.

    2 |W(T) ∩ W(H)| / (|W(T)| + |W(H)|)
    """

    name = "dice"

    def extract(self, batch: Batch) -> Floats:
        words = batch.shared(_count_words)
        return ratio(2 * words.shared, words.distinct_in_t + words.distinct_in_h)


class Euclidean(StringFeature):
    """Reciprocal of the Euclidean distance between the word-count vectors.

    1 / sqrt(Σ (tᵢ - hᵢ)²), and 2 at distance zero.
    """

    name = "euclidean"

    def extract(self, batch: Batch) -> Floats:
        return reciprocal(np.sqrt(batch.shared(_differences).power(2).sum(axis=1)))


class Manhattan(StringFeature):
    """Reciprocal of the Manhattan distance between the word-count vectors.

    1 / Σ |tᵢ - hᵢ|, and 2 at distance zero.
    """

    name = "manhattan"

    def extract(self, batch: Batch) -> Floats:
        return reciprocal(batch.shared(_differences).sum(axis=1))


class Chebyshev(StringFeature):
    """Largest difference between the word-count vectors.

    max |tᵢ - hᵢ|
    """

    name = "chebyshev"

    def extract(self, batch: Batch) -> Floats:
        return batch.shared(_differences).max(axis=1).toarray().ravel()


def _differences(batch: Batch) -> "csr_array":
    words = batch.shared(_count_words)
    return abs(words.t - words.h)


class LengthRatio(StringFeature):
    """Length of T over that of H, in words.

    len T / len H
    """

    name = "length-ratio"
    groups = ("strings", "length")

    def extract(self, batch: Batch) -> Floats:
        t, h = batch.shared(_lengths)
        return ratio(t, h)


class LengthDifference(StringFeature):
    """Reciprocal of the difference in length, in words.

    1 / |len T - len H|, and 2 when they are equal.
    """

    name = "length-difference"
    groups = ("strings", "length")

    def extract(self, batch: Batch) -> Floats:
        t, h = batch.shared(_lengths)
        return reciprocal(abs(t - h))


def _lengths(batch: Batch) -> Floats:
    return np.array([[len(document.words) for document in side] for side in batch.documents], float)


class Negation(PairMetric):
    """1 if exactly one of T and H has an odd number of negation words, else 0.

    The analyzer decides which words negate.
    """

    name = "negation"
    groups = ("strings",)

    def compare(self, t: Document, h: Document) -> float:
        return (len(t.negations) + len(h.negations)) % 2


@dataclass(frozen=True)
class _Counts:
    """How often each n-gram occurs in each row's T and in its H. Both are (n_rows, n_ngrams)."""

    t: "csr_array"
    h: "csr_array"

    @cached_property
    def shared(self) -> Floats:
        return np.diff((self.t * self.h).indptr).astype(float)

    @property
    def distinct_in_t(self) -> Integers:
        return np.diff(self.t.indptr)

    @property
    def distinct_in_h(self) -> Integers:
        return np.diff(self.h.indptr)


class _WordIds:
    """The word ids of a batch's distinct documents, end to end in one array."""

    def __init__(self, batch: Batch) -> None:
        documents: dict[tuple[str, ...], int] = defaultdict(count().__next__)
        self._t, self._h = ([documents[document.words] for document in side] for side in batch.documents)
        self._n_documents = len(documents)
        vocabulary: dict[str, int] = defaultdict(count().__next__)
        self._words = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(documents)), np.int64)
        self._n_words = len(vocabulary)
        self._document_ids = np.repeat(np.arange(len(documents)), [len(words) for words in documents])

    def count_ngrams(self, size: int) -> _Counts:
        from scipy.sparse import csr_array

        # Extend every n-gram by the next word, and number the distinct results again.
        ngrams = self._words
        for offset in range(1, min(size, len(self._words) + 1)):
            longer = ngrams[:-1] * self._n_words + self._words[offset:]
            ngrams = np.unique(longer, return_inverse=True)[1]
        document_ids = self._document_ids[: len(ngrams)]
        within_document = document_ids == self._document_ids[size - 1 :]
        cells = document_ids[within_document], ngrams[within_document]
        shape = self._n_documents, ngrams.max(initial=0) + 1
        counts = csr_array((np.ones(len(cells[0])), cells), shape=shape)
        return _Counts(counts[self._t], counts[self._h])


def _count_words(batch: Batch) -> _Counts:
    return batch.shared(_WordIds).count_ngrams(1)


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """part / whole, and 0 where the whole is empty."""
    return np.divide(part, whole, out=np.zeros(np.shape(whole)), where=np.not_equal(whole, 0))


def reciprocal(distance: ArrayLike) -> Floats:
    """1 / distance, and 2 at distance zero, as the paper has it for the length difference."""
    return np.divide(1, distance, out=np.full(np.shape(distance), 2.0), where=np.not_equal(distance, 0))
