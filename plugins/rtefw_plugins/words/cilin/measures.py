"""The backends on Cilin: five published measures on its tree, and one on its characters.

In the measures, D is the depth of two groups' lowest common ancestor, n the number of its children, and k the
distance between the two branches among them.
"""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import Download, Floats, Integers, Resource, RtefwError, Similarity, Source, option
from rtefw_plugins.language.script import simplified
from rtefw_plugins.words.cilin.thesaurus import (
    KINDS,
    LEVELS,
    PREFIX_LENGTHS,
    Group,
    SensePairs,
    Thesaurus,
    load_thesaurus,
)
from rtefw_plugins.words.spelling import UNKNOWN, distinct, look_up
from rtefw_plugins.words.vectors.cosine import clip_cosines

if TYPE_CHECKING:
    from scipy.sparse import csr_array

CILIN = Resource(
    name="cilin",
    description="Tongyici Cilin, a Chinese thesaurus (Mei et al. 1983, extended by HIT; no licence stated).",
    downloads=(
        Download(
            "https://raw.githubusercontent.com/ashengtx/CilinSimilarity/"
            "0de6c65429a2b8efa26e40f473d7fec6131cd0e8/data/cilin.txt",
            "b5ad2ccfd316b068ba93931c9fbd7635b7dfbe1ff63116dca550d13a8201dbc6",
        ),
    ),
)

# Few enough that the arrays of one step stay in the processor's cache.
_PAIRS_AT_ONCE = 2**14
_WORDS_SHOWN = 6
_PROFILES_AT_ONCE = 4096


class CilinBackend(Similarity):
    """A backend that reads the thesaurus."""

    thesaurus: Source = option(Source(CILIN.name), "A Cilin file, or a folder that holds cilin.txt.")
    additions: tuple[Source, ...] = option(
        (),
        "Files of further lines in Cilin's format. A line with a code in use adds its words to that group "
        "and sets its mark; a line with a new code makes a new group.",
    )

    @cached_property
    def cilin(self) -> Thesaurus:
        return load_thesaurus(*map(_file, (self.thesaurus, *self.additions)))

    def vocabulary(self) -> Sequence[str]:
        return self.cilin.words


