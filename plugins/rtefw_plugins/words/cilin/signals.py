"""What Cilin tells of a word through its characters."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import Floats, Integers
from rtefw_plugins.language.script import simplified
from rtefw_plugins.words.cilin.backend import CilinBackend
from rtefw_plugins.words.spelling import UNKNOWN, distinct, look_up
from rtefw_plugins.words.vectors.cosine import snapped

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PAIRS_AT_ONCE = 4096


class CilinCharacters(CilinBackend):
    """Likeness of two words' characters, judged by the Cilin groups that they appear in.

    A character's profile counts each word that contains it towards that word's groups, with weight
    1 / length^2, and is scaled to length 1. A word's profile is the sum of its characters', and the score is
    the cosine of two such sums. So a word need not be in Cilin: it is unknown only if all its characters are.
    ASCII characters, which mean nothing alone, are left out.
    """

    name = "cilin-characters"

    def score(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        words, a, b = distinct(first, second)
        profiles = self._profiles(words)
        profiles.sort_indices()
        lengths = np.sqrt((profiles * profiles).sum(axis=1))
        products = np.empty(len(a))
        for start in range(0, len(a), _PAIRS_AT_ONCE):
            rows = slice(start, start + _PAIRS_AT_ONCE)
            products[rows] = (profiles[a[rows]] * profiles[b[rows]]).sum(axis=1)
        with np.errstate(invalid="ignore"):
            return snapped(products / (lengths[a] * lengths[b]))

    def _profiles(self, words: Sequence[str]) -> "csr_array":
        """A row for each word. An unknown word's is empty."""
        characters, profiles = self._characters
        forms = [word if word in self.cilin.numbers else simplified(word) for word in words]
        return _spelt(forms, characters) @ profiles

    @cached_property
    def _characters(self) -> tuple[dict[str, int], "csr_array"]:
        words = self.cilin.words
        meaningful = (character for character in dict.fromkeys("".join(words)) if not character.isascii())
        characters = {character: number for number, character in enumerate(meaningful)}
        weights = 1 / np.array(list(map(len, words)))[:, None] ** 2
        profiles = (_spelt(words, characters) * weights).T @ self.cilin.memberships
        return characters, (profiles / np.sqrt((profiles * profiles).sum(axis=1))[:, None]).tocsr()


def _spelt(words: Sequence[str], characters: dict[str, int]) -> "csr_array":
    """Words by characters: how often each occurs in each."""
    rows = np.repeat(np.arange(len(words)), list(map(len, words)))
    return _counts(rows, look_up("".join(words), characters), (len(words), len(characters)))


def _counts(rows: Integers, columns: Integers, shape: tuple[int, int]) -> "csr_array":
    from scipy.sparse import csr_array

    known = columns != UNKNOWN
    return csr_array((np.ones(known.sum()), (rows[known], columns[known])), shape=shape)
