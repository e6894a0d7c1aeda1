"""Texts to TF-IDF weights on Porter stems.

scikit-learn's TfidfVectorizer has another idf than the paper's, and cannot select stems by their total count.
"""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Floats, State
from rtefw_plugins.language.script import HAN

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TOKEN = re.compile(rf"[^\W_{HAN}]+|[{HAN}]")


@dataclass(frozen=True)
class Vocabulary:
    stems: list[str]
    """In sorted order."""
    idf: Floats
    """ln(N / (df + 1)) for each stem, where df of the N texts have it."""
    sublinear: bool
    """Whether tf is 1 + ln(count) instead of the count."""

    @classmethod
    def learn(
        cls, texts: Iterable[str], min_count: int, *, sublinear: bool = False
    ) -> tuple[Self, "csr_array"]:
        """The stems that occur `min_count` times, and the weights of the texts in single precision."""
        stems, counts = _count_stems(texts)
        kept = np.flatnonzero(counts.sum(axis=0) >= min_count)
        matrix = counts[:, kept].astype(np.float32)
        idf = np.log(matrix.shape[0] / (np.bincount(matrix.indices, minlength=len(kept)) + 1))
        vocabulary = cls([stems[column] for column in kept], idf, sublinear)
        matrix.data[:] = vocabulary._weights(matrix.data, matrix.indices)
        return vocabulary, matrix

    def as_state(self) -> State:
        return {"stems": self.stems, "idf": self.idf, "sublinear": self.sublinear}

    def weigh(self, texts: Iterable[str]) -> "csr_array":
        """(n_texts, n_stems): tf times idf. Every known stem of a text has an entry, even if its idf is 0."""
        from scipy.sparse import csr_array

        stems, counts = _count_stems(texts)
        columns = np.array([self._columns.get(stem, -1) for stem in stems], np.intp)
        known = counts[:, columns >= 0]
        indices = columns[columns >= 0][known.indices]
        shape = (counts.shape[0], len(self.stems))
        return csr_array((self._weights(known.data, indices), indices, known.indptr), shape=shape)

    def weigh_unknown(self, texts: Iterable[str]) -> "csr_array":
        """(n_texts, n_unknown): the stems that the vocabulary lacks, each with the idf of its rarest stem."""
        stems, counts = _count_stems(texts)
        unknown = counts[:, np.array([stem not in self._columns for stem in stems], bool)].astype(float)
        unknown.data = self._weights(unknown.data, np.full(unknown.nnz, self.idf.argmax()))
        return unknown

    def _weights(self, counts: NDArray[Any], columns: NDArray[Any]) -> Floats:
        weights = self.idf[columns]
        weights *= 1 + np.log(counts) if self.sublinear else counts
        return weights

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {stem: column for column, stem in enumerate(self.stems)}


def _count_stems(texts: Iterable[str]) -> tuple[list[str], "csr_array"]:
    """The sorted stems, and their (n_texts, n_stems) counts."""
    import snowballstemmer
    from scipy.sparse import csr_array

    # Words are numbered as they come, so that each is stemmed once and no text is kept.
    number_of: dict[str, int] = defaultdict(count().__next__)
    tokens, ends = array("i"), array("i", [0])
    for text in texts:
        tokens.extend(map(number_of.__getitem__, _TOKEN.findall(unicodedata.normalize("NFC", text).lower())))
        ends.append(len(tokens))
    stem_of_word = snowballstemmer.stemmer("porter").stemWords(list(number_of))
    column_of = {stem: column for column, stem in enumerate(sorted(set(stem_of_word)))}
    columns = np.array([column_of[stem] for stem in stem_of_word], np.int32)[np.asarray(tokens)]
    counts = csr_array((np.ones_like(columns), columns, ends), shape=(len(ends) - 1, len(column_of)))
    counts.sum_duplicates()
    return list(column_of), counts
