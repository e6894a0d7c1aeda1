"""The backend on a sentence encoder."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from rtefw.plugin import Source, cache_folder, digest_value, option, progress, revision
from rtefw_plugins.words.encoder.files import locate_encoder
from rtefw_plugins.words.encoder.network import Network
from rtefw_plugins.words.encoder.store import Store
from rtefw_plugins.words.vectors.cosine import VectorBackend, Vectors

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_MOST_IN_MEMORY = 100_000


class EncoderCosine(VectorBackend):
    """Cosine of the vectors that a sentence encoder gives two words.

    A negative cosine counts as 0. An encoder has no list of words: it composes a vector from pieces, also
    for a made-up word. So a word is unknown only if it has no letter or digit, is longer than 64 tokens,
    or has a character that the tokenizer lacks. Traditional script is simplified first, so that a word
    has one vector in both.

    Each word is encoded once and kept in the cache. The encoder runs on CUDA where there is one; scores
    agree to about 1e-6 between machines and batches. Only safetensors weights are read, and no code.
    """

    name = "encoder-cosine"
    requires = ("torch", "transformers")
    extra = "neural"

    model: str = option(
        MINILM,
        "A sentence-transformers model: its folder, or its name on the hub with an optional @revision.",
    )

    def sources(self) -> list[Source]:
        folder = Path(self.model).expanduser()
        return [Source(str(folder.absolute()))] if folder.is_dir() else []

    def embed(self, words: Sequence[str]) -> Vectors:
        folder, fingerprint = self._files
        store = Store(cache_folder() / "encoders" / f"{fingerprint}.sqlite")
        vectors = self._in_memory
        if len(vectors) > _MOST_IN_MEMORY:
            vectors.clear()
        vectors |= store.get(word for word in words if word not in vectors)
        if new := sorted({word for word in words if word not in vectors}):
            with progress.task("Encoding words", len(new)) as advance:
                for batch, encoded in _network(folder, fingerprint).encode(new):
                    store.put(batch, encoded)
                    vectors.update(zip(batch, encoded, strict=True))
                    advance(len(batch))
        return np.array([vectors[word] for word in words]) if words else np.empty((0, 0), np.float32)

    @cached_property
    def _in_memory(self) -> dict[str, Vectors]:
        return {}

    @cached_property
    def _files(self) -> tuple[Path, str]:
        folder = locate_encoder(self.model)
        files = sorted(file for file in folder.rglob("*") if file.is_file())
        return folder, digest_value([self.version, revision(*files)])[:16]


@lru_cache(maxsize=2)
def _network(folder: Path, _fingerprint: str) -> Network:
    return Network(folder)
