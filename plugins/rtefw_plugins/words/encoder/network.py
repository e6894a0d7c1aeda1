"""A sentence-transformers model, run through the transformers library."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rtefw.plugin import RtefwError
from rtefw_plugins.language.script import simplified
from rtefw_plugins.words.vectors.cosine import Vectors, unit

_MOST_TOKENS = 64
_TOKENS_AT_ONCE = 2048


class Network:
    def __init__(self, folder: Path) -> None:
        import torch
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging

        logging.disable_progress_bar()
        logging.set_verbosity_error()
        safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        try:
            self._pools_first_token = _pooling(folder) == "cls"
            self._tokenizer = AutoTokenizer.from_pretrained(folder, **safely)
            model, loading = AutoModel.from_pretrained(
                folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **safely
            )
            # transformers fills a missing weight with random numbers. The pooler's output is not used.
            if missing := sorted(key for key in loading["missing_keys"] if not key.startswith("pooler.")):
                raise ValueError(f"the weights lack {missing[0]}")
        except Exception as error:  # A damaged file can raise anything, in any of several libraries.
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise RtefwError(
                f"{folder}: the encoder cannot be loaded ({cause}). Download it again, or choose another."
            ) from error
        self._model = model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        self.width: int = model.config.hidden_size

    def encode(self, words: Sequence[str]) -> Iterator[tuple[list[str], Vectors]]:
        """Batches of the words with their vectors, which are NaN for unknown words."""
        # Words of one length need no padding.
        by_length = defaultdict(list)
        for word in words:
            tokens = self._tokens(word)
            by_length[len(tokens)].append((word, tokens))
        if unknown := [word for word, _ in by_length.pop(0, [])]:
            yield unknown, np.full((len(unknown), self.width), np.nan, np.float32)
        for length, items in by_length.items():
            size = _TOKENS_AT_ONCE // length
            for start in range(0, len(items), size):
                batch, rows = zip(*items[start : start + size], strict=True)
                yield list(batch), self._run(rows)

    def _tokens(self, word: str) -> list[int]:
        if any(map(str.isalnum, word)) and "".join(word.split()).isprintable():
            for form in (simplified(word), word):
                tokens = self._tokenizer(form, verbose=False)["input_ids"]
                if len(tokens) <= _MOST_TOKENS and self._tokenizer.unk_token_id not in tokens:
                    return tokens
        return []

    def _run(self, rows: Sequence[list[int]]) -> Vectors:
        import torch

        with torch.inference_mode():
            tokens = torch.tensor(rows, device=self._model.device)
            states = self._model(input_ids=tokens, attention_mask=torch.ones_like(tokens)).last_hidden_state
            return unit((states[:, 0] if self._pools_first_token else states.mean(dim=1)).cpu().numpy())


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