class SenseMeasure(CilinBackend):
    """A measure on two groups. Two words score as their closest senses do, and a word and itself score 1."""

    groups = ("cilin",)

    @abstractmethod
    def measure(self, senses: SensePairs) -> Floats:
        """A value in [0, 1] for each pair of groups."""

    def score(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        a, b = look_up(first, self.cilin.numbers), look_up(second, self.cilin.numbers)
        scores = np.full(len(a), np.nan)
        known = np.flatnonzero((a != UNKNOWN) & (b != UNKNOWN))
        for start in range(0, len(known), _PAIRS_AT_ONCE):
            rows = known[start : start + _PAIRS_AT_ONCE]
            scores[rows] = self._best(a[rows], b[rows])
        return scores

    def _best(self, first: Integers, second: Integers) -> Floats:
        senses, pairs = self.cilin.sense_pairs(first, second)
        best = (first == second).astype(float)
        np.maximum.at(best, pairs, self.measure(senses))
        return best

    def explain(self, first: str, second: str) -> list[str]:
        numbers = look_up([first, second], self.cilin.numbers)
        lines = [self._list_senses(*word) for word in zip((first, second), numbers, strict=True)]
        if UNKNOWN in numbers:
            return lines
        if numbers[0] == numbers[1]:
            return [lines[0], "A word and itself score 1."]
        senses, _ = self.cilin.sense_pairs(numbers[:1], numbers[1:])
        best = np.lexsort((senses.depth, self.measure(senses)))[-1]
        a, b = self.cilin.groups[senses.first[best]], self.cilin.groups[senses.second[best]]
        depth = senses.depth[best]
        ancestor = a.code[: PREFIX_LENGTHS[depth - 1]] if depth else "the root"
        chosen = f"Sense chosen: {_show(a)}" if a is b else f"Senses chosen: {_show(a)} and {_show(b)}"
        return [*lines, chosen, f"Common ancestor: {ancestor}, at depth {depth}"]

    def _list_senses(self, word: str, number: int) -> str:
        if number == UNKNOWN:
            return f"{word} is not in Cilin."
        listed = self.cilin.words[number]
        codes = [self.cilin.groups[group].code for group in np.unique(self.cilin.senses(number))]
        return f"{word if word == listed else f'{word} (as {listed})'}: {' '.join(codes)}"


def _show(group: Group) -> str:
    more = " ..." if len(group.words) > _WORDS_SHOWN else ""
    return f"{group.code} ({KINDS[group.code[-1]]}: {' '.join(group.words[:_WORDS_SHOWN])}{more})"


def _file(source: Source) -> Path:
    path = source.locate()
    if not path.is_dir():
        return path
    if (path / "cilin.txt").is_file():
        return path / "cilin.txt"
    # `rtefw resources add` keeps the name of the file that it is given.
    match [file for file in path.glob("*.txt") if file.is_file()]:
        case [only]:
            return only
    raise RtefwError(f"{path}: this folder holds no cilin.txt. Give the path of the thesaurus file itself.")


class CilinDepth(SenseMeasure):
    """Depth of the lowest common ancestor in Cilin: the s1 of Yang (2022).

    sin(pi * D / 10), where the depth D runs from 0 at the root to 5 within one group. The formula is a
    reconstruction: it gives the paper's correlation on MC30. As in the paper, the related words of a `#`
    group score 1, like synonyms. Of several senses, the closest pair counts.
    """

    name = "cilin-depth"

    def measure(self, senses: SensePairs) -> Floats:
        return np.sin(np.pi * np.arange(LEVELS + 1) / 10)[senses.depth]


class CilinTian(SenseMeasure):
    """Tian and Zhao's (2010) measure on Cilin.

    c[D] * cos(n degrees) * (n - k + 1) / n, with c = 0.65, 0.8, 0.9, 0.96 for D = 1 to 4, and 0.1 at D = 0.
    D is the depth of the common ancestor, n its number of children and k the distance between the two
    branches. Within one group, synonyms score 1 and related words (`#`) 0.5.
    """

    name = "cilin-tian"

    def measure(self, senses: SensePairs) -> Floats:
        n, k = senses.children, senses.distance
        factor = np.array([0, 0.65, 0.8, 0.9, 0.96, 0])[senses.depth]
        # Past 90 children the cosine is negative.
        density = np.cos(np.radians(np.arange(91)))[np.minimum(n, 90)]
        return _with_group_scores(
            senses, np.where(senses.depth == 0, 0.1, factor * density * (n - k + 1) / n)
        )


class CilinZhu(SenseMeasure):
    """Zhu's (2016) measure on Cilin.

    (1.05 - 0.05 * dis[D]) * sqrt(exp(-k / 2n)), with dis = 18, 13, 8, 3, 1 for D = 0 to 4.
    D is the depth of the common ancestor, n its number of children and k the distance between the two
    branches. Within one group, synonyms score 1 and related words (`#`) 0.5.
    """

    name = "cilin-zhu"

    def measure(self, senses: SensePairs) -> Floats:
        closeness = 1.05 - 0.05 * np.array([18, 13, 8, 3, 1, 0])
        return _with_group_scores(
            senses, closeness[senses.depth] * np.exp(senses.distance / (-4 * senses.children))
        )


class CilinChen(SenseMeasure):
    """Chen's (2016) measure on Cilin.

    d / (d + 2 * sum(w[D:]) + w[D] * k / n), with w = 8, 6, 4, 1.5, 0.5 and d = sum(w[:D]) + 0.9.
    D is the depth of the common ancestor, n its number of children and k the distance between the two
    branches. Within one group, synonyms score 1 and related words (`#`) 0.5.
    """

    name = "cilin-chen"

    def measure(self, senses: SensePairs) -> Floats:
        weights = np.array([8, 6, 4, 1.5, 0.5, 0])
        above = np.cumsum(weights) - weights
        shared, apart = above + 0.9, 2 * (weights.sum() - above)
        spread = weights[senses.depth] * senses.distance / senses.children
        return _with_group_scores(senses, shared[senses.depth] / ((shared + apart)[senses.depth] + spread))


class CilinPeng(SenseMeasure):
    """Peng's (2018) measure of information content in Cilin.

    1 - (IC1 + IC2 - 2 * IC(common ancestor)) / 2, where a node's IC is
    1 - log(entries below it + 1) / log(all entries), and at least 0. A word is a leaf, whose IC is 1,
    so the score is the ancestor's IC. The published measure does not tell related words from synonyms:
    here, as in the other measures, the score within a `#` group is halved.
    """

    name = "cilin-peng"

    def measure(self, senses: SensePairs) -> Floats:
        entries = len(senses.thesaurus.entry_words)
        information = 1 - np.log(senses.entries_below + 1) / np.log(max(entries, 2))
        return _halved_if_related(senses, np.maximum(information, 0))


def _with_group_scores(senses: SensePairs, values: Floats) -> Floats:
    """The values, but within one group 1 for synonyms and 0.5 for related words."""
    return _halved_if_related(senses, np.where(senses.depth == LEVELS, 1, values))


def _halved_if_related(senses: SensePairs, values: Floats) -> Floats:
    together = np.flatnonzero(senses.depth == LEVELS)
    values[together[senses.thesaurus.is_related[senses.first[together]]]] /= 2
    return values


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
        for start in range(0, len(a), _PROFILES_AT_ONCE):
            rows = slice(start, start + _PROFILES_AT_ONCE)
            products[rows] = (profiles[a[rows]] * profiles[b[rows]]).sum(axis=1)
        with np.errstate(invalid="ignore"):
            return clip_cosines(products / (lengths[a] * lengths[b]))

    def _profiles(self, words: Sequence[str]) -> "csr_array":
        """(n_words, n_groups). An unknown word's row is empty."""
        characters, profiles = self._characters
        forms = [word if word in self.cilin.numbers else simplified(word) for word in words]
        return _character_counts(forms, characters) @ profiles

    @cached_property
    def _characters(self) -> tuple[dict[str, int], "csr_array"]:
        """The number of each character, and their (n_characters, n_groups) profiles."""
        words = self.cilin.words
        meaningful = (character for character in dict.fromkeys("".join(words)) if not character.isascii())
        characters = {character: number for number, character in enumerate(meaningful)}
        weights = 1 / np.array(list(map(len, words)))[:, None] ** 2
        profiles = (_character_counts(words, characters) * weights).T @ self.cilin.memberships
        return characters, (profiles / np.sqrt((profiles * profiles).sum(axis=1))[:, None]).tocsr()


def _character_counts(words: Sequence[str], characters: dict[str, int]) -> "csr_array":
    """(n_words, n_characters): how often each word has each of these characters."""
    from scipy.sparse import csr_array

    rows = np.repeat(np.arange(len(words)), list(map(len, words)))
    columns = look_up("".join(words), characters)
    known = columns != UNKNOWN
    return csr_array((np.ones(known.sum()), (rows[known], columns[known])), (len(words), len(characters)))
