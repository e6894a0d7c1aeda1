"""DeBERTa-v3's forward pass, with the same results as in transformers and much less work.

transformers projects every relative position for every batch and scores each token against all 512. Here they
are projected once, and a token meets only those within reach.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from rtefw_plugins.networks.network import Adapt, Tokens, unadapted
from rtefw_plugins.networks.stack import Stack, has_plain_files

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
        and has_plain_files(folder)
    )


class Deberta(Stack):
    head = "classifier"

    def _embed(self, tokens: Tokens) -> Tensor:
        return self._embedding("word", tokens.ids)

    def _attend(self, index: int, wanted: Tensor, states: Tensor, padding: Tensor, adapt: Adapt) -> Tensor:
        name = f"{self._layer_name(index)}.attention.self"
        query, key, value = (
            self._by_head(self._linear(f"{name}.{kind}_proj", given, adapt))
            for kind, given in (("query", wanted), ("key", states), ("value", states))
        )
        scores = self._scores(index, query, key)
        if padding.any():
            scores.masked_fill_(padding[:, None], -math.inf)
        return (scores.softmax(-1) @ value).permute(1, 2, 0, 3).flatten(2)

    def _pool(self, first: Tensor, adapt: Adapt) -> Tensor:
        return functional.gelu(self._linear("pooler.dense", first, adapt))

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
                name = f"{self._layer_name(layer)}.attention.self.{kind}_proj"
                return self._by_head(self._linear(name, embedded, unadapted))[:, 0, order].transpose(1, 2)

            return [
                (table(it, "key", bucket.flip(0)), table(it, "query", bucket)) for it in range(self.depth)
            ]

    def _by_head(self, states: Tensor) -> Tensor:
        """Heads by rows by tokens by width."""
        return states.unflatten(-1, (self._heads, -1)).permute(2, 0, 1, 3).contiguous()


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
