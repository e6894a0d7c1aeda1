"""Forward passes of BERT, RoBERTa, XLM-R and DeBERTa-v3, with the same results as in transformers.

They spare a command the 2 s that transformers takes to import, and skip work whose result is not used. NLI
is 1.4 to 2.3 times as fast as through sentence-transformers (docs/benchmarks.md).

In shapes, B is the number of rows, T of tokens and H of heads, and D is the width.
"""

import json
import math
from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer
from torch import Tensor
from torch.nn import functional

from rtefw_plugins.networks.network import Adapt, Network, Tokens, best_device, unadapted

_WEIGHTS, _TOKENIZER, _FIRST_NORM = "model.safetensors", "tokenizer.json", "embeddings.LayerNorm.weight"
_HAS_AVX512 = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
# transformers puts these settings above what the tokenizer's own file says.
_NORMALISING = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}
_MAX_DISTANCE = 512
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
    "max_position_embeddings": _MAX_DISTANCE,
    "max_relative_positions": -1,
}


def own_forward_pass(folder: Path, config: Mapping[str, Any]) -> "type[Transformer] | None":
    """The class that can run this model, if there is one. Otherwise transformers must run it."""
    kind = Deberta if _is_deberta_v3(config) else Bert if _is_bert(config) else None
    if not kind or not all((folder / name).is_file() for name in (_WEIGHTS, _TOKENIZER)):
        return None
    # Old checkpoints name a layer norm's weights `gamma` and `beta`.
    with safe_open(folder / _WEIGHTS, "pt") as weights:
        return kind if any(name.endswith(_FIRST_NORM) for name in weights.keys()) else None  # noqa: SIM118


def _is_bert(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and {"layer_norm_eps", "type_vocab_size", "pad_token_id"} <= config.keys()
        and not config.get("is_decoder")
    )


def _is_deberta_v3(config: Mapping[str, Any]) -> bool:
    return (
        all(config.get(key) == value for key, value in _V3.items())
        and all(kind in config.get("pos_att_type", ()) for kind in ("c2p", "p2c"))
        and not config.get("conv_kernel_size")
        and config.get("embedding_size") in (None, config["hidden_size"])
    )


def plain_tokenizer(folder: Path) -> Any:
    tokenizer, file = Tokenizer.from_file(str(folder / _TOKENIZER)), folder / "tokenizer_config.json"
    if isinstance(tokenizer.normalizer, BertNormalizer) and file.is_file():
        settings = json.loads(file.read_bytes())
        for key in settings.keys() & _NORMALISING.keys():
            setattr(tokenizer.normalizer, _NORMALISING[key], settings[key])
    return tokenizer


