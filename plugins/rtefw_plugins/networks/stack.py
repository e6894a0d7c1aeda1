"""What rtefw's own forward passes share. They spare transformers' slow import, and work that is not used."""

import json
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer
from torch import Tensor
from torch.nn import functional

from rtefw_plugins.networks.network import Adapt, Network, Tokens, unadapted

_WEIGHTS, _TOKENIZER, _FIRST_NORM = "model.safetensors", "tokenizer.json", "embeddings.LayerNorm.weight"
_HAS_AVX512 = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
# transformers puts these settings above what the tokenizer's own file says.
_NORMALISING = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}


def has_plain_files(folder: Path) -> bool:
    """Whether the tokenizer is one file, and the weights another, under today's names."""
    if not all((folder / name).is_file() for name in (_WEIGHTS, _TOKENIZER)):
        return False
    with safe_open(folder / _WEIGHTS, "pt") as weights:
        return any(name.endswith(_FIRST_NORM) for name in weights.keys())  # noqa: SIM118


def plain_tokenizer(folder: Path) -> Any:
    tokenizer, file = Tokenizer.from_file(str(folder / _TOKENIZER)), folder / "tokenizer_config.json"
    if isinstance(tokenizer.normalizer, BertNormalizer) and file.is_file():
        settings = json.loads(file.read_bytes())
        for key in settings.keys() & _NORMALISING.keys():
            setattr(tokenizer.normalizer, _NORMALISING[key], settings[key])
    return tokenizer


def _product(states: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    # torch leaves float32 to MKL, which does not use AMD's AVX-512. oneDNN does, and is twice as fast.
    if _HAS_AVX512 and weight.is_cpu and weight.dtype == torch.float32 and torch.is_inference_mode_enabled():
        return functional.linear(states.to_mkldnn(), weight, bias).to_dense()
    return functional.linear(states, weight, bias)


class Stack(Network):
    """Layers as BERT has them. A subclass embeds the tokens, attends, and pools."""

    def __init__(self, folder: Path, config: Mapping[str, Any], device: str, dtype: torch.dtype) -> None:
        self.depth = config["num_hidden_layers"]
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._weights = weights = load_file(folder / _WEIGHTS, device=device)
        [self._prefix] = (name.removesuffix(_FIRST_NORM) for name in weights if name.endswith(_FIRST_NORM))
        linear = [name.removesuffix(".weight") for name, it in weights.items() if it.dim() == 2]
        self.linears = {
            name: (weights.pop(f"{name}.weight").to(dtype), weights.pop(f"{name}.bias").to(dtype))
            for name in linear
            if "embeddings" not in name and f"{name}.bias" in weights
        }

    def below(self, tokens: Tokens, layer: int) -> Tensor:
        states = self._normalise(f"{self._prefix}embeddings", self._embed(tokens))
        for index in range(layer):
            states = self._layer(index, states, states, tokens.padding, unadapted)
        return states

    def above(self, tokens: Tokens, states: Tensor, layer: int, adapt: Adapt) -> Tensor:
        for index in range(layer, self.depth):
            # Only the first token is read from the last layer.
            wanted = states[:, :1] if index == self.depth - 1 else states
            states = self._layer(index, wanted, states, tokens.padding, adapt)
        return self._linear(self.head, self._pool(states[:, 0], adapt), adapt)

    @abstractmethod
    def _embed(self, tokens: Tokens) -> Tensor: ...

    @abstractmethod
    def _attend(self, index: int, wanted: Tensor, states: Tensor, padding: Tensor, adapt: Adapt) -> Tensor:
        """What each of the wanted tokens gathers from all of them."""

    @abstractmethod
    def _pool(self, first: Tensor, adapt: Adapt) -> Tensor: ...

    def _layer(self, index: int, wanted: Tensor, states: Tensor, padding: Tensor, adapt: Adapt) -> Tensor:
        name = self._layer_name(index)
        attended = self._attend(index, wanted, states, padding, adapt)
        attended = self._linear(f"{name}.attention.output.dense", attended, adapt)
        wanted = self._normalise(f"{name}.attention.output", attended + wanted)
        inner = functional.gelu(self._linear(f"{name}.intermediate.dense", wanted, adapt))
        return self._normalise(f"{name}.output", self._linear(f"{name}.output.dense", inner, adapt) + wanted)

    def _layer_name(self, index: int) -> str:
        return f"{self._prefix}encoder.layer.{index}"

    def _embedding(self, kind: str, numbers: Tensor) -> Tensor:
        return self._weights[f"{self._prefix}embeddings.{kind}_embeddings.weight"][numbers].float()

    def _linear(self, name: str, states: Tensor, adapt: Adapt) -> Tensor:
        return adapt(name, states, _product(states, *self.linears[name]))

    def _normalise(self, name: str, states: Tensor) -> Tensor:
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"].float() for part in ("weight", "bias"))
        return functional.layer_norm(states.float(), weight.shape, weight, bias, self._epsilon)
