"""The backend on a table of word vectors."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from rtefw.plugin import RtefwError, Source, option, revision
from rtefw_plugins.language.word_cache import word_cache
from rtefw_plugins.words.spelling import spellings
from rtefw_plugins.words.vectors.cosine import VectorBackend, Vectors, unit
from rtefw_plugins.words.vectors.spacy_vectors import SPACY_ZH, SpacyVectors
from rtefw_plugins.words.vectors.unpacking import may_hold_vectors
from rtefw_plugins.words.vectors.word2vec import VectorFile, open_word2vec


class EmbeddingCosine(VectorBackend):
    """Cosine of two word vectors: the s2 of Yang (2022).

    A negative cosine counts as 0. A word is looked up as typed, then in simplified script. It is unknown
    if it has no vector, or one of zeros. A file is indexed once and then memory-mapped; an archive is
    first unpacked into the cache, which needs room for it. A spaCy pipeline needs the extra `spacy`.
    """

    name = "embedding-cosine"

    vectors: Source = option(
        Source(SPACY_ZH.name),
        "A word2vec file (text or binary), a fastText .vec file, either in a .gz, .tar.gz or .zip, "
        "or the folder of a spaCy pipeline.",
    )

    def embed(self, words: Sequence[str]) -> Vectors:
        table = self._table()
        rows = np.full((len(words), table.width), np.nan, np.float32)
        for row, vector in zip(rows, map(_finder(table), words), strict=True):
            if vector is not None:
                row[:] = vector
        return unit(rows)

    def vocabulary(self) -> Sequence[str]:
        return self._table().words()

    def _table(self) -> VectorFile | SpacyVectors:
        path = _vectors_at(self.vectors.locate())
        return _open(path, revision(*sorted(path.iterdir())) if path.is_dir() else revision(path))


@lru_cache(maxsize=4)
def _open(path: Path, revision: str) -> VectorFile | SpacyVectors:
    return SpacyVectors(path, revision) if path.is_dir() else open_word2vec(path)


@lru_cache(maxsize=2)
def _finder(table: VectorFile | SpacyVectors) -> Callable[[str], Vectors | None]:
    """Looks up a word's first known spelling, with one cache for all the features that use the table."""

    def find(word: str) -> Vectors | None:
        return next((vector for vector in map(table.vector, spellings(word)) if vector is not None), None)

    return word_cache(find)


def _vectors_at(path: Path) -> Path:
    """A vector file, or a spaCy pipeline's `vocab` folder."""
    if not path.is_dir():
        return path
    # A pipeline lies one level down in its package, and two in its unpacked wheel.
    for depth in range(3):
        if found := max(path.glob("*/" * depth + "vocab/key2row"), default=None):
            return found.parent
    match [file for file in path.iterdir() if file.is_file() and may_hold_vectors(file.name)]:
        case [only]:
            return only
    raise RtefwError(
        f"{path}: this folder holds neither a spaCy pipeline nor a single file. "
        "Give the path of the vector file itself."
    )