def _matmul(states: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    # torch leaves float32 to MKL, which does not use AMD's AVX-512. oneDNN does, and is twice as fast.
    if _HAS_AVX512 and weight.is_cpu and weight.dtype == torch.float32 and torch.is_inference_mode_enabled():
        return functional.linear(states.to_mkldnn(), weight, bias).to_dense()
    return functional.linear(states, weight, bias)


class Transformer(Network):
    """An encoder with BERT's blocks. A subclass supplies the embeddings, the attention and the pooler."""

    def __init__(self, folder: Path, config: Mapping[str, Any], dtype: torch.dtype) -> None:
        self.depth = config["num_hidden_layers"]
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._weights = weights = load_file(folder / _WEIGHTS, device=best_device())
        [self._prefix] = (name.removesuffix(_FIRST_NORM) for name in weights if name.endswith(_FIRST_NORM))
        linear = [name.removesuffix(".weight") for name in weights if weights[name].dim() == 2]
        self.linears = {
            name: (weights.pop(f"{name}.weight").to(dtype), weights.pop(f"{name}.bias").to(dtype))
            for name in linear
            if "embeddings" not in name and f"{name}.bias" in weights
        }

    def below(self, tokens: Tokens, layer: int) -> Tensor:
        states = self._layer_norm(f"{self._prefix}embeddings", self._embed(tokens))
        for index in range(layer):
            states = self._layer(index, states, states, tokens.padding, unadapted)
        return states

    def above(self, tokens: Tokens, states: Tensor, layer: int, adapt: Adapt) -> Tensor:
        for index in range(layer, self.depth):
            # Only the first token is read from the last layer.
            queries = states[:, :1] if index == self.depth - 1 else states
            states = self._layer(index, queries, states, tokens.padding, adapt)
        return self._linear(self.head, self._pool(states[:, 0], adapt), adapt)

    @abstractmethod
    def _embed(self, tokens: Tokens) -> Tensor: ...

    @abstractmethod
    def _attend(self, index: int, queries: Tensor, states: Tensor, padding: Tensor, adapt: Adapt) -> Tensor:
        """Self-attention from `queries` (B, T or 1, D) to `states` (B, T, D). `padding` is (B, T)."""

    @abstractmethod
    def _pool(self, first: Tensor, adapt: Adapt) -> Tensor: ...

    def _layer(self, index: int, queries: Tensor, states: Tensor, padding: Tensor, adapt: Adapt) -> Tensor:
        name = self._layer_name(index)
        attended = self._attend(index, queries, states, padding, adapt)
        attended = self._linear(f"{name}.attention.output.dense", attended, adapt)
        queries = self._layer_norm(f"{name}.attention.output", attended + queries)
        inner = functional.gelu(self._linear(f"{name}.intermediate.dense", queries, adapt))
        return self._layer_norm(
            f"{name}.output", self._linear(f"{name}.output.dense", inner, adapt) + queries
        )

    def _layer_name(self, index: int) -> str:
        return f"{self._prefix}encoder.layer.{index}"

    def _embedding(self, kind: str, numbers: Tensor) -> Tensor:
        return self._weights[f"{self._prefix}embeddings.{kind}_embeddings.weight"][numbers].float()

    def _linear(self, name: str, states: Tensor, adapt: Adapt) -> Tensor:
        return adapt(name, states, _matmul(states, *self.linears[name]))

    def _layer_norm(self, name: str, states: Tensor) -> Tensor:
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"].float() for part in ("weight", "bias"))
        return functional.layer_norm(states.float(), weight.shape, weight, bias, self._epsilon)


class Bert(Transformer):
    """BERT, RoBERTa or XLM-R."""

    def __init__(self, folder: Path, config: Mapping[str, Any], dtype: torch.dtype) -> None:
        super().__init__(folder, config, dtype)
        is_roberta = config["model_type"] != "bert"
        self._first_position = config["pad_token_id"] + 1 if is_roberta else 0
        self._pooler = "classifier.dense" if is_roberta else f"{self._prefix}pooler.dense"
        self.head = "classifier.out_proj" if is_roberta else "classifier"
        self._has_types = config["type_vocab_size"] > 1

    def _embed(self, tokens: Tokens) -> Tensor:
        positions = torch.arange(tokens.ids.shape[1], device=tokens.ids.device) + self._first_position
        types = self._embedding("token_type", tokens.types * self._has_types)
        return self._embedding("word", tokens.ids) + types + self._embedding("position", positions)

    def _attend(self, index: int, queries: Tensor, states: Tensor, padding: Tensor, adapt: Adapt) -> Tensor:
        name = f"{self._layer_name(index)}.attention.self"
        query, key, value = (
            self._linear(f"{name}.{kind}", inputs, adapt).unflatten(-1, (self._heads, -1)).transpose(1, 2)
            for kind, inputs in (("query", queries), ("key", states), ("value", states))
        )
        mask = ~padding[:, None, None] if padding.any() else None
        return functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)

    def _pool(self, first: Tensor, adapt: Adapt) -> Tensor:
        return self._linear(self._pooler, first, adapt).tanh()


