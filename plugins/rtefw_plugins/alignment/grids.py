"""The scores of all the word pairs that a batch needs, with each distinct pair scored once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count

import numpy as np

from rtefw.plugin import Floats, Integers

Words = tuple[str, ...]
Scorer = Callable[[Sequence[str], Sequence[str]], Floats]

_PAIRS_AT_ONCE = 2**17


class Grid:
    """The words of one hypothesis, against those of all the texts that are compared with it."""

    def __init__(self, hypothesis: Words, texts: Iterable[Words]) -> None:
        self.rows = hypothesis
        self.columns = dict(zip(dict.fromkeys(chain.from_iterable(texts)), count()))

    def positions(self, text: Words) -> list[int]:
        return [self.columns[word] for word in text]


def score_grids(grids: Sequence[Grid], score: Scorer) -> Iterator[Floats]:
    """A matrix for each grid. A word and itself score 1, and `score` is not asked about them."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    sides = [
        [np.array([numbers[word] for word in side], np.intp) for side in (grid.rows, grid.columns)]
        for grid in grids
    ]
    codes = [np.add.outer(rows * len(numbers), columns) for rows, columns in sides]
    distinct = np.unique(np.concatenate([np.empty(0, np.intp), *(it.ravel() for it in codes)]))
    scores = _score_codes(distinct, np.array(list(numbers), object), score)
    return (scores[distinct.searchsorted(it)] for it in codes)


def _score_codes(codes: Integers, words: np.ndarray, score: Scorer) -> Floats:
    scores = np.ones(len(codes))
    for start in range(0, len(codes), _PAIRS_AT_ONCE):
        first, second = np.divmod(codes[start : start + _PAIRS_AT_ONCE], len(words))
        if len(differ := np.flatnonzero(first != second)):
            scores[start + differ] = score(words[first[differ]].tolist(), words[second[differ]].tolist())
    return scores
