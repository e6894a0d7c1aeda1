"""The rows of one factor, improved by conjugate gradients in compiled code. Importing this imports numba.

The system is that of `exact`: (I + c F'F) y = F'x. Each step lowers the objective, wherever it starts.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from rtefw_plugins.latent.exact import Singles
from rtefw_plugins.latent.prefetch import prefetch

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Indices = NDArray[np.int32]
Function = TypeVar("Function", bound=Callable[..., None])

_STEPS = 3
# A squared residual below this is rounding error, and dividing by it could overflow.
_SOLVED = 1e-20
_ENTRIES_AHEAD = 12
_ENTRIES_IN_CACHE = 512
_CACHE_LINE_BYTES = 64


def improve_rows(matrix: "csr_array", whitened: Singles, extra_weight: float, vectors: Singles) -> None:
    """Move each row of `vectors` towards its solution."""
    _improve(matrix.indptr, matrix.indices, matrix.data, whitened, np.float32(extra_weight), vectors)


def _compiled(function: Function) -> Function:
    # Sums may be reordered for SIMD. The order is fixed when compiling, so results still repeat.
    fast = {"reassoc", "contract"}
    return numba.njit(function, cache=True, nogil=True, forceinline=True, fastmath=fast, error_model="numpy")


@_compiled
def _improve(starts: Indices, columns: Indices, x: Singles, f: Singles, c: np.float32, y: Singles) -> None:
    size = f.shape[1]
    residual = np.empty(size, np.float32)
    direction = np.empty(size, np.float32)
    product = np.empty(size, np.float32)
    for row in range(len(y)):
        first, stop = starts[row], starts[row + 1]
        _residual(f, columns, x, first, stop, c, True, y[row], residual)
        error = np.float32(0)
        for k in range(size):
            direction[k] = residual[k]
            error += residual[k] * residual[k]
        for _ in range(_STEPS):
            if error < _SOLVED:
                break
            _residual(f, columns, x, first, stop, c, False, direction, product)
            curvature = np.float32(0)
            for k in range(size):
                curvature -= direction[k] * product[k]
            step = error / curvature
            last_error, error = error, np.float32(0)
            for k in range(size):
                y[row, k] += step * direction[k]
                residual[k] += step * product[k]
                error += residual[k] * residual[k]
            for k in range(size):
                direction[k] = residual[k] + error / last_error * direction[k]


@_compiled
def _residual(
    f: Singles,
    columns: Indices,
    x: Singles,
    first: int,
    stop: int,
    c: np.float32,
    opening: bool,
    v: Singles,
    out: Singles,
) -> None:
    """out = -(I + c F'F) v, plus F'x on a row's opening pass. Four entries at once save loads and stores."""
    size = len(v)
    share = np.float32(opening)
    uncached = opening or stop - first > _ENTRIES_IN_CACHE
    for k in range(size):
        out[k] = -v[k]
    fours_end = stop - (stop - first) % 4
    for entry in range(first, fours_end, 4):
        if uncached:
            _fetch_ahead(f, columns, entry, entry + 4)
        i0, i1, i2, i3 = columns[entry], columns[entry + 1], columns[entry + 2], columns[entry + 3]
        a0 = a1 = a2 = a3 = np.float32(0)
        for k in range(size):
            a0 += f[i0, k] * v[k]
            a1 += f[i1, k] * v[k]
            a2 += f[i2, k] * v[k]
            a3 += f[i3, k] * v[k]
        a0, a1 = share * x[entry] - c * a0, share * x[entry + 1] - c * a1
        a2, a3 = share * x[entry + 2] - c * a2, share * x[entry + 3] - c * a3
        for k in range(size):
            out[k] += a0 * f[i0, k] + a1 * f[i1, k] + a2 * f[i2, k] + a3 * f[i3, k]
    if uncached:
        _fetch_ahead(f, columns, fours_end, stop)
    for entry in range(fours_end, stop):
        i0 = columns[entry]
        a0 = np.float32(0)
        for k in range(size):
            a0 += f[i0, k] * v[k]
        a0 = share * x[entry] - c * a0
        for k in range(size):
            out[k] += a0 * f[i0, k]


@_compiled
def _fetch_ahead(f: Singles, columns: Indices, first: int, stop: int) -> None:
    """Start loading the rows of F for later entries, whose places the processor cannot guess."""
    for entry in range(first + _ENTRIES_AHEAD, min(stop + _ENTRIES_AHEAD, len(columns))):
        address = np.intp(f.ctypes.data) + columns[entry] * f.strides[0]
        for offset in range(0, f.strides[0] + _CACHE_LINE_BYTES - 1, _CACHE_LINE_BYTES):
            prefetch(address + offset)
