"""The thesaurus as arrays: the one index that every plugin on Cilin shares."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Integers, revision
from rtefw_plugins.words.cilin.groups import PREFIX_LENGTHS, RELATED, Group, read_groups

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LEVELS = len(PREFIX_LENGTHS)


class Thesaurus:
    """Groups are numbered in the order of the tree, and words in the order in which the groups list them."""

    def __init__(self, groups: list[Group]) -> None:
        self.groups = groups
        self.is_related = np.array([group.code.endswith(RELATED) for group in groups])

        numbers: dict[str, int] = defaultdict(count().__next__)
        listed = chain.from_iterable(group.words for group in groups)
        self.entry_words = np.fromiter(map(numbers.__getitem__, listed), np.intp)
        """The word of each entry. An entry is one listing of a word in a group."""
        self.entry_groups = np.repeat(np.arange(len(groups)), [len(group.words) for group in groups])
        self.numbers = dict(numbers)
        self.words = list(numbers)

        self._sense_counts = np.bincount(self.entry_words)
        self._first_senses = np.cumsum(self._sense_counts) - self._sense_counts
        self._senses = self.entry_groups[np.argsort(self.entry_words, kind="stable")]

        paths = pairwise(group.path for group in groups)
        turns = [[a != b for a, b in zip(*neighbours, strict=True)] for neighbours in paths]
        opens_node = np.zeros((LEVELS + 1, len(groups)), bool)
        opens_node[1:, 1:] = np.logical_or.accumulate(np.reshape(turns, (-1, LEVELS)).T)
        self.nodes = opens_node.cumsum(axis=1, dtype=np.int32)
        """By depth and group: the number of the node that the group lies under. Siblings are consecutive."""
        branches = [*opens_node[1:], np.zeros(len(groups))]
        self.children = self._totals(np.array(branches) > opens_node) + 1
        """By depth and group: how many children that node has."""
        self.entries_below = self._totals(np.tile(np.bincount(self.entry_groups), (LEVELS + 1, 1)))
        """By depth and group: how many entries lie under that node."""

    def _totals(self, values: NDArray[Any]) -> Integers:
        levels = zip(self.nodes, values, strict=True)
        return np.array([np.bincount(nodes, level)[nodes] for nodes, level in levels], np.intp)

    @cached_property
    def memberships(self) -> "csr_array":
        """Words by groups, with 1 where the group lists the word."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.entry_words), np.float32)
        return csr_array((ones, (self.entry_words, self.entry_groups))).minimum(1)

    def senses(self, word: int) -> Integers:
        """The groups that list a word."""
        return self._senses[self._first_senses[word] :][: self._sense_counts[word]]

    def sense_pairs(self, first: Integers, second: Integers) -> tuple["SensePairs", Integers]:
        """Every pair of senses of some pairs of words, and the pair of words that each comes from."""
        columns = self._sense_counts[second]
        sizes = self._sense_counts[first] * columns
        owners = np.repeat(np.arange(len(first)), sizes)
        row, column = np.divmod(np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners], columns[owners])
        a = self._senses[self._first_senses[first][owners] + row]
        b = self._senses[self._first_senses[second][owners] + column]
        return SensePairs(self, a, b), owners


@dataclass(frozen=True)
class SensePairs:
    """Pairs of groups, and where in the tree each pair meets."""

    thesaurus: Thesaurus
    first: Integers
    second: Integers

    @cached_property
    def depth(self) -> Integers:
        """D, the depth of the lowest common ancestor: 0 for the root, 5 for one group."""
        depth = np.zeros(len(self.first), np.int8)
        for nodes in self.thesaurus.nodes[1:]:
            depth += nodes.take(self.first) == nodes.take(self.second)
        return depth.astype(np.intp)

    @property
    def children(self) -> Integers:
        """n, the number of that ancestor's children."""
        return self._at(self.thesaurus.children, self.depth, self.first)

    @property
    def distance(self) -> Integers:
        """k, how many places apart the two branches are among those children."""
        below, nodes = np.minimum(self.depth + 1, LEVELS), self.thesaurus.nodes
        return np.abs(self._at(nodes, below, self.first) - self._at(nodes, below, self.second))

    @property
    def entries_below(self) -> Integers:
        return self._at(self.thesaurus.entries_below, self.depth, self.first)

    @staticmethod
    def _at(table: Integers, depths: Integers, groups: Integers) -> Integers:
        # Several times as fast as `table[depths, groups]`.
        return table.take(depths * table.shape[1] + groups)


def load_thesaurus(file: Path, *additions: Path) -> Thesaurus:
    """The thesaurus in a file with a user's additions, read once for as long as they stay as they are."""
    return _load((file, *additions), revision(file, *additions))


@lru_cache(maxsize=4)
def _load(files: tuple[Path, ...], _revision: str) -> Thesaurus:
    return Thesaurus(read_groups(files[0], files[1:]))
