"""The latent feature, and two baselines that share its corpora and TF-IDF weights."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import (
    Batch,
    Extractor,
    Floats,
    LearnsFrom,
    RtefwError,
    Source,
    State,
    option,
    progress,
    single_threaded_blas,
)
from rtefw_plugins.latent.corpora import read_brown, read_lines, read_wiktionary, read_wordnet
from rtefw_plugins.latent.factorisation import Factorisation, solve_rows
from rtefw_plugins.latent.tfidf import Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_WIKTIONARY_IF_SUPPLIED = Source("wiktionary")
_ROWS_AT_ONCE = 8192
# Up to this many entries times dimensions, solving exactly takes less time than compiling the fast solver.
_MOST_WORK_SOLVED_EXACTLY = 500_000
# A dimension whose squared length is below this share of λ has been shrunk to nothing by the penalty.
_COLLAPSE_THRESHOLD = 1e-3
_POWER_ITERATIONS = 10


class CorpusCosine(Extractor):
    """The cosine of vectors made from the TF-IDF weights of T and H, and 0 where either is zero."""

    wordnet: Source | None = option(
        Source("wordnet"), "WordNet's folder or NLTK's zip: a text for each sense."
    )
    brown: Source | None = option(Source("brown"), "The tagged Brown corpus: a text for each sentence.")
    wiktionary: Source | None = option(
        _WIKTIONARY_IF_SUPPLIED,
        "A kaikki.org JSON Lines extract. The default resource is used only if it has been supplied.",
    )
    texts: tuple[Source, ...] | None = option(None, "Text files, or folders or zips of them: a text a line.")
    training_texts: bool = option(False, "Also learn from the training questions, answers and references.")
    min_count: int = option(2, "Keep the stems that the corpora have at least this often.", ge=1)
    sublinear_tf: bool = option(False, "Weigh a stem that a text has n times by 1 + ln(n) instead of n.")
    keep_unknown: bool = option(
        False, "Let a stem that the corpora lack match itself, instead of ignoring it."
    )

    @property
    def learns_from(self) -> LearnsFrom:
        return LearnsFrom.TEXTS if self.training_texts else LearnsFrom.RESOURCES

    def sources(self) -> list[Source]:
        return [source for source in super().sources() if _is_used(source)]

    def corpus(self, batch: Batch) -> Iterator[str]:
        """Every text to learn from."""
        readers = [(self.wordnet, read_wordnet), (self.brown, read_brown), (self.wiktionary, read_wiktionary)]
        for source, read in [*readers, *((source, read_lines) for source in self.texts or ())]:
            if source and _is_used(source):
                yield from read(source.locate())
        if self.training_texts:
            yield from sorted({*batch.questions, *batch.answers, *batch.hypotheses} - {""})

    def weigh_corpus(self, batch: Batch) -> tuple[Vocabulary, "csr_array"]:
        """The corpora's vocabulary, and their (n_texts, n_stems) TF-IDF matrix."""
        if not self.sources() and not self.training_texts:
            raise RtefwError(f"'{self.name}' has no corpus. Set wordnet, brown, texts or training_texts.")
        with progress.task(f"Reading the corpora of {self.name}"):
            vocabulary, matrix = Vocabulary.learn(
                self.corpus(batch), self.min_count, sublinear=self.sublinear_tf
            )
        if not vocabulary.stems:
            raise RtefwError(
                f"'{self.name}' found no word {self.min_count} times in its corpora. "
                "Give it more text, or lower min_count."
            )
        return vocabulary, matrix

    @abstractmethod
    def embed(self, weights: "csr_array") -> "Floats | csr_array":
        """(n_texts, n_dimensions) vectors for (n_texts, n_stems) TF-IDF weights."""

    def extract(self, batch: Batch) -> Floats:
        vocabulary = Vocabulary(**self.state["vocabulary"])
        cosines = np.zeros(len(batch))
        for start in range(0, len(batch), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            cosines[rows] = self._cosines(vocabulary, batch.texts[rows], batch.hypotheses[rows])
        return cosines

    def _cosines(self, vocabulary: Vocabulary, texts: Sequence[str], hypotheses: Sequence[str]) -> Floats:
        row_of = {text: row for row, text in enumerate(dict.fromkeys([*texts, *hypotheses]))}
        t, h = ([row_of[text] for text in side] for side in (texts, hypotheses))
        known = vocabulary.weigh(row_of)
        vectors = self.embed(known)
        cosines = _normalised((vectors[t] * vectors[h]).sum(axis=1), _squared_norms(vectors), t, h)
        if not self.keep_unknown:
            return cosines
        # Each vector is stretched to the length of its known weights, and each unknown stem adds a dimension.
        unknown, squares = vocabulary.weigh_unknown(row_of), _squared_norms(known)
        products = cosines * np.sqrt(squares[t] * squares[h]) + (unknown[t] * unknown[h]).sum(axis=1)
        return _normalised(products, squares + _squared_norms(unknown), t, h)


def _squared_norms(vectors: "Floats | csr_array") -> Floats:
    return (vectors * vectors).sum(axis=1)


def _normalised(products: Floats, squares: Floats, t: list[int], h: list[int]) -> Floats:
    lengths = np.sqrt(squares[t] * squares[h])
    return np.divide(products, lengths, out=np.zeros(len(t)), where=lengths > 0).clip(-1, 1)


def _is_used(source: Source) -> bool:
    return source != _WIKTIONARY_IF_SUPPLIED or source.is_available()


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
        words, unwhitening = factors.whitened_words()
        return {"vocabulary": vocabulary.as_state(), "whitened_words": words, "unwhitening": unwhitening}

    def start(self, matrix: "csr_array", *, exact: bool) -> Factorisation:
        """The factorisation of an (n_texts, n_stems) matrix, before its first alternation."""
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
        surviving = np.count_nonzero(
            np.linalg.eigvalsh(factors.words.gram) > _COLLAPSE_THRESHOLD * self.regularisation
        )
        if surviving < min(self.dimensions, 2):
            raise RtefwError(
                f"'{self.name}' learned nothing: regularisation {self.regularisation:g} is too strong for "
                f"{len(factors.texts.stored):,} texts. Lower it, or add a corpus."
            )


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
