"""What `rtefw similarity` and `rtefw neighbors` do, for Python."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from rtefw import progress
from rtefw.engine.model.model import Model
from rtefw.engine.words import table
from rtefw.engine.words.explanation import explanation
from rtefw.engine.words.loading import DEFAULT_MODEL, load_word_model
from rtefw.engine.words.neighbors import candidates
from rtefw.engine.words.scoring import PAIRS_AT_ONCE, similarities
from rtefw.errors import RtefwError
from rtefw.plugin import Floats
from rtefw.plugin.cleaning import clean


class WordScorer:
    """Scores word pairs with a shipped model, a saved model, or a backend that needs no training.

    A score is symmetric and lies in [0, 1]. It is 1 for a known word and itself, and NaN where unknown.
    """

    def __init__(self, model: str | os.PathLike[str] | Model = DEFAULT_MODEL) -> None:
        self.model = load_word_model(model)

    def similarity(self, first: str, second: str) -> float:
        return float(similarities(self.model, _strings([first]), _strings([second]))[0])

    def score(self, first: Iterable[str], second: Iterable[str]) -> Floats:
        """The score of each of the first words with the second word at the same place."""
        a, b = _strings(first), _strings(second)
        if len(a) != len(b):
            raise RtefwError(f"There are {len(a)} first words but {len(b)} second ones. Give whole pairs.")
        scores = np.empty(len(a))
        with progress.task(f"Scoring {len(a):,} pairs", len(a)) as advance:
            for start in range(0, len(a), PAIRS_AT_ONCE):
                rows = slice(start, start + PAIRS_AT_ONCE)
                scores[rows] = similarities(self.model, a[rows], b[rows])
                advance(len(scores[rows]))
        return scores

    def score_table(
        self,
        pairs: str | os.PathLike[str],
        out: str | os.PathLike[str],
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Floats:
        """The scores of a table's pairs, which are also written to `out` as CSV."""
        return table.score_table(self.model, Path(pairs), Path(out), jobs=jobs, scheduler=scheduler)

    def knows(self, word: str) -> bool:
        return self.similarity(word, word) == 1

    def explain(self, first: str, second: str) -> list[str]:
        """Lines that show the senses chosen and each backend's part in the score."""
        return list(explanation(self.model, *map(clean, _strings([first, second]))))

    def neighbors(self, word: str, count: int = 10) -> list[tuple[str, float]]:
        """The most similar words with their scores, best first. An encoder scores only a shortlist."""
        if count < 1:
            raise RtefwError(f"The count is {count}. Ask for at least one neighbour.")
        if not self.knows(word):
            raise RtefwError(f"'{word}' is unknown to this model. Check its spelling, or try another model.")
        others = candidates(self.model, clean(word), count)
        scores = self.score([word] * len(others), others)
        best = np.argsort(-scores, kind="stable")[:count].tolist()
        return [(others[row], float(scores[row])) for row in best if scores[row] > 0]


def _strings(words: Iterable[str]) -> list[str]:
    listed = [words] if isinstance(words, str) else list(words)
    for index, word in enumerate(listed):
        if not isinstance(word, str):
            raise RtefwError(f"item {index}: {word!r} is not a word. Give strings.")
    return listed