class Deberta(Transformer):
    """DeBERTa-v3, with its disentangled attention (He et al. 2021).

    transformers projects every relative position for every batch, and scores each token against all 512.
    Here they are projected once, and a token is scored only against the distances that occur.
    """

    head = "classifier"

    def _embed(self, tokens: Tokens) -> Tensor:
        return self._embedding("word", tokens.ids)

    def _attend(self, index: int, queries: Tensor, states: Tensor, padding: Tensor, adapt: Adapt) -> Tensor:
        name = f"{self._layer_name(index)}.attention.self"
        query, key, value = (
            self._split_heads(self._linear(f"{name}.{kind}_proj", inputs, adapt))
            for kind, inputs in (("query", queries), ("key", states), ("value", states))
        )
        scores = self._scores(index, query, key)
        if padding.any():
            scores.masked_fill_(padding[:, None], -math.inf)
        return (scores.softmax(-1) @ value).permute(1, 2, 0, 3).flatten(2)

    def _pool(self, first: Tensor, adapt: Adapt) -> Tensor:
        return functional.gelu(self._linear("pooler.dense", first, adapt))

    def _scores(self, index: int, query: Tensor, key: Tensor) -> Tensor:
        """(H, B, n_queries, T): content-to-content, content-to-position and position-to-content scores."""
        length = key.shape[2]
        distances = slice(_MAX_DISTANCE - length, _MAX_DISTANCE + length - 1)
        keys, queries = (table[..., distances] for table in self._positions[index])
        scores = query @ key.transpose(-1, -2)
        scores += _by_distance(query, keys)
        scores += _by_distance(key, queries)[..., : query.shape[2]].transpose(-1, -2)
        return scores.mul_(1 / math.sqrt(3 * key.shape[-1]))

    @cached_property
    def _positions(self) -> list[tuple[Tensor, Tensor]]:
        """For each layer, the keys of the distances from 511 down to -511, and the queries from -511 up."""
        # Distances up to 128 have a bucket each, and longer ones share buckets on a log scale.
        distance = torch.arange(-511, 512)
        far = torch.ceil(torch.log(distance.abs() / 128) / math.log(511 / 128) * 127) + 128
        bucket = torch.where(distance.abs() <= 128, distance, far * distance.sign()).long() + 256
        with torch.inference_mode(False), torch.no_grad():
            embedded = self._weights["deberta.encoder.rel_embeddings.weight"].float()
            embedded = self._layer_norm("deberta.encoder", embedded)[None]

            def table(layer: int, kind: str, order: Tensor) -> Tensor:
                name = f"{self._layer_name(layer)}.attention.self.{kind}_proj"
                return self._split_heads(self._linear(name, embedded, unadapted))[:, 0, order].transpose(1, 2)

            return [
                (table(layer, "key", bucket.flip(0)), table(layer, "query", bucket))
                for layer in range(self.depth)
            ]

    def _split_heads(self, states: Tensor) -> Tensor:
        """From (B, T, D) to (H, B, T, D / H)."""
        return states.unflatten(-1, (self._heads, -1)).permute(2, 0, 1, 3).contiguous()


def _by_distance(vectors: Tensor, table: Tensor) -> Tensor:
    """(H, B, n, T) scores from `vectors` (H, B, n, D / H) and a `table` (H, D / H, 2T - 1) of distances.

    At [i, j] is the product of vector i and the table's column j - i, counted from its middle.
    """
    heads, rows, count, _ = vectors.shape
    width = table.shape[-1]
    length = (width + 1) // 2
    products = (vectors.flatten(1, 2) @ table).view(heads, rows, count * width)
    if count == 1:
        return products[:, :, None, length - 1 :]
    # Skewing: viewed in rows that are one shorter, each row starts one column earlier than the last.
    return products[..., length - 1 : -1].unflatten(-1, (count, width - 1))[..., :length]
