"""Alternating least squares for X ≈ QP', with a row of Q for each text and a row of P for each word.

While one factor F is fixed, all rows of the other share the matrix G = w F'F + λI. In coordinates where
G is the identity ("whitened"), a row's system involves nothing but the row's own few entries.
"""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import single_threaded_blas
from rtefw_plugins.latent.exact import Singles, solve_rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Square = NDArray[np.floating[Any]]
"""K by K, in double precision."""
Update = Callable[["csr_array", Singles, float, Singles], None]

_INITIAL_SPREAD = 0.01
# Blocks depend on the matrix alone, so that sums round alike on any number of threads.
_WORK_IN_BLOCK = 2**15
_WORK_OF_ROW = 8


class Factor:
    """Vectors, left in the coordinates last needed: the true ones are `stored` times a basis."""

    def __init__(self, matrix: "csr_array", start: Singles) -> None:
        work = matrix.indptr + _WORK_OF_ROW * np.arange(len(matrix.indptr))
        cuts = np.unique([*np.searchsorted(work, range(0, work[-1], _WORK_IN_BLOCK)), len(start)])
        self._blocks = [(matrix[first:stop], start[first:stop]) for first, stop in pairwise(cuts)]
        self.stored = start
        self._basis: Square = np.eye(start.shape[1])
        self.gram: Square = np.zeros_like(self._basis)
        """F'F, as of the last `update`."""

    def vectors(self) -> Singles:
        return self.stored @ self._basis.astype(np.float32)

    def update(self, basis: Square, improve: Callable[["csr_array", Singles], None], pool: Executor) -> None:
        """Change to `basis` and improve the rows there, a block at a time while it is in the cache."""
        change = self._change_to(basis)

        def work(block: tuple["csr_array", Singles]) -> Singles:
            rows, stored = block
            stored[:] = stored @ change
            improve(rows, stored)
            return stored.T @ stored

        self.gram = basis.T @ sum(pool.map(work, self._blocks), np.zeros_like(basis)) @ basis

    def express_in(self, basis: Square, pool: Executor) -> None:
        change = self._change_to(basis)
        list(pool.map(lambda block: np.copyto(block[1], block[1] @ change), self._blocks))

    def _change_to(self, basis: Square) -> Singles:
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
        self._update = _solver(exact)

    def alternate(self, threads: int) -> None:
        """Fit the texts to the words, then the words to the texts."""
        with single_threaded_blas(), ThreadPoolExecutor(threads) as pool:
            self._fit(self.texts, self.words, pool)
            self._fit(self.words, self.texts, pool)

    def whitened_words(self) -> tuple[Singles, Square]:
        """P in whitened coordinates, and the matrix that turns a text solved there into its row of Q."""
        with single_threaded_blas():
            back = np.linalg.inv(self._cholesky(self.words))
            return self.words.vectors() @ back.T.astype(np.float32), back

    def _fit(self, free: Factor, fixed: Factor, pool: Executor) -> None:
        cholesky = self._cholesky(fixed)
        fixed.express_in(cholesky.T, pool)
        extra_weight = 1 - self._missing_weight
        free.update(
            np.linalg.inv(cholesky), lambda rows, y: self._update(rows, fixed.stored, extra_weight, y), pool
        )

    def _cholesky(self, fixed: Factor) -> Square:
        shared = self._missing_weight * fixed.gram + self._regularisation * np.eye(len(fixed.gram))
        return np.linalg.cholesky(shared)


def _solver(exact: bool) -> Update:
    if exact:
        return lambda rows, whitened, extra_weight, y: np.copyto(y, solve_rows(rows, whitened, extra_weight))
    from rtefw_plugins.latent.gradients import improve_rows

    return improve_rows
