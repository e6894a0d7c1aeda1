"""Kernel ridge regression, read as a Gaussian process so that it also tells how much it knows."""

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]


class KernelRidge:
    """The posterior after seeing `targets`, each with its own variance of `noise`.

    `kernel` has the shape (seen, seen), `noise` (seen,), and `targets` (seen,) or (seen, outputs).
    The methods take `cross`, of shape (new, seen): the kernel between new rows and those that were seen.
    Call them under `single_threaded_blas` for the same bits on any number of threads.
    """

    def __init__(self, kernel: _Floats, targets: _Floats, noise: _Floats) -> None:
        self._targets, self._noise = targets, noise
        self._whitener = np.linalg.inv(np.linalg.cholesky(kernel + np.diag(noise))).T
        self._weights = self._whitener @ (self._whitener.T @ targets)

    def mean(self, cross: _Floats) -> _Floats:
        """Shape (new,) or (new, outputs), like the targets."""
        return cross @ self._weights

    def explained(self, cross: _Floats) -> _Floats:
        """A matrix E of shape (new, seen), such that the covariance of the new rows has fallen by E @ E.T."""
        return cross @ self._whitener

    def left_out(self) -> tuple[_Floats, _Floats]:
        """For a single column of targets: each seen row's mean and variance, given all the others."""
        precisions = np.square(self._whitener).sum(axis=1)
        return self._targets - self._weights / precisions, 1 / precisions - self._noise
