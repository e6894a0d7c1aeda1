"""The rows of one factor, solved exactly.

With F the rows of the whitened other factor that a sparse row x has entries for, and c the extra weight
of an entry, the row's vector is y = (I + c F'F)^-1 F'x, which is also F'(I + c FF')^-1 x.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Singles = NDArray[np.float32]

_NUMBERS_AT_ONCE = 2**19


def solve_rows(matrix: "csr_array", whitened: Singles, extra_weight: float) -> Floats:
    """y for each row of the matrix, and zeros for an empty row. Rows of one length are solved as a stack."""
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
    _, length, dimensions = f.shape
    if length < dimensions:
        return f.mT @ np.linalg.solve(np.eye(length) + extra_weight * (f @ f.mT), x)
    return np.linalg.solve(np.eye(dimensions) + extra_weight * (f.mT @ f), f.mT @ x)
