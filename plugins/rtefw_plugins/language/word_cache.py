"""Caching a function of a word in bounded memory."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

LONGEST_CACHED_WORD = 32
_MOST_CHARACTERS = 400_000


def word_cache(compute: Callable[[str], T]) -> Callable[[str], T]:
    """Like `lru_cache`, but bounded by the total length of the words, which students choose."""
    return _WordCache(compute).__getitem__


class _WordCache(dict[str, T]):
    """A dict, so that a hit runs no Python code. It keeps no very long word, and empties when full."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute
        self._characters = 0

    def __missing__(self, word: str) -> T:
        value = self._compute(word)
        if len(word) <= LONGEST_CACHED_WORD:
            if self._characters + len(word) > _MOST_CHARACTERS:
                self.clear()
                self._characters = 0
            self._characters += len(word)
            self[word] = value
        return value
