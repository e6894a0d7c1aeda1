"""What the factorisation is measured against."""

from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import Batch, Floats, State, option, progress, single_threaded_blas
from rtefw_plugins.latent.corpus import CorpusCosine

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_POWER_ITERATIONS = 10


class TfidfCosine(CorpusCosine):
    """Cosine of the TF-IDF vectors of T and H.

    A stem weighs tf * ln(N / (df + 1)), where df of the corpora's N texts have it. Stems outside the
    vocabulary are ignored, and the value is 0 where T or H has no other.
    """

    name = "tfidf-cosine"
    requires = ("snowballstemmer", "scipy")

    def fit(self, batch: Batch) -> State:
        vocabulary, _ = self.weigh_corpus(batch)
        return {"vocabulary": vocabulary.as_state()}

    def embed(self, weights: "csr_array") -> "csr_array":
        return weights


class Lsa(CorpusCosine):
    """Cosine of T and H in the space of latent semantic analysis.

    A text's TF-IDF vector is projected on the leading singular vectors of the corpora's TF-IDF matrix,
    which a randomised SVD finds. The value is 0 where T or H has no stem in the vocabulary.
    """

    name = "lsa"
    requires = ("snowballstemmer", "scikit-learn", "scipy")

    dimensions: int = option(100, "The most singular vectors to keep.", ge=1)
    seed: int = option(0, "Seeds the randomised SVD.", ge=0, lt=2**32)

    def fit(self, batch: Batch) -> State:
        from sklearn.utils.extmath import randomized_svd

        vocabulary, matrix = self.weigh_corpus(batch)
        with progress.task(f"Training {self.name}"), single_threaded_blas():
            *_, axes = randomized_svd(
                matrix, self.dimensions, n_iter=_POWER_ITERATIONS, random_state=self.seed
            )
        return {"vocabulary": vocabulary.as_state(), "axes": np.ascontiguousarray(axes.T)}

    def embed(self, weights: "csr_array") -> Floats:
        return weights @ self.state["axes"]
