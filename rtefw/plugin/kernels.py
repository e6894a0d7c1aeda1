"""The arithmetic of learning from a few judged texts what to expect of others like them."""

import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

_LONGEST = 5
_WORD_OR_SIGN = re.compile(r"\w+|[-+<>=*/^]")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# The n-grams of a short sentence. Added to every size, they make a terse answer say less about others.
_PADDING = 200
_JACCARD_WEIGHT = 0.5
# The n-grams that this share of the texts have are counted faster by a dense product than by a sparse one.
_COMMON = 1 / 8
_Floats = NDArray[np.float64]
# The limit is global. Two threads that set and restored it at the same time could leave it changed.
_lock = threading.RLock()


@dataclass(frozen=True)
class Grams:
    """The distinct n-grams of some texts, hashed, of 1 to 5 characters, without case or punctuation."""

    hashes: NDArray[np.uint32]
    starts: NDArray[np.intp]
    """Where each text's hashes begin, and where the last text's end."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        spaced = [f" {' '.join(_WORD_OR_SIGN.findall(text.casefold()))} " for text in texts]
        characters = np.frombuffer("".join(spaced).encode("utf-32-le"), "<u4").astype(np.uint64)
        rows = np.repeat(np.arange(len(texts), dtype=np.uint64), list(map(len, spaced)))
        # A key is a text's row in the high 32 bits, and an n-gram's rolling hash in the low 32.
        rolling, found = np.zeros_like(characters), []
        for offset in range(_LONGEST):
            count = max(len(characters) - offset, 0)
            rolling = (rolling[:count] + characters[offset:]) * _MULTIPLIER
            found.append((rows[:count] << 32 | rolling >> 32)[rows[:count] == rows[offset:]])
        keys = _distinct(np.concatenate(found))
        starts = np.searchsorted(keys, np.arange(len(texts) + 1, dtype=np.uint64) << 32)
        return cls(keys.astype(np.uint32), starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, texts: slice) -> Self:
        first, end, _ = texts.indices(len(self))
        starts = self.starts[first : end + 1]
        return type(self)(self.hashes[starts[0] : starts[-1]], starts - starts[0])

    def likeness(self, others: Self) -> NDArray[np.float64]:
        """A kernel, of shape (texts, others).

        For sets of sizes a and b that share s, it is s / sqrt((a + 200)(b + 200)) + s / (a + b - s) / 2.
        """
        vocabulary, is_common, common, rare = others._index
        own = self.incidence(vocabulary)
        shared = (own @ rare).toarray() + own[:, is_common].astype(np.float32).toarray() @ common
        return _kernel(shared, np.diff(self.starts)[:, None], np.diff(others.starts))

    def closeness(self, others: Self) -> NDArray[np.float64]:
        """The likeness normalised like a cosine, so that it lies from 0 to 1. Shape (texts, others)."""
        return self.likeness(others) / np.sqrt(np.outer(self.own_likeness(), others.own_likeness()))

    def own_likeness(self) -> NDArray[np.float64]:
        """The likeness of each text to itself. Shape (texts,)."""
        sizes = np.diff(self.starts)
        return _kernel(sizes, sizes, sizes)

    def vocabulary(self) -> NDArray[np.uint32]:
        return _distinct(self.hashes)

    def incidence(self, vocabulary: NDArray[np.uint32]) -> Any:
        """A sparse 0/1 matrix of shape (texts, vocabulary). The vocabulary must be sorted and not empty."""
        from scipy.sparse import csr_array

        columns = np.searchsorted(vocabulary[:-1], self.hashes)
        known = (vocabulary[columns] == self.hashes).astype(np.int32)
        matrix = csr_array((known, columns, self.starts.copy()), (len(self), len(vocabulary)))
        matrix.eliminate_zeros()
        return matrix

    @cached_property
    def _index(self) -> tuple[NDArray[np.uint32], NDArray[np.bool_], NDArray[np.float32], Any]:
        """The vocabulary, which of it is common, and which texts have each common and each rare n-gram."""
        vocabulary = self.vocabulary()
        texts = self.incidence(vocabulary).T.tocsr()
        is_common = np.diff(texts.indptr) > _COMMON * len(self)
        rare = texts.multiply(~is_common[:, None]).tocsr()
        rare.eliminate_zeros()
        return vocabulary, is_common, texts[is_common].astype(np.float32).toarray(), rare


def _kernel(shared: NDArray[Any], first: NDArray[np.intp], second: NDArray[np.intp]) -> NDArray[np.float64]:
    cosine = shared / np.sqrt((first + _PADDING) * (second + _PADDING))
    return cosine + _JACCARD_WEIGHT * shared / (first + second - shared)


def _distinct(values: NDArray[Any]) -> NDArray[Any]:
    """As `np.unique`, which is several times slower on random integers."""
    values = np.sort(values)
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])


class KernelRidge:
    """Kernel ridge regression, read as a Gaussian process so that it also tells how much it knows.

    It is the posterior after seeing `targets`, each with its own variance of `noise`.
    `kernel` has the shape (seen, seen), `noise` (seen,), and `targets` (seen,) or (seen, outputs).
    The methods take `cross`, of shape (new, seen): the kernel between new rows and those that were seen.
    Call them under `single_threaded_blas` for the same bits on any number of threads.
    """

    def __init__(self, kernel: _Floats, targets: _Floats, noise: _Floats) -> None:
        self._targets, self._noise = targets, noise
        self._whitener = np.linalg.inv(np.linalg.cholesky(kernel + np.diag(noise))).T
        self._weights = self._whitener @ (self._whitener.T @ targets)

    def mean(self, cross: _Floats) -> _Floats:
        """Shape (new,) or (new, outputs), like the targets."""
        return cross @ self._weights

    def explained(self, cross: _Floats) -> _Floats:
        """A matrix E of shape (new, seen), such that the covariance of the new rows has fallen by E @ E.T."""
        return cross @ self._whitener

    def left_out(self) -> tuple[_Floats, _Floats]:
        """For a single column of targets: each seen row's mean and variance, given all the others."""
        precisions = np.square(self._whitener).sum(axis=1)
        return self._targets - self._weights / precisions, 1 / precisions - self._noise


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Within it, the rounding of linear algebra does not depend on the machine's thread count."""
    with _lock, _thread_pools(len(sys.modules)).limit(limits=1, user_api="blas"):
        yield


@lru_cache(maxsize=1)
def _thread_pools(_modules: int) -> Any:
    """Finding the libraries takes milliseconds, and only an import can add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
