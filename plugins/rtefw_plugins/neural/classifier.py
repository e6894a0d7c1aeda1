"""An NLI model, ready to run on pairs of texts."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from rtefw.plugin import RtefwError
from rtefw_plugins.networks.bert import Bert, is_bert
from rtefw_plugins.networks.hub import ModelFiles
from rtefw_plugins.networks.loading import best_device, keeping_length, loading, pretrained
from rtefw_plugins.networks.network import Adapt, Encoded, Network, Tokens, unadapted
from rtefw_plugins.networks.stack import plain_tokenizer
from rtefw_plugins.networks.store import Vectors
from rtefw_plugins.neural.any_architecture import AnyArchitecture
from rtefw_plugins.neural.deberta import Deberta, is_v3

_RELATIONS = ("entail", "neutral", "contradict")
_NOTHING = "(?!)"
# On a CPU, a small batch stays in the caches.
_TOKENS_AT_ONCE = {"cpu": 1024, "cuda": 16384}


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
            if own := Deberta if is_v3(folder, config) else Bert if is_bert(folder, config) else None:
                tokenizer = plain_tokenizer(folder)
                self.network = own(folder, config, self.device, self.dtype)
            else:
                wrapper, model = pretrained(folder, "AutoModelForSequenceClassification")
                tokenizer = wrapper.backend_tokenizer
                takes_types = "token_type_ids" in wrapper.model_input_names
                self.network = AnyArchitecture(model, takes_types, self.dtype)
            self.tokenizer = keeping_length(tokenizer)
            special = (it.content for it in tokenizer.get_added_tokens_decoder().values() if it.special)
            self._special = re.compile("|".join(map(re.escape, special)) or _NOTHING)
            # A weight that is missing shows now.
            self._run(self.encode([("a", "a")]), unadapted)

    def encode(self, pairs: Sequence[tuple[str, str]]) -> list[Encoded]:
        # A typed "[SEP]" must not pass for the real one.
        defuse = partial(self._special.sub, " ")
        encodings = self.tokenizer.encode_batch_fast(
            [(defuse(first), defuse(second)) for first, second in pairs]
        )
        return [Encoded(it.ids, it.type_ids) for it in encodings]

    def tokens(self, rows: Sequence[Encoded]) -> Tokens:
        return Tokens.of(rows, self._pad_id, self.device)

    def in_precision(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def logits(
        self, pairs: Sequence[tuple[str, str]], adapt: Adapt = unadapted
    ) -> Iterator[tuple[list[int], Vectors]]:
        """Batches of positions among the pairs of premise and hypothesis, with their logits."""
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
    found = [[int(at) for at, label in labels.items() if label.lower().startswith(it)] for it in _RELATIONS]
    if any(len(positions) != 1 for positions in found):
        raise RtefwError(
            f"{folder / 'config.json'}: `id2label` has {', '.join(labels.values()) or 'no labels'}, where "
            "entailment, neutral and contradiction are needed. Name them there, or choose another NLI model."
        )
    return [position for (position,) in found]
