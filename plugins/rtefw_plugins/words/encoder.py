"""The backend on a sentence encoder."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import cache_folder, option
from rtefw_plugins.language.script import simplified
from rtefw_plugins.language.word_cache import LONGEST_CACHED_WORD
from rtefw_plugins.networks.hub import NETWORKS, OnPretrainedModel
from rtefw_plugins.words.vectors.cosine import VectorBackend, Vectors

if TYPE_CHECKING:
    from rtefw_plugins.networks.encoder import Encoder

MINILM = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)

_MOST_TOKENS = 64
_MOST_IN_MEMORY = 100_000


class EncoderCosine(OnPretrainedModel, VectorBackend):
    """Cosine of the vectors that a sentence encoder gives two words.

    A negative cosine counts as 0. An encoder has no list of words: it composes a vector from pieces, also
    for a made-up word. So a word is unknown only if it has no letter or digit, is longer than 64 tokens,
    or has a character that the tokenizer lacks. Traditional script is simplified first, so that a word
    has one vector in both.

    Each word is encoded once and kept in the cache. The encoder runs on CUDA where there is one; scores
    agree to about 1e-6 between machines and batches. Only safetensors weights are read, and no code.
    """

    name = "encoder-cosine"

    model: str = option(
        MINILM,
        "A sentence-transformers model: its folder, or its name on the hub with an optional @revision.",
    )

    def embed(self, words: Sequence[str]) -> Vectors:
        if not words:
            return np.empty((0, 0), np.float32)
        name = f"{self.name}-{self.version}-{self._files.fingerprint}"
        vectors = _in_memory(name, cache_folder())
        if len(vectors) > _MOST_IN_MEMORY:
            # Not `vectors.clear()`, as another thread may be reading it.
            _in_memory.cache_clear()
        missing = [word for word in words if word not in vectors]
        new = NETWORKS.vectors(name, missing, self._encode, "Encoding words") if missing else {}
        vectors |= {word: vector for word, vector in new.items() if len(word) <= LONGEST_CACHED_WORD}
        return np.array([new[word] if word in new else vectors[word] for word in words])

    def _encode(self, words: list[str]) -> Iterator[tuple[list[int], Vectors]]:
        from rtefw_plugins.networks.encoder import load_encoder

        encoder = load_encoder(self._files)
        return encoder.encode([_tokens(encoder, word) for word in words])


@lru_cache(maxsize=2)
def _in_memory(_model: str, _cache: Path) -> dict[str, Vectors]:
    """The vectors already read from the cache on disk, shared by all the features that use this encoder."""
    return {}


def _tokens(encoder: "Encoder", word: str) -> list[int]:
    """Empty, if the word is unknown."""
    if any(map(str.isalnum, word)) and "".join(word.split()).isprintable():
        for form in (simplified(word), word):
            tokens = encoder.tokenizer.encode(form).ids
            if len(tokens) <= _MOST_TOKENS and encoder.unknown_ids.isdisjoint(tokens):
                return tokens
    return []
