"""An index from words to numbers that takes 8 bytes a word."""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

_NUMBER_BITS = 40
_NUMBER_MASK = 2**_NUMBER_BITS - 1


def build_index(entries: Iterable[tuple[bytes, int]]) -> NDArray[np.uint64]:
    """Each number under 24 bits of its word's hash, sorted."""
    return np.sort(np.fromiter((_hash(word) | number for word, number in entries), np.uint64))


def candidates(index: NDArray[np.uint64], word: bytes) -> list[int]:
    """In rising order, the numbers of this word and of the few others that share its hash."""
    key = _hash(word)
    start, stop = index.searchsorted(np.array([key, key | _NUMBER_MASK], np.uint64))
    return [entry & _NUMBER_MASK for entry in index[start:stop].tolist()]


def _hash(word: bytes) -> int:
    return zlib.crc32(word) >> 8 << _NUMBER_BITS
