"""The values that an extractor gives its own training pairs, without having seen their labels."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from rtefw.engine.features.extraction import Extraction
from rtefw.plugin import Extractor, Floats, Integers, Pair


def out_of_fold(
    extraction: Extraction, extractor: Extractor, pairs: Sequence[Pair], folds: Integers
) -> Floats:
    """A row for each pair, from the extractor as fitted on the other folds."""
    values = np.empty((len(pairs), len(extractor.columns)))
    for fold in np.unique(folds):
        rest, held = list(compress(pairs, folds != fold)), list(compress(pairs, folds == fold))
        [values[folds == fold]] = extraction.extract({"": extraction.fit(extractor, rest)}, held).values()
    return values
