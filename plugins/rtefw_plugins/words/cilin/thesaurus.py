"""Cilin's file, and its tree as arrays.

The file has a line for each group of words, headed by a code such as `Bi07B01=`. With arrays, many pairs of
words are scored at once: 8 times as fast as by the library `similarities` (docs/benchmarks.md).
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Integers, RtefwError, decode_lines, revision

if TYPE_CHECKING:
    from scipy.sparse import csr_array

RELATED = "#"
KINDS = {"=": "synonyms", RELATED: "related words", "@": "a word alone"}
PREFIX_LENGTHS = (1, 2, 4, 5, 7)
"""How much of a code names a node at each of the five levels."""

_GROUP = re.compile(r"[A-Z][a-z][0-9]{2}[A-Z][0-9]{2}[=#@]")
# Some revisions also list the inner nodes, and not always in the right case.
_INNER_NODE = re.compile(r"[A-Za-z](?:[a-z](?:[0-9]{2}[A-Z]?)?)?")
LEVELS = len(PREFIX_LENGTHS)


class Group(NamedTuple):
    code: str
    """With its mark: `=`, `#` or `@`."""
    words: tuple[str, ...]
    repeats: int = 0
    """How many earlier classes of the third level have the same code as this group's."""

    @property
    def path(self) -> tuple[str, str, tuple[str, int], str, str]:
        """The branch taken at each level."""
        return self.code[0], self.code[1], (self.code[2:4], self.repeats), self.code[4], self.code[5:7]


def read_groups(thesaurus: Path, additions: Iterable[Path] = ()) -> list[Group]:
    """The groups in the order of the tree. An addition joins the group with its code, or makes a new one."""
    groups: dict[tuple[str, int], Group] = {}
    repeats: Counter[str] = Counter()
    # The published file is in GBK, so there is no need to guess and to warn of the guess.
    for code, words in _lines(thesaurus, "gb18030"):
        # Three classes of the published file carry the code of the class before them, and count
        # their groups from A01 again. Setting them apart gives the 1,428 classes that its authors report.
        small_class = code[:4]
        if (code[:-1], repeats[small_class]) in groups:
            repeats[small_class] += 1
        groups[code[:-1], repeats[small_class]] = Group(code, words, repeats[small_class])
    if not groups:
        raise RtefwError(f"{thesaurus}: the thesaurus has no groups. Write lines such as 'Bi07B01= 狗 犬'.")
    for file in additions:
        for code, words in _lines(file):
            known = groups.get((code[:-1], 0))
            groups[code[:-1], 0] = Group(code, known.words + words if known else words)
    return sorted(groups.values(), key=lambda group: group.path)


def _lines(file: Path, encoding: str | None = None) -> Iterator[tuple[str, tuple[str, ...]]]:
    for number, line in enumerate(decode_lines(file.read_bytes(), file, encoding), start=1):
        fields = line.split()
        if len(fields) > 1 and _GROUP.fullmatch(fields[0]):
            yield fields[0], tuple(fields[1:])
        elif fields and not _INNER_NODE.fullmatch(fields[0]):
            raise RtefwError(
                f"{file}, line {number}: '{line[:30]}' is not a Cilin group. "
                "Write a code that ends in =, # or @, then the words, as in 'Bi07B01= 狗 犬'."
            )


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

        # The groups are sorted, so a new node starts wherever a path differs from the one before it.
        paths = pairwise(group.path for group in groups)
        differs = [[a != b for a, b in zip(*neighbours, strict=True)] for neighbours in paths]
        starts_node = np.zeros((LEVELS + 1, len(groups)), bool)
        starts_node[1:, 1:] = np.logical_or.accumulate(np.reshape(differs, (-1, LEVELS)).T)
        self.nodes = starts_node.cumsum(axis=1, dtype=np.int32)
        """(6, n_groups): the number of each group's ancestor at each depth. Siblings are consecutive."""
        branches = [*starts_node[1:], np.zeros(len(groups))]
        self.children = self._totals(np.array(branches) > starts_node) + 1
        """(6, n_groups): how many children that ancestor has."""
        self.entries_below = self._totals(np.tile(np.bincount(self.entry_groups), (LEVELS + 1, 1)))
        """(6, n_groups): how many entries lie under that ancestor."""

    def _totals(self, values: NDArray[Any]) -> Integers:
        """For (6, n_groups) values, the sum over all the groups that share each ancestor."""
        levels = zip(self.nodes, values, strict=True)
        return np.array([np.bincount(nodes, level)[nodes] for nodes, level in levels], np.intp)

    @cached_property
    def memberships(self) -> "csr_array":
        """(n_words, n_groups), with 1 where the group lists the word."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.entry_words), np.float32)
        return csr_array((ones, (self.entry_words, self.entry_groups))).minimum(1)

    def senses(self, word: int) -> Integers:
        """The groups that list a word."""
        return self._senses[self._first_senses[word] :][: self._sense_counts[word]]

    def sense_pairs(self, first: Integers, second: Integers) -> tuple["SensePairs", Integers]:
        """Every pair of senses of these pairs of words, and for each the index of its pair of words."""
        columns = self._sense_counts[second]
        sizes = self._sense_counts[first] * columns
        pairs = np.repeat(np.arange(len(first)), sizes)
        row, column = np.divmod(np.arange(len(pairs)) - (np.cumsum(sizes) - sizes)[pairs], columns[pairs])
        a = self._senses[self._first_senses[first][pairs] + row]
        b = self._senses[self._first_senses[second][pairs] + column]
        return SensePairs(self, a, b), pairs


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
