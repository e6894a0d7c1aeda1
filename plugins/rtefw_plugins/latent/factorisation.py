"""Alternating least squares for X ≈ QP', where X is (n_texts, n_words), Q (n_texts, K) and P (n_words, K).

While one factor F is fixed, all rows of the other share the matrix G = w F'F + λI. In coordinates where
G is the identity ("whitened"), a row's system involves nothing but the row's own few entries.

The library `implicit` fits only targets of 0 and 1, and takes 3.5 times as long (docs/benchmarks.md).
"""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Floats, single_threaded_blas

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Float32s = NDArray[np.float32]
Square = NDArray[np.floating[Any]]
"""(K, K), in double precision."""

_INITIAL_SPREAD = 0.01
# Blocks depend on the matrix alone, so that sums round alike on any number of threads.
_WORK_IN_BLOCK = 2**15
_WORK_OF_ROW = 8
_NUMBERS_AT_ONCE = 2**19


class Factor:
    """P or Q, as `stored` (n_rows, K) times a basis (K, K). The basis is changed only when it has to be."""

    def __init__(self, matrix: "csr_array", start: Float32s) -> None:
        work = matrix.indptr + _WORK_OF_ROW * np.arange(len(matrix.indptr))
        cuts = np.unique([*np.searchsorted(work, range(0, work[-1], _WORK_IN_BLOCK)), len(start)])
        self._blocks = [(matrix[first:stop], start[first:stop]) for first, stop in pairwise(cuts)]
        self.stored = start
        self._basis: Square = np.eye(start.shape[1])
        self.gram: Square = np.zeros_like(self._basis)
        """F'F, as of the last `update`."""

    def vectors(self) -> Float32s:
        return self.stored @ self._basis.astype(np.float32)

    def update(self, basis: Square, improve: Callable[["csr_array", Float32s], None], pool: Executor) -> None:
        """Change to `basis` and improve the rows there, a block at a time while it is in the cache."""
        change = self._change_to(basis)

        def work(block: tuple["csr_array", Float32s]) -> Float32s:
            rows, stored = block
            stored[:] = stored @ change
            improve(rows, stored)
            return stored.T @ stored

        self.gram = basis.T @ sum(pool.map(work, self._blocks), np.zeros_like(basis)) @ basis

    def express_in(self, basis: Square, pool: Executor) -> None:
        change = self._change_to(basis)
        list(pool.map(lambda block: np.copyto(block[1], block[1] @ change), self._blocks))

    def _change_to(self, basis: Square) -> Float32s:
        change = self._basis @ np.linalg.inv(basis)
        self._basis = basis
        return change.astype(np.float32)


class Factorisation:
    """Minimises the sum of W (QP' - X)² + λ(|P|² + |Q|²). W is 1 where X has an entry, else w."""

    def __init__(
        self,
        matrix: "csr_array",
        *,
        dimensions: int,
        regularisation: float,
        missing_weight: float,
        seed: int,
        exact: bool,
    ) -> None:
        texts, words = matrix.shape
        start = _INITIAL_SPREAD * np.random.default_rng(seed).standard_normal((words, dimensions), np.float32)
        self.texts = Factor(matrix, np.zeros((texts, dimensions), np.float32))
        self.words = Factor(matrix.T.tocsr(), start)
        with single_threaded_blas():
            self.words.gram += start.T @ start
        self._regularisation = regularisation
        self._missing_weight = missing_weight
        self._solve = _solver(exact)

    def alternate(self, threads: int) -> None:
        """Fit the texts to the words, then the words to the texts."""
        with single_threaded_blas(), ThreadPoolExecutor(threads) as pool:
            self._fit(self.texts, self.words, pool)
            self._fit(self.words, self.texts, pool)

    def whitened_words(self) -> tuple[Float32s, Square]:
        """P in whitened coordinates, and the (K, K) matrix that turns a text solved there into a row of Q."""
        with single_threaded_blas():
            unwhitening = np.linalg.inv(self._cholesky(self.words))
            return self.words.vectors() @ unwhitening.T.astype(np.float32), unwhitening

    def _fit(self, free: Factor, fixed: Factor, pool: Executor) -> None:
        cholesky = self._cholesky(fixed)
        fixed.express_in(cholesky.T, pool)
        extra_weight = 1 - self._missing_weight
        free.update(
            np.linalg.inv(cholesky), lambda rows, y: self._solve(rows, fixed.stored, extra_weight, y), pool
        )

    def _cholesky(self, fixed: Factor) -> Square:
        shared = self._missing_weight * fixed.gram + self._regularisation * np.eye(len(fixed.gram))
        return np.linalg.cholesky(shared)


def _solver(exact: bool) -> Callable[["csr_array", Float32s, float, Float32s], None]:
    if exact:
        return lambda rows, whitened, extra_weight, y: np.copyto(y, solve_rows(rows, whitened, extra_weight))
    from rtefw_plugins.latent.gradients import improve_rows

    return improve_rows


def solve_rows(matrix: "csr_array", whitened: Float32s, extra_weight: float) -> Floats:
    """The exact (n_rows, K) vectors of a sparse (n_rows, n_columns) matrix, with zeros for an empty row.

    `whitened` (n_columns, K) is the fixed factor. With F those of its rows for which a sparse row x has
    entries, and c the extra weight of an entry, y = (I + c F'F)⁻¹ F'x. Rows of equal length form a stack.
    """
    dimensions = whitened.shape[1]
    vectors = np.zeros((matrix.shape[0], dimensions))
    lengths = np.diff(matrix.indptr)
    for length in np.unique(lengths[lengths > 0]).tolist():
        rows = np.flatnonzero(lengths == length)
        step = max(_NUMBERS_AT_ONCE // (length * dimensions), 1)
        for stack in np.split(rows, range(step, len(rows), step)):
            entries = matrix.indptr[stack, None] + np.arange(length)
            others = whitened[matrix.indices[entries]].astype(np.float64)
            vectors[stack] = _solve_stack(others, matrix.data[entries][..., None], extra_weight)[..., 0]
    return vectors


def _solve_stack(f: Floats, x: Floats, extra_weight: float) -> NDArray[Any]:
    """y for `f` (n_rows, length, K) and `x` (n_rows, length, 1). A short row takes y = F'(I + c FF')⁻¹ x."""
    _, length, dimensions = f.shape
    if length < dimensions:
        return f.mT @ np.linalg.solve(np.eye(length) + extra_weight * (f @ f.mT), x)
    return np.linalg.solve(np.eye(dimensions) + extra_weight * (f.mT @ f), f.mT @ x)
