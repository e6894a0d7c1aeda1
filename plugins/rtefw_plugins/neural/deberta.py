"""DeBERTa-v3's forward pass, with the same results as in transformers and much less work.

transformers projects every relative position for every batch and scores each token against all 512. Here they
are projected once, a token meets only those within reach, and the last layer computes the first token alone.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from rtefw_plugins.neural.network import Adapt, Network, Tokens, unadapted

_REACH = 512
_V3 = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
    "position_buckets": 256,
    "max_position_embeddings": _REACH,
    "max_relative_positions": -1,
}


def is_v3(folder: Path, config: Mapping[str, Any]) -> bool:
    return (
        all(config.get(key) == value for key, value in _V3.items())
        and all(kind in config.get("pos_att_type", ()) for kind in ("c2p", "p2c"))
        and not config.get("conv_kernel_size")
        and config.get("embedding_size") in (None, config["hidden_size"])
        and all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json"))
    )


class Deberta(Network):
    head = "classifier"

    def __init__(self, folder: Path, config: Mapping[str, Any], device: str, dtype: torch.dtype) -> None:
        self.depth = config["num_hidden_layers"]
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._weights = weights = load_file(folder / "model.safetensors", device=device)
        linear = [name.removesuffix(".weight") for name, it in weights.items() if it.dim() == 2]
        self.linears = {
            name: (weights.pop(f"{name}.weight").to(dtype), weights.pop(f"{name}.bias").to(dtype))
            for name in linear
            if "embeddings" not in name
        }

    def below(self, tokens: Tokens, layer: int) -> Tensor:
        embedded = self._weights["deberta.embeddings.word_embeddings.weight"][tokens.ids]
        states = self._normalise("deberta.embeddings", embedded.float())
        for index in range(layer):
            states = self._layer(index, states, tokens.padding, unadapted)
        return states

    def above(self, tokens: Tokens, states: Tensor, layer: int, adapt: Adapt) -> Tensor:
        for index in range(layer, self.depth):
            states = self._layer(index, states, tokens.padding, adapt)
        pooled = functional.gelu(self._linear("pooler.dense", states[:, 0], adapt))
        return self._linear(self.head, pooled, adapt)

    def _layer(self, index: int, states: Tensor, padding: Tensor, adapt: Adapt) -> Tensor:
        name = f"deberta.encoder.layer.{index}"
        wanted = states[:, :1] if index == self.depth - 1 else states
        query = self._by_head(self._linear(f"{name}.attention.self.query_proj", wanted, adapt))
        key = self._by_head(self._linear(f"{name}.attention.self.key_proj", states, adapt))
        value = self._by_head(self._linear(f"{name}.attention.self.value_proj", states, adapt))
        scores = self._scores(index, query, key)
        if padding.any():
            scores.masked_fill_(padding[:, None], -math.inf)
        attended = (scores.softmax(-1) @ value).permute(1, 2, 0, 3).flatten(2)
        attended = self._linear(f"{name}.attention.output.dense", attended, adapt)
        wanted = self._normalise(f"{name}.attention.output", attended + wanted)
        inner = functional.gelu(self._linear(f"{name}.intermediate.dense", wanted, adapt))
        return self._normalise(f"{name}.output", self._linear(f"{name}.output.dense", inner, adapt) + wanted)

    def _scores(self, index: int, query: Tensor, key: Tensor) -> Tensor:
        """Content against content, content against position, and position against content."""
        length = key.shape[2]
        keys, queries = (
            table[..., _REACH - length : _REACH + length - 1] for table in self._positions[index]
        )
        scores = query @ key.transpose(-1, -2)
        scores += _by_distance(query, keys)
        scores += _by_distance(key, queries)[..., : query.shape[2]].transpose(-1, -2)
        return scores.mul_(1 / math.sqrt(3 * key.shape[-1]))

    @cached_property
    def _positions(self) -> list[tuple[Tensor, Tensor]]:
        """For each layer, the keys of the distances from 511 down to -511, and the queries from -511 up."""
        distance = torch.arange(-511, 512)
        far = torch.ceil(torch.log(distance.abs() / 128) / math.log(511 / 128) * 127) + 128
        bucket = torch.where(distance.abs() <= 128, distance, far * distance.sign()).long() + 256
        with torch.inference_mode(False), torch.no_grad():
            embedded = self._weights["deberta.encoder.rel_embeddings.weight"].float()
            embedded = self._normalise("deberta.encoder", embedded)[None]

            def table(layer: int, kind: str, order: Tensor) -> Tensor:
                name = f"deberta.encoder.layer.{layer}.attention.self.{kind}_proj"
                return self._by_head(self._linear(name, embedded, unadapted))[:, 0, order].transpose(1, 2)

            return [
                (table(it, "key", bucket.flip(0)), table(it, "query", bucket)) for it in range(self.depth)
            ]

    def _by_head(self, states: Tensor) -> Tensor:
        """Heads by rows by tokens by width."""
        return states.unflatten(-1, (self._heads, -1)).permute(2, 0, 1, 3).contiguous()

    def _linear(self, name: str, states: Tensor, adapt: Adapt) -> Tensor:
        return adapt(name, states, functional.linear(states, *self.linears[name]))

    def _normalise(self, name: str, states: Tensor) -> Tensor:
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"].float() for part in ("weight", "bias"))
        return functional.layer_norm(states.float(), weight.shape, weight, bias, self._epsilon)


def _by_distance(vectors: Tensor, table: Tensor) -> Tensor:
    """At [i, j], the product of vector i and the table's column j - i, counted from its middle."""
    heads, rows, count, _ = vectors.shape
    width = table.shape[-1]
    length = (width + 1) // 2
    products = (vectors.flatten(1, 2) @ table).view(heads, rows, count * width)
    if count == 1:
        return products[:, :, None, length - 1 :]
    # Read back in rows one shorter, each row starts one column earlier than the last.
    return products[..., length - 1 : -1].unflatten(-1, (count, width - 1))[..., :length]
