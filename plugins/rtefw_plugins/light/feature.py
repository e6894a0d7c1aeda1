"""What the light features have in common."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from rtefw.plugin import Batch, Extractor, Floats, option
from rtefw_plugins.light.comparer import Comparer
from rtefw_plugins.light.comparison import Comparison


class LightFeature(Extractor):
    """A feature of the answer, the question and the one reference that the answer agrees with best."""

    groups = ("light",)
    requires = ("jellyfish", "snowballstemmer")

    forgive_spelling: bool = option(True, "Read a misspelling as the word of the reference or question.")
    use_thesaurus: bool = option(True, "Give part of the credit for a synonym or a related word.")

    @abstractmethod
    def measure(self, pair: Comparison) -> Sequence[float]:
        """A value for each column."""

    def extract(self, batch: Batch) -> Floats:
        comparisons = batch.shared(Comparer(self.forgive_spelling, self.use_thesaurus))
        values = np.array(list(map(self.measure, comparisons)), float).reshape(-1, len(self.columns))
        # Every row of a pair gets the same values, so that its columns all speak of one reference.
        return batch.spread(values)
