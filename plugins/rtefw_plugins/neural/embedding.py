"""The `sentence-embedding` similarity."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from rtefw.plugin import Batch, Floats, Similarity, option
from rtefw_plugins.networks.hub import NETWORKS, OnPretrainedModel, Vectors
from rtefw_plugins.neural.passages import TextSplitter

MINILM = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

_PASSAGE_TOKENS = 126


class SentenceEmbedding(OnPretrainedModel, Similarity):
    """Cosine of the vectors that a sentence encoder gives two texts.

    A long text has the mean vector of its passages, so nothing is dropped. A negative cosine counts as 0, and
    so does a blank text. Each text is encoded once, on CUDA where there is one, and its vector is kept in the
    cache under a digest. For single words, which may be unknown, use `encoder-cosine`.
    """

    name = "sentence-embedding"
    groups = ("neural",)
    tolerance = 1e-4

    model: str = option(
        MINILM,
        "A sentence-transformers model: its folder, or its name on the hub with an optional @revision.",
    )
    discount_question: bool = option(
        False, "As a feature, compare only what each text adds: take the question's direction out of both."
    )

    def score(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        return self._cosines(first, second, [""] * len(first))

    def extract(self, batch: Batch) -> Floats:
        if self.discount_question:
            return self._cosines(batch.answers, batch.hypotheses, batch.questions)
        return self.score(batch.texts, batch.hypotheses)

    def _cosines(self, *columns: Sequence[str]) -> Floats:
        key = [self.name, self.version, self._files.fingerprint]
        vectors = NETWORKS.vectors(key, chain(*columns), self._encode, "Encoding texts")
        rows = list(zip(*columns, strict=True))
        cosines = {row: _cosine(*(vectors[text].astype(float) for text in row)) for row in set(rows)}
        return np.array([cosines[row] for row in rows])

    def _encode(self, texts: list[str]) -> Iterator[tuple[list[int], Vectors]]:
        """The sum of the vectors of each text's passages, yielded as soon as the last one is encoded."""
        from rtefw_plugins.networks.encoder import load_encoder

        encoder = load_encoder(self._files)
        splitter = TextSplitter(encoder.tokenizer, _PASSAGE_TOKENS)
        passages = [splitter.passages(text) if text.strip() else [] for text in texts]
        text_of_passage = [position for position, own in enumerate(passages) for _ in own]
        sums = np.zeros((len(texts), encoder.width), np.float32)
        pending = np.array(list(map(len, passages)))
        yield np.flatnonzero(pending == 0).tolist(), sums[pending == 0]
        rows = [encoder.tokenizer.encode(passage).ids for own in passages for passage in own]
        for positions, vectors in encoder.encode(rows):
            touched = [text_of_passage[position] for position in positions]
            np.add.at(sums, touched, vectors)
            np.subtract.at(pending, touched, 1)
            finished = [position for position in dict.fromkeys(touched) if not pending[position]]
            yield finished, sums[finished]


def _cosine(first: Floats, second: Floats, without: Floats) -> float:
    """The cosine of two vectors after the direction `without` is projected out of both."""
    if without.any():
        first, second = (v - without * (v @ without) / (without @ without) for v in (first, second))
    lengths = np.linalg.norm(first) * np.linalg.norm(second)
    # Of a text that only repeats the question, nothing but rounding error is left.
    return float(np.clip(first @ second / lengths, 0, 1)) if lengths > 1e-4 else 0.0
