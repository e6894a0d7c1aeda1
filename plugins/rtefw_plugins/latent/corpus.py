"""The choice of corpora, which the three extractors share."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rtefw.plugin import (
    Batch,
    Extractor,
    Floats,
    LearnsFrom,
    RtefwError,
    Source,
    decode_lines,
    members,
    option,
    progress,
)
from rtefw_plugins.language.wordnet import read_senses
from rtefw_plugins.latent.brown import read_brown
from rtefw_plugins.latent.tfidf import Vocabulary
from rtefw_plugins.latent.wiktionary import read_wiktionary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_WIKTIONARY_IF_SUPPLIED = Source("wiktionary")
_ROWS_AT_ONCE = 8192


class CorpusCosine(Extractor):
    """The cosine of vectors made from the TF-IDF weights of T and H, and 0 where either is zero."""

    wordnet: Source | None = option(
        Source("wordnet"), "WordNet's folder or NLTK's zip: a text for each sense."
    )
    brown: Source | None = option(Source("brown"), "The tagged Brown corpus: a text for each sentence.")
    wiktionary: Source | None = option(
        _WIKTIONARY_IF_SUPPLIED,
        "A kaikki.org JSON Lines extract. The default resource is used only if it has been supplied.",
    )
    texts: tuple[Source, ...] | None = option(None, "Text files, or folders or zips of them: a text a line.")
    training_texts: bool = option(False, "Also learn from the training questions, answers and references.")
    min_count: int = option(2, "Keep the stems that the corpora have at least this often.", ge=1)
    sublinear_tf: bool = option(False, "Weigh a stem that a text has n times by 1 + ln(n) instead of n.")
    keep_unknown: bool = option(
        False, "Let a stem that the corpora lack match itself, instead of ignoring it."
    )

    @property
    def learns_from(self) -> LearnsFrom:
        return LearnsFrom.TEXTS if self.training_texts else LearnsFrom.RESOURCES

    def sources(self) -> list[Source]:
        return [source for source in super().sources() if _is_used(source)]

    def corpus(self, batch: Batch) -> Iterator[str]:
        """Every text to learn from."""
        readers = [(self.wordnet, read_wordnet), (self.brown, read_brown), (self.wiktionary, read_wiktionary)]
        for source, read in [*readers, *((source, _read_lines) for source in self.texts or ())]:
            if source and _is_used(source):
                yield from read(source.locate())
        if self.training_texts:
            yield from sorted({*batch.questions, *batch.answers, *batch.hypotheses} - {""})

    def weigh_corpus(self, batch: Batch) -> tuple[Vocabulary, "csr_array"]:
        """The corpora's vocabulary, and their TF-IDF matrix of texts by stems."""
        if not self.sources() and not self.training_texts:
            raise RtefwError(f"'{self.name}' has no corpus. Set wordnet, brown, texts or training_texts.")
        with progress.task(f"Reading the corpora of {self.name}"):
            vocabulary, matrix = Vocabulary.learn(
                self.corpus(batch), self.min_count, sublinear=self.sublinear_tf
            )
        if not vocabulary.stems:
            raise RtefwError(
                f"'{self.name}' found no word {self.min_count} times in its corpora. "
                "Give it more text, or lower min_count."
            )
        return vocabulary, matrix

    @abstractmethod
    def embed(self, weights: "csr_array") -> "Floats | csr_array":
        """A vector for each row of TF-IDF weights."""

    def extract(self, batch: Batch) -> Floats:
        vocabulary = Vocabulary(**self.state["vocabulary"])
        cosines = np.zeros(len(batch))
        for start in range(0, len(batch), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            cosines[rows] = self._cosines(vocabulary, batch.texts[rows], batch.hypotheses[rows])
        return cosines

    def _cosines(self, vocabulary: Vocabulary, texts: Sequence[str], hypotheses: Sequence[str]) -> Floats:
        place = {text: row for row, text in enumerate(dict.fromkeys([*texts, *hypotheses]))}
        t, h = ([place[text] for text in side] for side in (texts, hypotheses))
        known = vocabulary.weigh(place)
        vectors = self.embed(known)
        cosines = _normalised((vectors[t] * vectors[h]).sum(axis=1), _squares(vectors), t, h)
        if not self.keep_unknown:
            return cosines
        # Each vector is stretched to the length of its known weights, and each unknown stem adds a dimension.
        unknown, squares = vocabulary.weigh_unknown(place), _squares(known)
        products = cosines * np.sqrt(squares[t] * squares[h]) + (unknown[t] * unknown[h]).sum(axis=1)
        return _normalised(products, squares + _squares(unknown), t, h)


def _squares(vectors: "Floats | csr_array") -> Floats:
    return (vectors * vectors).sum(axis=1)


def _normalised(products: Floats, squares: Floats, t: list[int], h: list[int]) -> Floats:
    lengths = np.sqrt(squares[t] * squares[h])
    return np.divide(products, lengths, out=np.zeros(len(t)), where=lengths > 0).clip(-1, 1)


def _is_used(source: Source) -> bool:
    return source != _WIKTIONARY_IF_SUPPLIED or source.is_available()


def read_wordnet(path: Path) -> Iterator[str]:
    """A text for each sense: its words, gloss and examples."""
    return (" ".join([*sense.words, sense.gloss]) for sense in read_senses(path))


def _read_lines(path: Path) -> Iterator[str]:
    found = False
    for file in members(path):
        for line in filter(str.strip, decode_lines(file.read_bytes(), file)):
            found = True
            yield line
    if not found:
        raise RtefwError(f"{path}: there is no text here. Give a file with a text on each line.")
