"""The factorisation on WordNet and Brown: memory, speed beside `implicit`, growth and objective."""

import argparse
import resource
import statistics
import sys

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from joblib import cpu_count, parallel_config
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits
from timing import duration, report, timed

from rtefw.plugin import Analysis, Batch
from rtefw_plugins.latent.extractors import LatentWmf
from rtefw_plugins.latent.factorisation import Factorisation
from rtefw_plugins.latent.tfidf import Vocabulary

WMF = LatentWmf(wiktionary=None)
NO_PAIRS = Batch([], Analysis(list), Analysis(list))
ROUNDS = 3
ALTERNATIONS_IN_ROUND = 3
GROWTH = 10


def peak_gigabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def our_alternation(matrix: csr_array, threads: int) -> float:
    factors = WMF.start(matrix, exact=False)
    return statistics.median(
        timed(lambda: factors.alternate(threads))[0] for _ in range(ALTERNATIONS_IN_ROUND)
    )


def implicit_alternation(matrix: csr_array, threads: int) -> float:
    """By implicit's own clock, which leaves out its set-up. Like ours, it takes three steps in float32."""
    seconds = []
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(
            factors=WMF.dimensions,
            regularization=WMF.regularisation,
            iterations=ALTERNATIONS_IN_ROUND,
            num_threads=threads,
            random_state=0,
        )
        model.fit(
            csr_matrix(matrix), show_progress=False, callback=lambda _i, took, _loss: seconds.append(took)
        )
    return statistics.median(seconds)


def objective(matrix: csr_array, factors: Factorisation) -> float:
    """As if every entry were missing, then corrected on those that are not."""
    q, p = (factor.vectors().astype(np.float64) for factor in (factors.texts, factors.words))
    total = WMF.missing_weight * np.sum((q.T @ q) * (p.T @ p)) + WMF.regularisation * (
        np.sum(q**2) + np.sum(p**2)
    )
    entries = matrix.tocoo()
    for part in np.array_split(np.arange(matrix.nnz), 100):
        fitted = np.einsum("ij,ij->i", q[entries.row[part]], p[entries.col[part]])
        total += np.sum((fitted - entries.data[part]) ** 2 - WMF.missing_weight * fitted**2)
    return total


def final_objective(matrix: csr_array, threads: int, *, exact: bool) -> float:
    factors = WMF.start(matrix, exact=exact)
    for _ in range(WMF.alternations):
        factors.alternate(threads)
    return objective(matrix, factors)


def fastest_alternations(matrix: csr_array, threads: int) -> tuple[float, float]:
    rounds = [
        (our_alternation(matrix, threads), implicit_alternation(matrix, threads)) for _ in range(ROUNDS)
    ]
    return tuple(np.min(rounds, axis=0))


def growth(texts: list[str], usual_seconds: float, threads: int) -> str:
    """Repeating the corpus enlarges the vocabulary too, since every word then reaches the minimum count."""
    _, matrix = Vocabulary.learn(texts * GROWTH, WMF.min_count)
    return (
        f"On {GROWTH} times the corpus it takes {our_alternation(matrix, threads) / usual_seconds:.1f} times "
        f"as long, and {peak_gigabytes():.1f} GB."
    )


def loss_of_objective(matrix: csr_array, threads: int) -> str:
    ours, exact = (final_objective(matrix, threads, exact=exact) for exact in (False, True))
    return f"The final objective is {ours / exact - 1:+.3%} from exact alternation's."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="Also measure the growth and the objective.")
    is_full, threads = parser.parse_args().full, cpu_count()

    with parallel_config(n_jobs=threads):
        seconds, _ = timed(lambda: WMF.fit(NO_PAIRS))
    notes = [f"Reading the corpora and training take {duration(seconds)} and {peak_gigabytes():.2f} GB."]
    texts = list(WMF.corpus(NO_PAIRS))
    _, matrix = Vocabulary.learn(texts, WMF.min_count)
    ours, theirs = fastest_alternations(matrix, threads)
    if is_full:
        notes += [growth(texts, ours, threads), loss_of_objective(matrix, threads)]
    job = f"An alternation of `{WMF.name}` on {len(texts):,} texts, K = {WMF.dimensions}"
    report(job, ours, "`implicit`'s ALS", theirs, " ".join(notes))


if __name__ == "__main__":
    main()
