"""The latent feature."""

from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import Batch, Floats, RtefwError, State, option, progress, single_threaded_blas
from rtefw_plugins.latent.corpus import CorpusCosine
from rtefw_plugins.latent.exact import solve_rows
from rtefw_plugins.latent.factorisation import Factorisation

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Up to this many entries times dimensions, solving exactly takes less time than compiling the fast solver.
_MOST_WORK_SOLVED_EXACTLY = 500_000
# A dimension whose squared length is below this share of λ has been regularised away.
_VANISHED = 1e-3


class LatentWmf(CorpusCosine):
    """Cosine of T and H in a space learned by weighted matrix factorisation (Guo and Diab 2012).

    X holds the TF-IDF weights of the corpora, stems by texts. Training minimises the sum of
    W (P'Q - X)² + λ(|P|² + |Q|²), where W is 1 for a stem that the text has and w for one that it lacks.
    A new text with the stems S is folded in as q = (w PP' + (1 - w) P_S P_S' + λI)⁻¹ P_S x_S.
    Stems outside the vocabulary are ignored, unless `keep_unknown` is set. A text with no other has q = 0,
    and the value is then 0.
    """

    name = "latent-wmf"
    groups = ("latent",)
    requires = ("numba", "snowballstemmer", "scipy")

    dimensions: int = option(100, "K, the length of a text's vector.", ge=1)
    regularisation: float = option(20.0, "λ. A corpus of a few hundred texts needs far less.", gt=0)
    missing_weight: float = option(0.01, "w, the weight of a word that a text lacks.", ge=0, le=1)
    alternations: int = option(20, "How often the texts and then the words are fitted.", ge=1)
    seed: int = option(0, "Seeds the words' first vectors.", ge=0)

    def fit(self, batch: Batch) -> State:
        from joblib import effective_n_jobs

        vocabulary, matrix = self.weigh_corpus(batch)
        factors = self.start(matrix, exact=matrix.nnz * self.dimensions <= _MOST_WORK_SOLVED_EXACTLY)
        with progress.task(f"Training {self.name}", self.alternations) as advance:
            for _ in range(self.alternations):
                factors.alternate(effective_n_jobs(None))
                advance(1)
        self._refuse_collapse(factors)
        words, back = factors.whitened_words()
        return {"vocabulary": vocabulary.as_state(), "whitened_words": words, "unwhitening": back}

    def start(self, matrix: "csr_array", *, exact: bool) -> Factorisation:
        """The factorisation of a matrix of texts by stems, before its first alternation."""
        return Factorisation(
            matrix,
            dimensions=self.dimensions,
            regularisation=self.regularisation,
            missing_weight=self.missing_weight,
            seed=self.seed,
            exact=exact,
        )

    def embed(self, weights: "csr_array") -> Floats:
        with single_threaded_blas():
            whitened = solve_rows(weights, self.state["whitened_words"], 1 - self.missing_weight)
            # A product for each row: one large product would round a row differently among other rows.
            return (whitened[:, None] @ self.state["unwhitening"])[:, 0]

    def _refuse_collapse(self, factors: Factorisation) -> None:
        left = np.count_nonzero(np.linalg.eigvalsh(factors.words.gram) > _VANISHED * self.regularisation)
        if left < min(self.dimensions, 2):
            raise RtefwError(
                f"'{self.name}' learned nothing: regularisation {self.regularisation:g} is too strong for "
                f"{len(factors.texts.stored):,} texts. Lower it, or add a corpus."
            )
