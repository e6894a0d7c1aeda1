"""The interface of a network that can be run and fine-tuned, and loading one through transformers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

Adapt = Callable[[str, Tensor, Tensor], Tensor]
"""A hook on linear layers: from a layer's name, its input and its output to the output to use instead."""


def unadapted(_name: str, _inputs: Tensor, output: Tensor) -> Tensor:
    return output


class Encoded(NamedTuple):
    ids: list[int]
    types: list[int]


class Tokens(NamedTuple):
    """A padded batch. Each tensor is (n_rows, n_tokens)."""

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
    """The weight and bias of each linear layer. Its name holds the number of the block that it is in."""
    head: str
    """The name of the linear layer that gives the logits."""

    @abstractmethod
    def below(self, tokens: Tokens, layer: int) -> Tensor:
        """The hidden states that enter this layer, (n_rows, n_tokens, width). Fine-tuning reuses them."""

    @abstractmethod
    def above(self, tokens: Tokens, states: Tensor, layer: int, adapt: Adapt) -> Tensor:
        """The (n_rows, n_outputs) logits, from the hidden states that enter this layer."""


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def without_truncation(tokenizer: Any) -> Any:
    """The tokenizer, without the truncation and padding that its file may ask for."""
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


@contextmanager
def _quietly() -> Iterator[None]:
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


@_quietly()
def pretrained(folder: Path, kind: str) -> tuple[Any, Any]:
    """The tokenizer and the model, on the best device. `kind` names an auto class, such as `AutoModel`."""
    import transformers

    safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
    model, report = getattr(transformers, kind).from_pretrained(
        folder,
        use_safetensors=True,
        # Left open, the model's config could name a kernel to download and run.
        attn_implementation="eager",
        dtype=torch.float32,
        output_loading_info=True,
        **safely,
    )
    # transformers fills a missing weight with random numbers. A bare encoder's pooler is not used.
    unused = ("pooler.",) if kind == "AutoModel" else ()
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
        raise KeyError(missing[0])
    return tokenizer, model.to(best_device()).eval().requires_grad_(False)
