"""The static vectors of a spaCy pipeline.

Only the first reading needs spaCy. It makes an index, which spares later commands the 2.8 s that it takes
to import spaCy and load the vocabulary.
"""

import json
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

import numpy as np

from rtefw.plugin import Cache, Download, Resource, RtefwError, State, progress
from rtefw_plugins.language.packages import installed_package
from rtefw_plugins.words.vectors.cosine import Vectors
from rtefw_plugins.words.vectors.index import build_index, candidates

SPACY_ZH = Resource(
    name="spacy-zh",
    description="spaCy's Chinese pipeline zh_core_web_md 3.8.0, for its word vectors (Explosion; MIT).",
    downloads=(
        Download(
            "https://github.com/explosion/spacy-models/releases/download/"
            "zh_core_web_md-3.8.0/zh_core_web_md-3.8.0-py3-none-any.whl",
            "88da9b2d4b766e5a31383c760e014155a436e036ef4e3583af3f37f4bb9df491",
        ),
    ),
    installed=lambda: installed_package("zh_core_web_md"),
    unpack=True,
)


class SpacyVectors:
    """The vectors in a pipeline's `vocab` folder. Many words may share one row."""

    def __init__(self, vocab: Path, revision: str) -> None:
        self._vocab = vocab
        try:
            # As a plain array, whose rows are far quicker to take than a memmap's.
            self._table = np.asarray(np.load(vocab / "vectors", mmap_mode="r", allow_pickle=False))
            state = Cache("spacy-vectors").get_or_compute(vocab.resolve(), self._build, revision=revision)
            _, self.width = self._table.shape
            if not 0 <= state["rows"].min() <= state["rows"].max() < len(self._table):
                raise ValueError("a word's row is missing")
        except (RtefwError, PermissionError):
            raise
        except Exception as error:  # NumPy and msgpack raise many kinds for a damaged file.
            raise RtefwError(
                f"{vocab}: the vectors cannot be read ({error}). Download them again."
            ) from error
        self._index, self._rows, self._starts = state["index"], state["rows"], state["starts"]
        self._text: bytes = state["text"].tobytes()

    def _build(self) -> State:
        if not find_spec("spacy"):
            raise RtefwError(f'{self._vocab}: reading these needs spaCy. Run: pip install "rtefw[spacy]"')
        with progress.task(f"Indexing {self._vocab.parent.name}"):
            from spacy.strings import get_string_id
            from spacy.symbols import NAMES
            from srsly import read_msgpack

            row_of_key = read_msgpack(self._vocab / "key2row")
            # Words that are also symbols of spaCy, such as `root` and `case`, are not in the file.
            strings = [*json.loads((self._vocab / "strings.json").read_bytes()), *NAMES]
            keys = {word: get_string_id(word) for word in strings}
            rows = {word.encode(): row_of_key[key] for word, key in keys.items() if key in row_of_key}
        if not rows:
            raise RtefwError(f"{self._vocab.parent}: it has no word vectors. Use an _md or _lg pipeline.")
        return {
            "index": build_index((word, number) for number, word in enumerate(rows)),
            "rows": np.array(list(rows.values()), np.int32),
            "starts": np.array([0, *accumulate(map(len, rows))]),
            "text": np.frombuffer(b"".join(rows), np.uint8),
        }

    def vector(self, word: str) -> Vectors | None:
        key = word.encode(errors="surrogatepass")
        numbers = (number for number in candidates(self._index, key) if self._word(number) == key)
        return next((self._table[self._rows[number]] for number in numbers), None)

    def words(self) -> list[str]:
        return [self._word(number).decode() for number in range(len(self._rows))]

    def _word(self, number: int) -> bytes:
        return self._text[self._starts[number] : self._starts[number + 1]]
