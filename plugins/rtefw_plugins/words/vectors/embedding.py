"""The backend on a table of word vectors."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from rtefw.plugin import RtefwError, Source, option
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
        rows = np.full((len(words), self._table.width), np.nan, np.float32)
        for row, word in zip(rows, words, strict=True):
            for form in spellings(word):
                if (vector := self._table.vector(form)) is not None:
                    row[:] = vector
                    break
        return unit(rows)

    def vocabulary(self) -> Sequence[str]:
        return self._table.words()

    @cached_property
    def _table(self) -> VectorFile | SpacyVectors:
        path = self.vectors.locate()
        return _open_folder(path) if path.is_dir() else open_word2vec(path)


def _open_folder(folder: Path) -> VectorFile | SpacyVectors:
    # A pipeline lies one level down in its package, and two in its unpacked wheel.
    for depth in range(3):
        if found := max(folder.glob("*/" * depth + "vocab/key2row"), default=None):
            return SpacyVectors(found.parent)
    match [file for file in folder.iterdir() if file.is_file() and may_hold_vectors(file.name)]:
        case [only]:
            return open_word2vec(only)
    raise RtefwError(
        f"{folder}: this folder holds neither a spaCy pipeline nor a single file. "
        "Give the path of the vector file itself."
    )
