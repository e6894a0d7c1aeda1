"""The forward pass of BERT, RoBERTa and XLM-R, with the same results as in transformers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from rtefw_plugins.networks.network import Adapt, Tokens
from rtefw_plugins.networks.stack import Stack, has_plain_files


def is_bert(folder: Path, config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and {"layer_norm_eps", "type_vocab_size", "pad_token_id"} <= config.keys()
        and not config.get("is_decoder")
        and has_plain_files(folder)
    )


class Bert(Stack):
    def __init__(self, folder: Path, config: Mapping[str, Any], device: str, dtype: torch.dtype) -> None:
        super().__init__(folder, config, device, dtype)
        is_roberta = config["model_type"] != "bert"
        self._first_position = config["pad_token_id"] + 1 if is_roberta else 0
        self._pooler = "classifier.dense" if is_roberta else f"{self._prefix}pooler.dense"
        self.head = "classifier.out_proj" if is_roberta else "classifier"
        self._has_types = config["type_vocab_size"] > 1

    def _embed(self, tokens: Tokens) -> Tensor:
        positions = torch.arange(tokens.ids.shape[1], device=tokens.ids.device) + self._first_position
        types = self._embedding("token_type", tokens.types * self._has_types)
        return self._embedding("word", tokens.ids) + types + self._embedding("position", positions)

    def _attend(self, index: int, wanted: Tensor, states: Tensor, padding: Tensor, adapt: Adapt) -> Tensor:
        name = f"{self._layer_name(index)}.attention.self"
        query, key, value = (
            self._linear(f"{name}.{kind}", given, adapt).unflatten(-1, (self._heads, -1)).transpose(1, 2)
            for kind, given in (("query", wanted), ("key", states), ("value", states))
        )
        mask = ~padding[:, None, None] if padding.any() else None
        return functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)

    def _pool(self, first: Tensor, adapt: Adapt) -> Tensor:
        return self._linear(self._pooler, first, adapt).tanh()
