"""The solvers, held to dense least squares written straight from the objective."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from threadpoolctl import threadpool_info, threadpool_limits

from rtefw_plugins.latent.factorisation import Factorisation

REGULARISATION = 2.0


def random_matrix(seed, texts=60, words=40, density=0.15):
    """It has an empty text, a text with every word but the unused last, and a word that nearly all have."""
    random = np.random.default_rng(seed)
    present = random.random((texts, words)) < density
    present[1] = present[:, 0] = True
    present[0] = present[:, -1] = False
    return (present * random.uniform(0.5, 6, present.shape)).astype(np.float32)


def start(x, *, exact, dimensions=6, missing_weight=0.01):
    return Factorisation(
        csr_array(x),
        dimensions=dimensions,
        regularisation=REGULARISATION,
        missing_weight=missing_weight,
        seed=0,
        exact=exact,
    )


def weights(x, missing_weight):
    return np.where(x != 0, 1, missing_weight)


def dense_solve(x, fixed, missing_weight):
    ridge = REGULARISATION * np.eye(fixed.shape[1])
    rows = zip(x, weights(x, missing_weight), strict=True)
    return np.array([np.linalg.solve(fixed.T * w @ fixed + ridge, fixed.T @ (w * row)) for row, w in rows])


def dense_alternation(x, p, alternations, missing_weight=0.01):
    for _ in range(alternations):
        q = dense_solve(x, p, missing_weight)
        p = dense_solve(x.T, q, missing_weight)
    return q, p


def objective(x, q, p, missing_weight=0.01):
    return np.sum(weights(x, missing_weight) * (q @ p.T - x) ** 2) + REGULARISATION * (
        np.sum(q**2) + np.sum(p**2)
    )


def vectors(factors):
    return factors.texts.vectors().astype(float), factors.words.vectors().astype(float)


def alternated(factors, alternations, threads=1):
    for _ in range(alternations):
        factors.alternate(threads)
    return vectors(factors)


@pytest.mark.parametrize("missing_weight", [0, 0.01, 1])
@pytest.mark.parametrize(("exact", "dimensions"), [(True, 1), (True, 6), (True, 50), (False, 1), (False, 3)])
def test_factors_match_the_dense_solver(exact, dimensions, missing_weight):
    """Three conjugate-gradient steps are exact in up to three dimensions."""
    x = random_matrix(0)
    factors = start(x, exact=exact, dimensions=dimensions, missing_weight=missing_weight)
    expected = dense_alternation(x, vectors(factors)[1], 5, missing_weight)
    for found, wanted in zip(alternated(factors, 5), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=2e-3)


@pytest.mark.parametrize("seed", range(3))
def test_gradients_end_within_one_percent_of_the_dense_solver(seed):
    x = random_matrix(seed, texts=200, words=120, density=0.06)
    factors = start(x, exact=False, dimensions=11)
    expected = objective(x, *dense_alternation(x, vectors(factors)[1], 20))
    assert objective(x, *alternated(factors, 20)) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_the_objective_never_rises(seed, exact):
    x = random_matrix(seed)
    factors = start(x, exact=exact, dimensions=1 + 9 * seed)
    values = np.array([objective(x, *alternated(factors, done)) for done in [0] + [1] * 30])
    assert (values[1:] <= values[:-1] * (1 + 1e-6)).all()
    assert values[-1] < values[1] < values[0]


@pytest.mark.parametrize("exact", [True, False])
def test_many_blocks_give_the_same_bytes_on_any_number_of_threads(exact):
    x = random_matrix(0, texts=3000, words=300, density=0.1)
    results = set()
    for threads in (1, 3):
        with threadpool_limits(threads):
            before = threadpool_info()
            factors = start(x, exact=exact, dimensions=100)
            alternated(factors, 2, threads)
            results.add(tuple(array.tobytes() for array in factors.whitened_words()))
            assert threadpool_info() == before
    assert len(results) == 1


def test_blocks_add_up_to_the_dense_solution():
    x = random_matrix(0, texts=3000, words=300, density=0.1)
    factors = start(x, exact=False, dimensions=3)
    _, expected = dense_alternation(x, vectors(factors)[1], 2)
    np.testing.assert_allclose(alternated(factors, 2, threads=2)[1], expected, atol=2e-3)
