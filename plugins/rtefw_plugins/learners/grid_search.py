"""Finding the most accurate cell of a grid of C and gamma."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np

from rtefw.plugin import Floats

Cell = tuple[int, int]
"""A position among the values of C, and one among those of gamma."""

# In standard errors of the accuracy over all folds.
_NEAR = 0.7
_HOPELESS = 1.5


class GridSearch:
    def __init__(
        self,
        c_values: Sequence[float],
        gamma_values: Sequence[float],
        fold_sizes: Sequence[int],
        try_cell: Callable[[Cell, int], tuple[int, Floats]],
        advance: Callable[[float], None],
    ) -> None:
        """`try_cell` trains a cell without one fold, and gives its hits and its margins on that fold."""
        self._c_values, self._gamma_values, self._fold_sizes = c_values, gamma_values, fold_sizes
        self._try_cell, self._advance = try_cell, advance
        self._grid = list(product(range(len(c_values)), range(len(gamma_values))))
        self._hits: dict[Cell, list[int]] = defaultdict(list)
        self._margins: dict[Cell, list[Floats]] = defaultdict(list)

    def full(self) -> Cell:
        self._score(self._grid, len(self._fold_sizes))
        return self._ranked()[0]

    def fast(self) -> Cell:
        self._score(
            [
                it
                for it in self._grid
                if abs(math.log2(self._c_values[it[0]] * self._gamma_values[it[1]])) < 1 and it[1] > 5
            ]
            or self._grid,
            len(self._fold_sizes),
        )
        return self._ranked()[0]

    def margins(self, cell: Cell) -> Floats:
        """A finished cell's held-out margins, fold after fold."""
        return np.vstack(self._margins[cell])

    def _ranked(self) -> list[Cell]:
        """The finished cells, best first. Of equals, the one with the smallest C, then gamma, comes first."""
        finished = [cell for cell, hits in self._hits.items() if len(hits) == len(self._fold_sizes)]
        return sorted(finished, key=lambda cell: (-sum(self._hits[cell]), cell))

    def _score(self, cells: Iterable[Cell], folds: int) -> None:
        """Bring each cell up to this number of folds."""
        from joblib import Parallel, delayed

        # The dearest first, so that no core is left alone with one at the end.
        work = [
            (cell, fold)
            for cell in sorted(cells, reverse=True)
            for fold in range(len(self._hits[cell]), folds)
        ]
        results = Parallel(prefer="threads", return_as="generator")(
            delayed(self._try_cell)(*it) for it in work
        )
        for (cell, _), (hits, margins) in zip(work, results, strict=True):
            self._hits[cell].append(hits)
            self._margins[cell].append(margins)
            self._advance(1)
