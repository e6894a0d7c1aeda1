"""Any sequence classifier that transformers knows."""

import threading
from contextlib import ExitStack
from functools import partial
from typing import Any

import torch
from torch import Tensor

from rtefw_plugins.networks.network import Adapt, Network, Tokens


class AnyArchitecture(Network):
    def __init__(self, model: Any, takes_types: bool, dtype: torch.dtype) -> None:
        self._model, self._takes_types = model, takes_types
        self._modules = {
            name: it.to(dtype) for name, it in model.named_modules() if isinstance(it, torch.nn.Linear)
        }
        self.depth = model.config.num_hidden_layers
        self.linears = {name: (it.weight, it.bias) for name, it in self._modules.items()}
        *_, self.head = (name for name, it in self._modules.items() if it.out_features == model.num_labels)
        self._hooked = threading.Lock()

    def below(self, tokens: Tokens, layer: int) -> Tensor:
        # The model cannot be entered halfway, so there is nothing to keep.
        return tokens.ids.new_empty((*tokens.ids.shape, 0), dtype=torch.float32)

    def above(self, tokens: Tokens, states: Tensor, layer: int, adapt: Adapt) -> Tensor:
        def hook(name: str, _module: object, given: tuple[Tensor], output: Tensor) -> Tensor:
            return adapt(name, given[0], output)

        types = {"token_type_ids": tokens.types} if self._takes_types else {}
        with self._hooked, ExitStack() as hooks:
            for name, module in self._modules.items():
                hooks.enter_context(module.register_forward_hook(partial(hook, name)))
            return self._model(input_ids=tokens.ids, attention_mask=(~tokens.padding).long(), **types).logits
