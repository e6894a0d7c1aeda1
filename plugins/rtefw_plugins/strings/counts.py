"""Features on the words of T and H, counted. W(x) is the set of words of x."""

from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import Batch, Extractor, Floats, option
from rtefw_plugins.strings.arithmetic import ratio, reciprocal
from rtefw_plugins.strings.ngrams import NumberedWords, count_words

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class WordOverlap(Extractor):
    """Share of H's words that T has.

    |W(T) ∩ W(H)| / |W(H)|
    """

    name = "word-overlap"
    groups = ("strings",)

    def extract(self, batch: Batch) -> Floats:
        words = batch.shared(count_words)
        return ratio(words.shared, words.distinct_in_h)


class NgramOverlap(Extractor):
    """Share of H's word bigrams, and of its trigrams, that T has.

    |N(T) ∩ N(H)| / |N(H)| for the sets N of n-grams, and 0 where H is too short to have any.
    """

    name = "ngram-overlap"
    groups = ("strings",)

    sizes: tuple[int, ...] = option(
        (2, 3), "The lengths of the n-grams, a column for each.", min_length=1, ge=1
    )

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(f"{size}gram-overlap" for size in self.sizes)

    def extract(self, batch: Batch) -> Floats:
        counts = (batch.shared(NumberedWords).count_ngrams(size) for size in self.sizes)
        return np.column_stack([ratio(ngrams.shared, ngrams.distinct_in_h) for ngrams in counts])


class Cosine(Extractor):
    """Cosine of the word-count vectors.

    t·h / (|t| |h|)
    """

    name = "cosine"
    groups = ("strings",)

    def extract(self, batch: Batch) -> Floats:
        words = batch.shared(count_words)
        t, h = words.t, words.h
        return ratio((t * h).sum(axis=1), np.sqrt((t * t).sum(axis=1) * (h * h).sum(axis=1)))


class MatchCount(Extractor):
    """Number of words that T and H share.

    |W(T) ∩ W(H)|
    """

    name = "match-count"
    groups = ("strings",)

    def extract(self, batch: Batch) -> Floats:
        return batch.shared(count_words).shared


class Dice(Extractor):
    """Dice's coefficient of the two sets of words.

    2 |W(T) ∩ W(H)| / (|W(T)| + |W(H)|)
    """

    name = "dice"
    groups = ("strings",)

    def extract(self, batch: Batch) -> Floats:
        words = batch.shared(count_words)
        return ratio(2 * words.shared, words.distinct_in_t + words.distinct_in_h)


class Euclidean(Extractor):
    """Reciprocal of the Euclidean distance between the word-count vectors.

    1 / sqrt(Σ (tᵢ - hᵢ)²), and 2 at distance zero.
    """

    name = "euclidean"
    groups = ("strings",)

    def extract(self, batch: Batch) -> Floats:
        return reciprocal(np.sqrt(batch.shared(_differences).power(2).sum(axis=1)))


class Manhattan(Extractor):
    """Reciprocal of the Manhattan distance between the word-count vectors.

    1 / Σ |tᵢ - hᵢ|, and 2 at distance zero.
    """

    name = "manhattan"
    groups = ("strings",)

    def extract(self, batch: Batch) -> Floats:
        return reciprocal(batch.shared(_differences).sum(axis=1))


class Chebyshev(Extractor):
    """Largest difference between the word-count vectors.

    max |tᵢ - hᵢ|
    """

    name = "chebyshev"
    groups = ("strings",)

    def extract(self, batch: Batch) -> Floats:
        return batch.shared(_differences).max(axis=1).toarray().ravel()


def _differences(batch: Batch) -> "csr_array":
    words = batch.shared(count_words)
    return abs(words.t - words.h)
