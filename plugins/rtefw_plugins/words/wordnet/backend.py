"""The backend on WordNet."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from rtefw.plugin import Floats, Integers, Similarity, Source, option
from rtefw_plugins.language.wordnet import PARTS_OF_SPEECH, WORDNET
from rtefw_plugins.words.spelling import distinct
from rtefw_plugins.words.wordnet.graph import Graph, load_graph

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PAIRS_AT_ONCE = 2**14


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
        if not all(it.nnz for it in senses):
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
            f"Senses chosen: {' and '.join(self._nearest(it, ancestor) for it in senses)}",
            f"Common ancestor: {graph.names[ancestor]}, at depth {graph.depths[ancestor]}",
            f"Links between the senses: {links[best]}",
        ]

    @cached_property
    def _graph(self) -> Graph:
        return load_graph(self.wordnet.locate())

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
        apart = eye_array(senses.shape[1], dtype=bool, format="csr")[numbers]
        return self._graph.names[numbers[self._graph.ancestors(apart)[:, [ancestor]].toarray().argmax()]]


def _links(nearness: Floats) -> Integers:
    return 1 - np.frexp(nearness)[1]
