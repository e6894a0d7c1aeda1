"""What a classifier of token sequences must offer, to be run and to be fine-tuned."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

Adapt = Callable[[str, Tensor, Tensor], Tensor]
"""From the name, the input and the output of a linear map to the output to use instead."""


def unadapted(_name: str, _given: Tensor, output: Tensor) -> Tensor:
    return output


class Encoded(NamedTuple):
    ids: list[int]
    types: list[int]


class Tokens(NamedTuple):
    """Rows by positions."""

    ids: Tensor
    types: Tensor
    padding: Tensor

    @classmethod
    def of(cls, rows: Sequence[Encoded], pad_id: int, device: str) -> "Tokens":
        def padded(lists: Sequence[list[int]]) -> Tensor:
            return pad_sequence(list(map(torch.tensor, lists)), True, -1).to(device)

        ids, types = (padded(lists) for lists in zip(*rows, strict=True))
        return cls(ids.masked_fill(ids < 0, pad_id), types.clamp(min=0), ids < 0)


class Network(ABC):
    depth: int
    linears: dict[str, tuple[Tensor, Tensor | None]]
    """The weight and bias of each linear map. The name of one in a layer holds that layer's number."""
    head: str
    """The name of the linear map that gives the logits."""

    @abstractmethod
    def below(self, tokens: Tokens, layer: int) -> Tensor:
        """Whatever `above` needs from the layers under this one, as rows by positions by values."""

    @abstractmethod
    def above(self, tokens: Tokens, states: Tensor, layer: int, adapt: Adapt) -> Tensor:
        """The logits."""
