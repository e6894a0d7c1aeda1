"""WordNet's senses and their ancestors as sparse matrices, indexed once and kept in the cache."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import Integers, RtefwError, State, cache_folder, digest_value, members, progress, revision
from rtefw_plugins.language.wordnet import PARTS_OF_SPEECH, Sense, read_irregular_forms, read_senses
from rtefw_plugins.words.remembering import remembered

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FORMAT = 1
_WORDS_SHOWN = 3
_MOST_REMEMBERED = 200_000
# WordNet has 20. The limit is for cycles, of which some copies have one.
_MOST_LEVELS = 32
# The "rules of detachment" of WordNet's morphy(7WN).
_ENDINGS = {
    "a": [("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
    "r": [],
    "n": [("s", ""), *((f"{it}es", it) for it in ("s", "x", "z", "ch", "sh")), ("men", "man"), ("ies", "y")],
    "v": [("s", ""), ("ies", "y"), *((it, base) for it in ("es", "ed", "ing") for base in ("e", ""))],
}
_ANY_ENDING = {letter: tuple(ending for ending, _ in rules) for letter, rules in _ENDINGS.items()}


class Graph:
    """Senses are numbered in the order of the files. A lemma is a base form in one part of speech."""

    def __init__(self, index: State) -> None:
        self.names: list[str] = index["names"]
        self._irregular: dict[str, dict[str, list[str]]] = index["irregular"]
        self._lemmas = {lemma: number for number, lemma in enumerate(index["lemmas"])}
        self._senses = _matrix(index["senses"], len(self._lemmas), len(self.names))
        self._parents = _matrix(index["parents"], len(self.names), len(self.names))

    @cached_property
    def words(self) -> list[str]:
        return sorted({lemma[1:] for lemma in self._lemmas})

    @cached_property
    def depths(self) -> Integers:
        """For each sense, the number of senses on its longest way up, itself included."""
        depths = np.ones(len(self.names), np.intp)
        level = np.diff(self._parents.indptr) == 0
        for depth in range(2, _MOST_LEVELS):
            level = self._parents @ level
            depths[level] = depth
        return depths

    def lemmas(self, word: str) -> list[str]:
        """The lemmas that a word may be a form of, each as its part of speech's letter and its base form."""
        word = " ".join(word.lower().replace("_", " ").replace("’", "'").split())
        tried = []
        for letter, irregular in self._irregular.items():
            tried.append(letter + word)
            if word in irregular:
                tried += [letter + base for base in irregular[word]]
            elif word.endswith(_ANY_ENDING[letter]):
                tried += [letter + base for base in _regular_bases(word, letter)]
        return [lemma for lemma in dict.fromkeys(tried) if lemma in self._lemmas]

    def senses(self, words: Sequence[str]) -> "csr_array":
        """Words by senses. An unknown word's row is empty."""
        lemmas = _cells(list(map(self._lemma_numbers, words)))
        return _matrix(lemmas, len(words), len(self._lemmas)) @ self._senses

    @cached_property
    def _lemma_numbers(self) -> Callable[[str], Sequence[int]]:
        """It remembers, as a long table comes in parts that have much the same words."""
        return lru_cache(_MOST_REMEMBERED)(lambda word: tuple(self._lemmas[it] for it in self.lemmas(word)))

    def ancestors(self, senses: "csr_array") -> "csr_array":
        """For each row of senses, 2^-n at each sense that lies n links above the nearest of them.

        The product of two such values then tells the length of the path through that sense.
        """
        nearness = senses.astype(float)
        reached = level = senses
        for links in range(1, _MOST_LEVELS):
            level = level @ self._parents > reached
            if not level.nnz:
                break
            reached = reached + level
            nearness = nearness + level * 0.5**links
        nearness.sort_indices()
        return nearness


def _regular_bases(word: str, part_of_speech: str) -> list[str]:
    if part_of_speech == "n" and (len(word) <= 2 or word.endswith("ss")):
        return []
    return [word.removesuffix(end) + base for end, base in _ENDINGS[part_of_speech] if word.endswith(end)]


def load_graph(path: Path) -> Graph:
    return _load(path, revision(*dict.fromkeys(member.file for member in members(path))))


@lru_cache(maxsize=2)
def _load(path: Path, revision: str) -> Graph:
    file = cache_folder() / "wordnet" / f"{digest_value([_FORMAT, str(path.resolve())])[:16]}.npz"
    return Graph(remembered(file, revision, lambda: _index(path)))


def _index(path: Path) -> State:
    names, parents, numbers, lemmas = [], [], {}, defaultdict(list)
    with progress.task("Indexing WordNet"):
        for number, sense in enumerate(read_senses(path)):
            numbers[sense.part_of_speech, sense.offset] = number
            names.append(f"{', '.join(sense.words[:_WORDS_SHOWN])} ({PARTS_OF_SPEECH[sense.part_of_speech]})")
            parents.append(_parents(sense))
            for word in sense.words:
                lemmas[sense.part_of_speech + word.lower()].append(number)
    if missing := next((key for key in chain.from_iterable(parents) if key not in numbers), None):
        raise RtefwError(
            f"{path}: data.{PARTS_OF_SPEECH.get(missing[0], missing[0])} lacks the sense {missing[1]}, "
            "to which another points. Get the files again."
        )
    return {
        "names": names,
        "irregular": read_irregular_forms(path),
        "lemmas": list(lemmas),
        "senses": _cells(list(lemmas.values())),
        "parents": _cells([[numbers[key] for key in keys] for keys in parents]),
    }


def _parents(sense: Sense) -> list[tuple[str, str]]:
    return sense.targets("&") if sense.is_satellite else sense.targets("@", "@i")


def _cells(rows: Sequence[Sequence[int]]) -> Integers:
    """The row and the column of each number in these lists."""
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    return np.array([np.repeat(np.arange(len(rows)), list(map(len, rows))), columns], np.int32)


def _matrix(cells: Integers, *shape: int) -> "csr_array":
    from scipy.sparse import csr_array

    return csr_array((np.ones(cells.shape[1], bool), tuple(cells)), shape=shape)
