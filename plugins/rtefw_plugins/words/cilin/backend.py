"""What every backend on Cilin shares: the resource, the options that name it, and the choice of senses."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from rtefw.plugin import Download, Floats, Integers, Resource, RtefwError, Similarity, Source, option
from rtefw_plugins.words.cilin.groups import KINDS, PREFIX_LENGTHS, Group
from rtefw_plugins.words.cilin.thesaurus import SensePairs, Thesaurus, load_thesaurus
from rtefw_plugins.words.spelling import UNKNOWN, look_up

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
        senses, owners = self.cilin.sense_pairs(first, second)
        best = (first == second).astype(float)
        np.maximum.at(best, owners, self.measure(senses))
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
