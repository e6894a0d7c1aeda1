"""The backend on WordNet, whose senses are indexed once as sparse matrices.

NLTK compares one pair of senses at a time, and takes 1.4 s on SimLex-999 where this takes 0.02 s.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from rtefw.plugin import (
    Cache,
    Floats,
    Integers,
    RtefwError,
    Similarity,
    Source,
    State,
    members,
    option,
    progress,
    revision,
)
from rtefw_plugins.language.word_cache import word_cache
from rtefw_plugins.language.wordnet import PARTS_OF_SPEECH, WORDNET, Sense, read_irregular_forms, read_senses
from rtefw_plugins.words.spelling import distinct

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PAIRS_AT_ONCE = 2**14
_FORMAT = 1
_WORDS_SHOWN = 3
# WordNet has 20 levels. The limit ends the search in those copies that have a cycle.
_MOST_LEVELS = 32
# The "rules of detachment" of WordNet's morphy(7WN).
_ENDINGS = {
    "a": [("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
    "r": [],
    "n": [("s", ""), *((f"{end}es", end) for end in (*"sxz", "ch", "sh")), ("men", "man"), ("ies", "y")],
    "v": [("s", ""), ("ies", "y"), *((end, base) for end in ("es", "ed", "ing") for base in ("e", ""))],
}
_ANY_ENDING = {letter: tuple(ending for ending, _ in rules) for letter, rules in _ENDINGS.items()}


class WordNetSimilarity(Similarity):
    """Closeness of two English words in WordNet's hierarchy.

    Two senses are joined by a path of L links through a common ancestor, which has depth D (1 at the top).
    `path` is 1 / (L + 1), and `wu-palmer` is 2D / (2D + L) (Wu and Palmer 1994). The best pair of senses
    and ancestor counts, in any part of speech. Adjectives have no hypernyms, so a satellite (`huge`) lies
    one link below its head (`large`). Words that share a sense score 1, and those with no common ancestor 0.

    Case does not matter. An inflected word also has the senses of its base forms, by WordNet's exception
    lists and its rules for endings. A word without any sense is unknown.
    """

    name = "wordnet"

    wordnet: Source = option(Source(WORDNET.name), "WordNet's folder or NLTK's zip.")
    measure: Literal["path", "wu-palmer"] = option("path", "The formula.")

    def score(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        words, a, b = distinct(first, second)
        ancestors = self._graph.ancestors(self._graph.senses(words))
        is_known = np.diff(ancestors.indptr) > 0
        scores = np.zeros(len(a))
        for start in range(0, len(a), _PAIRS_AT_ONCE):
            rows = slice(start, start + _PAIRS_AT_ONCE)
            common = (ancestors[a[rows]] * ancestors[b[rows]]).tocoo()
            np.maximum.at(scores[rows], common.row, self._measure(_links(common.data), common.col))
        return np.where(is_known[a] & is_known[b], scores, np.nan)

    def vocabulary(self) -> Sequence[str]:
        return self._graph.words

    def explain(self, first: str, second: str) -> list[str]:
        graph = self._graph
        lines = [self._list_lemmas(word) for word in (first, second)]
        senses = [graph.senses([word]) for word in (first, second)]
        if not all(row.nnz for row in senses):
            return lines
        common = graph.ancestors(senses[0]) * graph.ancestors(senses[1])
        if not common.nnz:
            return [*lines, "No two of their senses have a common ancestor."]
        links = _links(common.data)
        best = self._measure(links, common.indices).argmax()
        ancestor = common.indices[best]
        if not links[best]:
            return [*lines, f"Sense chosen: {graph.names[ancestor]}"]
        return [
            *lines,
            f"Senses chosen: {' and '.join(self._nearest(row, ancestor) for row in senses)}",
            f"Common ancestor: {graph.names[ancestor]}, at depth {graph.depths[ancestor]}",
            f"Links between the senses: {links[best]}",
        ]

    @cached_property
    def _graph(self) -> "_Graph":
        path = self.wordnet.locate()
        return _load(path, revision(*dict.fromkeys(member.file for member in members(path))))

    def _measure(self, links: Integers, ancestors: Integers) -> Floats:
        if self.measure == "path":
            return 1 / (links + 1)
        depths = self._graph.depths[ancestors]
        return 2 * depths / (2 * depths + links)

    def _list_lemmas(self, word: str) -> str:
        lemmas = [f"{lemma[1:]} ({PARTS_OF_SPEECH[lemma[0]]})" for lemma in self._graph.lemmas(word)]
        return f"{word}: {', '.join(lemmas)}" if lemmas else f"{word} is not in WordNet."

    def _nearest(self, senses: "csr_array", ancestor: int) -> str:
        """The name of that one of a word's senses which lies fewest links below the ancestor."""
        from scipy.sparse import eye_array

        numbers = np.sort(senses.indices)
        one_per_row = eye_array(senses.shape[1], dtype=bool, format="csr")[numbers]
        return self._graph.names[
            numbers[self._graph.ancestors(one_per_row)[:, [ancestor]].toarray().argmax()]
        ]


def _links(nearness: Floats) -> Integers:
    """L, from 2^-L."""
    return 1 - np.frexp(nearness)[1]


class _Graph:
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
        """(n_words, n_senses). An unknown word's row is empty."""
        lemmas = _coordinates(list(map(self._lemma_numbers, words)))
        return _matrix(lemmas, len(words), len(self._lemmas)) @ self._senses

    @cached_property
    def _lemma_numbers(self) -> Callable[[str], Sequence[int]]:
        """Cached, as a long table comes in parts that have much the same words."""
        return word_cache(lambda word: tuple(self._lemmas[lemma] for lemma in self.lemmas(word)))

    def ancestors(self, senses: "csr_array") -> "csr_array":
        """(n_rows, n_senses): 2^-n at each sense that lies n links above the nearest of a row's senses.

        The product of two rows is then 2^-L at each common ancestor, where L is the path through it.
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


@lru_cache(maxsize=2)
def _load(path: Path, revision: str) -> _Graph:
    key = [_FORMAT, path.resolve()]
    return _Graph(Cache("wordnet").get_or_compute(key, lambda: _index(path), revision=revision))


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
        "senses": _coordinates(list(lemmas.values())),
        "parents": _coordinates([[numbers[key] for key in keys] for keys in parents]),
    }


def _parents(sense: Sense) -> list[tuple[str, str]]:
    return sense.targets("&") if sense.is_satellite else sense.targets("@", "@i")


def _coordinates(rows: Sequence[Sequence[int]]) -> Integers:
    """(2, n_numbers): the row and the column of each number in these lists."""
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    return np.array([np.repeat(np.arange(len(rows)), list(map(len, rows))), columns], np.int32)


def _matrix(coordinates: Integers, *shape: int) -> "csr_array":
    from scipy.sparse import csr_array

    return csr_array((np.ones(coordinates.shape[1], bool), tuple(coordinates)), shape=shape)
