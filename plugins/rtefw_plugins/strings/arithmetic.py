"""Division, with the values that the features take at zero."""

import numpy as np
from numpy.typing import ArrayLike

from rtefw.plugin import Floats


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """part / whole, and 0 where the whole is empty."""
    return np.divide(part, whole, out=np.zeros(np.shape(whole)), where=np.not_equal(whole, 0))


def reciprocal(distance: ArrayLike) -> Floats:
    """1 / distance, and 2 at distance zero, as the paper has it for the length difference."""
    return np.divide(1, distance, out=np.full(np.shape(distance), 2.0), where=np.not_equal(distance, 0))
