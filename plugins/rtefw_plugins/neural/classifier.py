"""An NLI model that runs on pairs of texts, and the adapter that fine-tunes it. This imports torch."""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rtefw.plugin import RtefwError
from rtefw_plugins.networks.forward import own_forward_pass, plain_tokenizer
from rtefw_plugins.networks.hub import ModelFiles, Vectors, loading
from rtefw_plugins.networks.network import (
    Adapt,
    Encoded,
    Network,
    Tokens,
    best_device,
    pretrained,
    unadapted,
    without_truncation,
)

_RELATIONS = ("entail", "neutral", "contradict")
_MATCH_NOTHING = "(?!)"
# On a CPU, a small batch stays in the caches.
_TOKENS_AT_ONCE = {"cpu": 1024, "cuda": 16384}
# The new head starts from the NLI logits, scaled down as they would be overconfident about an answer's label.
_HEAD_SCALE = 0.3


class Classifier:
    network: Network

    def __init__(self, folder: Path, precision: str) -> None:
        self.device = best_device()
        reduced = precision == "bfloat16" or (precision == "auto" and _has_bfloat16(self.device))
        self.dtype = torch.bfloat16 if reduced else torch.float32
        with loading(folder):
            config = json.loads((folder / "config.json").read_bytes())
        self.relations = _relations(folder, config.get("id2label", {}))
        """The positions of entailment, neutral and contradiction among the logits."""
        self._pad_id = config.get("pad_token_id") or 0
        with loading(folder):
            if forward_pass := own_forward_pass(folder, config):
                tokenizer = plain_tokenizer(folder)
                self.network = forward_pass(folder, config, self.dtype)
            else:
                wrapper, model = pretrained(folder, "AutoModelForSequenceClassification")
                tokenizer = wrapper.backend_tokenizer
                takes_types = "token_type_ids" in wrapper.model_input_names
                self.network = _TransformersModel(model, takes_types, self.dtype)
            self.tokenizer = without_truncation(tokenizer)
            special = (
                token.content for token in tokenizer.get_added_tokens_decoder().values() if token.special
            )
            self._special = re.compile("|".join(map(re.escape, special)) or _MATCH_NOTHING)
            # Running it once reveals a missing weight.
            self._run(self.encode([("a", "a")]), unadapted)

    def encode(self, pairs: Sequence[tuple[str, str]]) -> list[Encoded]:
        # A typed "[SEP]" must not pass for the real one.
        strip_special = partial(self._special.sub, " ")
        cleaned = [(strip_special(first), strip_special(second)) for first, second in pairs]
        encodings = self.tokenizer.encode_batch_fast(cleaned)
        return [Encoded(encoding.ids, encoding.type_ids) for encoding in encodings]

    def tokens(self, rows: Sequence[Encoded]) -> Tokens:
        return Tokens.of(rows, self._pad_id, self.device)

    def in_precision(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def logits(
        self, pairs: Sequence[tuple[str, str]], adapt: Adapt = unadapted
    ) -> Iterator[tuple[list[int], Vectors]]:
        """Batches of indices into the pairs of premise and hypothesis, with their (n, n_outputs) logits."""
        rows = self.encode(pairs)
        order = sorted(range(len(rows)), key=lambda row: -len(rows[row].ids))
        start = 0
        while start < len(order):
            batch = order[start : start + max(_TOKENS_AT_ONCE[self.device] // len(rows[order[start]].ids), 1)]
            yield batch, self._run([rows[row] for row in batch], adapt)
            start += len(batch)

    def _run(self, rows: Sequence[Encoded], adapt: Adapt) -> Vectors:
        tokens = self.tokens(rows)
        with torch.inference_mode(), self.in_precision():
            logits = self.network.above(tokens, self.network.below(tokens, 0), 0, adapt)
        return np.asarray(logits.float().cpu())


@lru_cache(maxsize=2)
def load_classifier(files: ModelFiles, precision: str) -> Classifier:
    return Classifier(files.folder, precision)


def _has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def _relations(folder: Path, labels: dict[str, str]) -> list[int]:
    found = [[int(key) for key in labels if labels[key].lower().startswith(stem)] for stem in _RELATIONS]
    if any(len(positions) != 1 for positions in found):
        raise RtefwError(
            f"{folder / 'config.json'}: `id2label` has {', '.join(labels.values()) or 'no labels'}, where "
            "entailment, neutral and contradiction are needed. Name them there, or choose another NLI model."
        )
    return [position for (position,) in found]


class _TransformersModel(Network):
    """Any sequence classifier that transformers knows. It is adapted through forward hooks."""

    def __init__(self, model: Any, takes_types: bool, dtype: torch.dtype) -> None:
        self._model, self._takes_types = model, takes_types
        self._modules = {
            name: layer.to(dtype) for name, layer in model.named_modules() if isinstance(layer, nn.Linear)
        }
        self.depth = model.config.num_hidden_layers
        self.linears = {name: (layer.weight, layer.bias) for name, layer in self._modules.items()}
        *_, self.head = (
            name for name in self._modules if self._modules[name].out_features == model.num_labels
        )
        self._hooked = threading.Lock()

    def below(self, tokens: Tokens, layer: int) -> Tensor:
        # The model cannot be entered halfway, so there is nothing to keep.
        return tokens.ids.new_empty((*tokens.ids.shape, 0), dtype=torch.float32)

    def above(self, tokens: Tokens, states: Tensor, layer: int, adapt: Adapt) -> Tensor:
        def hook(name: str, _module: object, inputs: tuple[Tensor], output: Tensor) -> Tensor:
            return adapt(name, inputs[0], output)

        types = {"token_type_ids": tokens.types} if self._takes_types else {}
        with self._hooked, ExitStack() as hooks:
            for name, module in self._modules.items():
                hooks.enter_context(module.register_forward_hook(partial(hook, name)))
            return self._model(input_ids=tokens.ids, attention_mask=(~tokens.padding).long(), **types).logits


class Adapter:
    """What fine-tuning learns: low-rank changes to a frozen network (LoRA; Hu et al. 2021), and a new head.

    Each adapted layer has the weights `NAME.down` (rank, n_inputs) and `NAME.up` (n_outputs, rank).
    """

    def __init__(self, weights: dict[str, Tensor]) -> None:
        self.weights = weights

    @classmethod
    def untrained(cls, network: Network, first_layer: int, rank: int, head: Tensor, seed: int) -> "Adapter":
        """With no change to the layers yet. `head` (n_outputs, n_logits) mixes the logits into outputs."""
        generator = torch.Generator().manual_seed(seed)
        weights = {}
        for name, (weight, _) in sorted(network.linears.items()):
            layer = re.search(r"\.(\d+)\.", name)
            if layer and int(layer[1]) >= first_layer:
                outputs, inputs = weight.shape
                weights[f"{name}.down"] = torch.randn(rank, inputs, generator=generator) / inputs**0.5
                weights[f"{name}.up"] = torch.zeros(outputs, rank)
        weight, _ = network.linears[network.head]
        weights[f"{network.head}.weight"] = _HEAD_SCALE * head @ weight.float().cpu()
        weights[f"{network.head}.bias"] = torch.zeros(len(head))
        return cls({name: tensor.to(weight.device) for name, tensor in weights.items()})

    def fits(self, network: Network) -> bool:
        def fit(name: str, tensor: Tensor) -> bool:
            linear, _, part = name.rpartition(".")
            if linear not in network.linears:
                return False
            return part in ("up", "bias") or tensor.shape[1] == network.linears[linear][0].shape[1]

        return all(map(fit, self.weights, self.weights.values()))

    def __call__(self, name: str, inputs: Tensor, output: Tensor) -> Tensor:
        weights = self.weights
        if f"{name}.weight" in weights:
            return functional.linear(inputs, weights[f"{name}.weight"], weights[f"{name}.bias"])
        if f"{name}.down" not in weights:
            return output
        low_rank = functional.linear(inputs, weights[f"{name}.down"]).flatten(0, -2)
        return torch.addmm(output.flatten(0, -2), low_rank, weights[f"{name}.up"].T).view(output.shape)
