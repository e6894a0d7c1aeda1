"""Finding the most accurate cell of a grid of C and gamma."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np

from rtefw.plugin import Floats, in_parallel

Cell = tuple[int, int]
"""A position among the values of C, and one among those of gamma."""

_START_C, _START_GAMMA = 8, 0.5
# Good cells lie along a ridge on which C rises as gamma falls, so its two directions count as steps too.
_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))
_LEADERS = 2
# How many hits a cell may trail the leader by, for each square root of the pairs still to be scored.
_ALLOWANCE = 0.45


class GridSearch:
    def __init__(
        self,
        c_values: Sequence[float],
        gamma_values: Sequence[float],
        fold_sizes: Sequence[int],
        try_cell: Callable[[tuple[Cell, int]], tuple[int, Floats]],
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
        """Climb from the middle of the useful range, trying the neighbours of the best cells found so far."""
        start = _nearest(self._c_values, _START_C), _nearest(self._gamma_values, _START_GAMMA)
        self._score([start], len(self._fold_sizes))
        explored: set[Cell] = set()
        while promising := [cell for cell in self._ranked()[:_LEADERS] if cell not in explored]:
            explored.add(cell := promising[0])
            around = ((cell[0] + up, cell[1] + across) for up, across in _STEPS)
            self._race([it for it in around if it in self._grid and it not in self._hits])
        return self._ranked()[0]

    def _race(self, cells: list[Cell]) -> None:
        """Score the cells fold by fold, dropping each as soon as it is too far behind to catch up."""
        leader = self._hits[self._ranked()[0]]
        for done in range(1, len(self._fold_sizes) + 1):
            self._score(cells, done)
            allowance = _ALLOWANCE * math.sqrt(sum(self._fold_sizes[done:]))
            cells = [cell for cell in cells if sum(leader[:done]) - sum(self._hits[cell]) <= allowance]

    def margins(self, cell: Cell) -> Floats:
        """A finished cell's held-out margins, fold after fold."""
        return np.vstack(self._margins[cell])

    def _ranked(self) -> list[Cell]:
        """The finished cells, best first. Of equals, the one with the smallest C, then gamma, comes first."""
        finished = [cell for cell, hits in self._hits.items() if len(hits) == len(self._fold_sizes)]
        return sorted(finished, key=lambda cell: (-sum(self._hits[cell]), cell))

    def _score(self, cells: Iterable[Cell], folds: int) -> None:
        """Bring each cell up to this number of folds."""
        # The dearest first, so that no core is left alone with one at the end.
        work = [
            (cell, fold)
            for cell in sorted(cells, reverse=True)
            for fold in range(len(self._hits[cell]), folds)
        ]
        results = in_parallel(self._try_cell, work, threads=True)
        for (cell, _), (hits, margins) in zip(work, results, strict=True):
            self._hits[cell].append(hits)
            self._margins[cell].append(margins)
            self._advance(1)


def _nearest(values: Sequence[float], wanted: float) -> int:
    return min(range(len(values)), key=lambda index: abs(math.log(values[index] / wanted)))
