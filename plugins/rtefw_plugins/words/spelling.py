"""How a word is looked up: as typed first, and then in its other spellings."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import TypeVar

import numpy as np

from rtefw.plugin import Integers
from rtefw_plugins.language.script import simplified

T = TypeVar("T")

UNKNOWN = -1


def spellings(word: str) -> Iterator[str]:
    """The forms of a word to try, in order."""
    yield word
    yield simplified(word)
    if " " in word:
        # Text is cleaned of ideographic and no-break spaces, which the words of a vector file keep.
        yield from (word.replace(" ", space) for space in "\u3000\u00a0")


def look_up(words: Sequence[str], numbers: Mapping[str, int]) -> Integers:
    """The number of each word's first known spelling, or `UNKNOWN`."""
    found = np.fromiter(map(numbers.get, words, repeat(UNKNOWN)), np.intp, len(words))
    missed = np.flatnonzero(found == UNKNOWN)
    others = [words[row] for row in missed.tolist()]
    respelt = {
        word: next((numbers[form] for form in spellings(word) if form in numbers), UNKNOWN)
        for word in set(others)
    }
    found[missed] = [respelt[word] for word in others]
    return found


def distinct(first: Sequence[str], second: Sequence[str]) -> tuple[list[str], Integers, Integers]:
    """The distinct words of some pairs in sorted order, and where each pair's two words are among them."""
    words = sorted({*first, *second})
    numbers = {word: number for number, word in enumerate(words)}
    return words, look_up(first, numbers), look_up(second, numbers)
