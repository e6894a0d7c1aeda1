"""A sentence-transformers model, run without that library and its slow import. This imports torch."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import normalizers

from rtefw_plugins.networks.forward import Bert, own_forward_pass, plain_tokenizer
from rtefw_plugins.networks.hub import ModelFiles, Vectors, loading
from rtefw_plugins.networks.network import Tokens, best_device, pretrained, without_truncation

_TOKENS_AT_ONCE = 2048


class Encoder:
    def __init__(self, folder: Path) -> None:
        with loading(folder):
            self._pools_first_token = _pooling(folder) == "cls"
            tokenizer, unknown, self._hidden_states = _load_model(folder)
            self.tokenizer = _apply_settings(folder, tokenizer)
            self.unknown_ids = set(map(tokenizer.token_to_id, unknown))
            # Running it once also reveals a missing weight.
            self.width = self._run([tokenizer.encode("a").ids]).shape[1]

    def encode(self, rows: Sequence[list[int]]) -> Iterator[tuple[list[int], Vectors]]:
        """Batches of indices into `rows`, each with its (n, width) unit vectors. An empty row gives NaN."""
        # Rows of one length need no padding.
        by_length = defaultdict(list)
        for position, row in enumerate(rows):
            by_length[len(row)].append(position)
        if empty := by_length.pop(0, []):
            yield empty, np.full((len(empty), self.width), np.nan, np.float32)
        for length, positions in by_length.items():
            size = _TOKENS_AT_ONCE // length
            for start in range(0, len(positions), size):
                batch = positions[start : start + size]
                yield batch, self._run([rows[position] for position in batch])

    def _run(self, rows: Sequence[list[int]]) -> Vectors:
        with torch.inference_mode():
            states = self._hidden_states(torch.tensor(rows, device=best_device()))
            pooled = states[:, 0] if self._pools_first_token else states.mean(dim=1)
            return torch.nn.functional.normalize(pooled).cpu().numpy()


@lru_cache(maxsize=2)
def load_encoder(files: ModelFiles) -> Encoder:
    return Encoder(files.folder)


def _load_model(folder: Path) -> tuple[Any, list[str], Callable[[Any], Any]]:
    """The tokenizer, its unknown tokens, and a function from (n_rows, n_tokens) ids to hidden states."""
    config = json.loads((folder / "config.json").read_bytes())
    if own_forward_pass(folder, config) is Bert:
        bert = Bert(folder, config, torch.float32)
        return (
            plain_tokenizer(folder),
            ["[UNK]", "<unk>"],
            lambda ids: bert.below(Tokens(ids, torch.zeros_like(ids), ids < 0), bert.depth),
        )
    wrapper, model = pretrained(folder, "AutoModel")
    return (
        wrapper.backend_tokenizer,
        [wrapper.unk_token or ""],
        lambda ids: model(input_ids=ids, attention_mask=torch.ones_like(ids)).last_hidden_state,
    )


def _apply_settings(folder: Path, tokenizer: Any) -> Any:
    def setting(name: str, key: str) -> object:
        return (folder / name).is_file() and json.loads((folder / name).read_bytes()).get(key)

    if setting("config_sentence_transformers.json", "default_prompt_name"):
        raise ValueError("a default prompt is not supported")
    if setting("sentence_bert_config.json", "do_lower_case"):
        own = [] if tokenizer.normalizer is None else [tokenizer.normalizer]
        tokenizer.normalizer = normalizers.Sequence([normalizers.Lowercase(), *own])
    return without_truncation(tokenizer)


def _pooling(folder: Path) -> str:
    """`mean` or `cls`. A plain transformer, which names no modules, is pooled by the mean."""
    listing = folder / "modules.json"
    modes = ["mean"]
    for module in json.loads(listing.read_bytes()) if listing.is_file() else []:
        kind = module["type"].rpartition(".")[2]
        if kind == "Pooling":
            config = json.loads((folder / module["path"] / "config.json").read_bytes())
            flags = [key.split("_")[2] for key in config if key.startswith("pooling_mode_") and config[key]]
            modes = [config["pooling_mode"]] if "pooling_mode" in config else flags
        elif kind not in ("Transformer", "Normalize"):
            raise ValueError(f"its {kind} module is not supported")
    if modes not in (["mean"], ["cls"]):
        raise ValueError(f"it pools by {modes}, and only mean or cls is supported")
    return modes[0]
