"""Matching each word of one text with the most similar word of the other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count

import numpy as np

from rtefw.plugin import Batch, Extractor, Floats, LearnsFrom, RtefwError, Similarity, State, option

Words = tuple[str, ...]

_PAIRS_AT_ONCE = 2**17


class Alignment(Extractor):
    """How well the words of H are matched by those of T, through any similarity backend.

    Each distinct word takes its best score against the other text's words: 1 for the identical word, whether
    or not the backend knows it, and else the backend's score if that reaches `threshold`. `recall` is the
    mean over H's words and `precision` that over T's; both are 0 where either text is empty.

    A word that the backend cannot score against any of the other text's is unknown. It earns nothing, and is
    counted in `unknown`, the share of such words in H: so the true recall lies between `recall` and
    `recall + unknown`. The backend gets the analyzer's words, and few backends know stems.
    """

    name = "alignment"

    similarity: Similarity | None = option(None, "The backend. With none, only identical words match.")
    threshold: float = option(0.5, "The lowest score that counts as a match.", ge=0, le=1)

    def __post_init__(self) -> None:
        if self.learns_from == LearnsFrom.LABELS:
            raise RtefwError("this backend learns from rated words, which answers are not. Choose another.")

    @property
    def columns(self) -> tuple[str, ...]:
        return ("alignment-recall", "alignment-precision", *["alignment-unknown"] * bool(self.similarity))

    @property
    def learns_from(self) -> LearnsFrom:
        return self.similarity.learns_from if self.similarity else LearnsFrom.NOTHING

    def fit(self, batch: Batch) -> State:
        return self.similarity.fit(batch) if self.similarity else {}

    def extract(self, batch: Batch) -> Floats:
        texts, hypotheses = ([tuple(dict.fromkeys(doc.words)) for doc in side] for side in batch.documents)
        rows_of: dict[Words, list[int]] = defaultdict(list)
        for row, (t, h) in enumerate(zip(texts, hypotheses, strict=True)):
            if t and h:
                rows_of[h].append(row)
        # One matrix serves all the rows with the same H: its words against every word of their texts.
        t_words = {h: tuple(dict.fromkeys(chain(*(texts[row] for row in rows_of[h])))) for h in rows_of}
        values = np.zeros((len(batch), 3))
        for h, scores in zip(t_words, self._score_matrices(t_words), strict=True):
            column_of = {word: column for column, word in enumerate(t_words[h])}
            for row in rows_of[h]:
                values[row] = _summary(scores[:, [column_of[word] for word in texts[row]]])
        return values[:, : len(self.columns)]

    def _score_matrices(self, t_words: dict[Words, Words]) -> Iterator[Floats]:
        """An (n_h_words, n_t_words) matrix for each H. Each distinct pair of words is scored once."""
        ids: dict[str, int] = defaultdict(count().__next__)
        sides = [[np.array([ids[word] for word in side]) for side in both] for both in t_words.items()]
        # A pair of words is coded as one integer, so that NumPy can find the distinct pairs.
        codes = [np.add.outer(h_ids * len(ids), t_ids) for h_ids, t_ids in sides]
        distinct = np.unique(np.concatenate([np.empty(0, np.intp), *(matrix.ravel() for matrix in codes)]))
        words, scores = np.array(list(ids), object), np.ones(len(distinct))
        for start in range(0, len(distinct), _PAIRS_AT_ONCE):
            h_ids, t_ids = np.divmod(distinct[start : start + _PAIRS_AT_ONCE], len(words))
            if len(differ := np.flatnonzero(h_ids != t_ids)):
                first, second = words[h_ids[differ]].tolist(), words[t_ids[differ]].tolist()
                scores[start + differ] = self._score(first, second)
        return (scores[distinct.searchsorted(matrix)] for matrix in codes)

    def _score(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        if self.similarity is None:
            return np.zeros(len(first))
        backend = self.similarity.with_state(self.state) if self.learns_from else self.similarity
        scores = np.asarray(backend.score(first, second), float)
        return np.where(scores < self.threshold, 0, scores.clip(max=1))


def _summary(scores: Floats) -> tuple[float, float, float]:
    """Recall, precision and the unknown share, from the (n_h_words, n_t_words) scores of one row."""
    of_h, of_t = np.fmax.reduce(scores, axis=1), np.fmax.reduce(scores, axis=0)
    unknown = np.count_nonzero(np.isnan(of_h))
    return np.fmax(of_h, 0).sum() / len(of_h), np.fmax(of_t, 0).sum() / len(of_t), unknown / len(of_h)
