"""Fitting a costly extractor once, with part of the training data held out for the learner."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from rtefw.engine.features.extraction import Extraction
from rtefw.engine.folds import FoldRule, assign_folds
from rtefw.plugin import Extractor, Floats, Pair

# A fourteenth for each of two rules leaves 86% to train on.
_PARTS = 14


def held_out_parts(pairs: Sequence[Pair], rules: Sequence[FoldRule], seed: int) -> NDArray[np.bool_]:
    """For each rule, which pairs it holds out. Those of a later rule, whole questions, are its alone."""
    parts = np.array([assign_folds(pairs, rule, _PARTS, seed) for rule in rules])
    # The last fold never has the largest question.
    parts = parts == parts.max(axis=1, keepdims=True)
    parts[:-1] &= ~parts[-1]
    return parts


def fitted_once(
    extraction: Extraction, extractor: Extractor, pairs: Sequence[Pair], parts: NDArray[np.bool_]
) -> tuple[Extractor, Floats]:
    """The fitted extractor, and a copy of the pairs' rows for each part, with NaN outside that part."""
    fitted = extraction.fit(extractor, list(compress(pairs, parts.sum(axis=0) == 0)))
    values = np.full((*parts.shape, len(extractor.columns)), np.nan)
    for copy, part in zip(values, parts, strict=True):
        [copy[part]] = extraction.extract({"": fitted}, list(compress(pairs, part))).values()
    return fitted, np.vstack(list(values))
