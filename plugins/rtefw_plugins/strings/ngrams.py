"""The n-grams of a whole batch, counted in sparse matrices."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import Batch, Floats, Integers

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Counts:
    """How often each n-gram (a column) occurs in each row's T and in its H."""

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


class NumberedWords:
    """The words of a batch's distinct documents as numbers, end to end."""

    def __init__(self, batch: Batch) -> None:
        documents: dict[tuple[str, ...], int] = defaultdict(count().__next__)
        self._t, self._h = ([documents[document.words] for document in side] for side in batch.documents)
        self._documents = len(documents)
        vocabulary: dict[str, int] = defaultdict(count().__next__)
        self._words = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(documents)), np.int64)
        self._vocabulary = len(vocabulary)
        self._owners = np.repeat(np.arange(len(documents)), [len(words) for words in documents])

    def count_ngrams(self, size: int) -> Counts:
        from scipy.sparse import csr_array

        ngrams = self._words
        for offset in range(1, min(size, len(self._words) + 1)):
            longer = ngrams[:-1] * self._vocabulary + self._words[offset:]
            ngrams = np.unique(longer, return_inverse=True)[1]
        owners = self._owners[: len(ngrams)]
        within_document = owners == self._owners[size - 1 :]
        cells = owners[within_document], ngrams[within_document]
        shape = self._documents, ngrams.max(initial=0) + 1
        counts = csr_array((np.ones(len(cells[0])), cells), shape=shape)
        return Counts(counts[self._t], counts[self._h])


def count_words(batch: Batch) -> Counts:
    return batch.shared(NumberedWords).count_ngrams(1)
