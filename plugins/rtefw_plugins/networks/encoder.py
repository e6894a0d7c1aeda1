"""A sentence-transformers model, run through the transformers library."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from rtefw_plugins.networks.hub import ModelFiles
from rtefw_plugins.networks.loading import loading, pretrained
from rtefw_plugins.networks.store import Vectors

_TOKENS_AT_ONCE = 2048


class Encoder:
    def __init__(self, folder: Path) -> None:
        with loading(folder):
            self._pools_first_token = _pooling(folder) == "cls"
            self.tokenizer, self._model = pretrained(folder, "AutoModel")
        self.width: int = self._model.config.hidden_size

    def encode(self, rows: Sequence[list[int]]) -> Iterator[tuple[list[int], Vectors]]:
        """Batches of positions among the rows of tokens, with vectors of length 1: NaN for an empty row."""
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
        import torch

        with torch.inference_mode():
            tokens = torch.tensor(rows, device=self._model.device)
            states = self._model(input_ids=tokens, attention_mask=torch.ones_like(tokens)).last_hidden_state
            pooled = states[:, 0] if self._pools_first_token else states.mean(dim=1)
            return torch.nn.functional.normalize(pooled).cpu().numpy()


@lru_cache(maxsize=2)
def load_encoder(files: ModelFiles) -> Encoder:
    return Encoder(files.folder)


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
