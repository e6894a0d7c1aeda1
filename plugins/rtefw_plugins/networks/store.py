"""A network's outputs in the cache: nothing is computed twice, and long work resumes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Cache

Vectors = NDArray[np.float32]

T = TypeVar("T")
Compute = Callable[[list[T]], Iterable[tuple[list[int], Vectors]]]
"""From items to batches of their positions and vectors."""

NETWORKS = Cache("networks")
"""Outputs and checkpoints. Their keys hold no digest of the code, so they outlive an edit to it."""


@dataclass(frozen=True)
class Store:
    model: str
    """Names the plugin, its version, the weights and the precision."""

    def vectors(self, items: Iterable[T], compute: Compute[T], description: str) -> dict[T, Vectors]:
        return NETWORKS.vectors(self.model, items, compute, description)
