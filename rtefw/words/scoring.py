"""A model's scores as similarities: symmetric, in [0, 1], and 1 for a word and itself."""

from collections.abc import Sequence

import numpy as np

from rtefw.data.cleaning import clean
from rtefw.errors import RtefwError
from rtefw.features.extraction import Extraction
from rtefw.model.model import Model
from rtefw.plugin import Extractor, Floats, Pair, Similarity

PAIRS_AT_ONCE = 250_000


def similarities(model: Model, first: Sequence[str], second: Sequence[str]) -> Floats:
    """A score for each pair, NaN where it is unknown."""
    if not first:
        return np.empty(0)
    cleaned = {word: clean(word) for word in {*first, *second}}
    words = np.array(sorted(set(cleaned.values())), object)
    ranks = {word: rank for rank, word in enumerate(words.tolist())}
    rank_of = {word: ranks[form] for word, form in cleaned.items()}.__getitem__
    # One order for each pair makes any feature symmetric.
    a, b = np.sort([np.fromiter(map(rank_of, side), np.intp) for side in (first, second)], axis=0)
    predicted = _predicted(model, features(model, words[a].tolist(), words[b].tolist()))
    scores = np.clip(predicted / top_score(model), 0, 1)
    scores[(a == b) & ~np.isnan(scores)] = 1
    scores[(words == "")[a]] = np.nan
    return scores


def features(model: Model, first: Sequence[str], second: Sequence[str]) -> Floats:
    """The learner's input for pairs of clean words."""
    return np.column_stack([_values(model, it, first, second) for it in model.extractors.values()])


def top_score(model: Model) -> float:
    """What the learner gives a word and itself: 1, unless it predicts on the scale of its ratings."""
    row = [
        np.ones((1, 1)) if isinstance(it, Similarity) else _values(model, it, ["word"], ["word"])
        for it in model.extractors.values()
    ]
    [top] = _predicted(model, np.hstack(row))
    if not top > 0:
        raise RtefwError(
            f"The model gives a word and itself {top:.3g}, so its scores are no similarities. "
            "Train it on ratings that start at 0 and rise with likeness."
        )
    return float(top)


def _values(model: Model, extractor: Extractor, first: Sequence[str], second: Sequence[str]) -> Floats:
    if isinstance(extractor, Similarity):
        # The same values as an extraction gives, without an object for each pair.
        return extractor.score(first, second)
    pairs = [Pair(text=a, references=(b,), place=f"{a}, {b}") for a, b in zip(first, second, strict=True)]
    return Extraction(model.preparation).extract({extractor.name: extractor}, pairs)[extractor.name]


def _predicted(model: Model, rows: Floats) -> Floats:
    usable = ~np.isnan(rows).any(axis=1) | model.predictor.learner.accepts_unknown
    scores = np.full(len(rows), np.nan)
    scores[usable] = model.predictor.judge(rows[usable]).predicted
    return scores
