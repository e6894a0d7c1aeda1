"""The rows of one factor, improved by conjugate gradients in compiled code. Importing this imports numba.

The system is that of `exact`: (I + c F'F) y = F'x. Each step lowers the objective, wherever it starts.
"""

from typing import TYPE_CHECKING, Any

import numba
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Singles = NDArray[np.float32]

_STEPS = 3
# A squared residual below this is rounding error, and dividing by it could overflow.
_SOLVED = 1e-20

# Sums may be reordered for SIMD. The order is fixed when compiling, so results still repeat.
_compiled: Any = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")


def improve_rows(matrix: "csr_array", whitened: Singles, extra_weight: float, vectors: Singles) -> None:
    """Move each row of `vectors` towards its solution."""
    _improve(matrix.indptr, matrix.indices, matrix.data, whitened, np.float32(extra_weight), vectors)


@_compiled
def _improve(
    starts: NDArray[np.int32], columns: NDArray[np.int32], x: Singles, f: Singles, c: np.float32, y: Singles
) -> None:
    size = f.shape[1]
    residual = np.empty(size, np.float32)
    direction = np.empty(size, np.float32)
    product = np.empty(size, np.float32)
    for row in range(len(y)):
        first, stop = starts[row], starts[row + 1]
        _residual(f, columns, x, first, stop, c, np.float32(1), y[row], residual)
        error = np.float32(0)
        for k in range(size):
            direction[k] = residual[k]
            error += residual[k] * residual[k]
        for _ in range(_STEPS):
            if error < _SOLVED:
                break
            _residual(f, columns, x, first, stop, c, np.float32(0), direction, product)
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
    columns: NDArray[np.int32],
    x: Singles,
    first: int,
    stop: int,
    c: np.float32,
    share: np.float32,
    v: Singles,
    out: Singles,
) -> None:
    """out = share F'x - (I + c F'F) v. Four rows of F go at once, which saves most loads and stores."""
    size = len(v)
    for k in range(size):
        out[k] = -v[k]
    fours_end = stop - (stop - first) % 4
    for entry in range(first, fours_end, 4):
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
    for entry in range(fours_end, stop):
        i0 = columns[entry]
        a0 = np.float32(0)
        for k in range(size):
            a0 += f[i0, k] * v[k]
        a0 = share * x[entry] - c * a0
        for k in range(size):
            out[k] += a0 * f[i0, k]
