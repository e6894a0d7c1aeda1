"""A model's scores as similarities, for lists of words and for tables of any length."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rtefw import progress
from rtefw.engine.features.extraction import Extraction
from rtefw.engine.model.chunks import chunked, compute_chunks, remove_checkpoints
from rtefw.engine.model.model import Model
from rtefw.engine.parallel.pool import workers
from rtefw.errors import RtefwError
from rtefw.files.output import check_output
from rtefw.files.spreadsheet import csv_block, write_blocks
from rtefw.plugin import Extractor, Floats, Integers, Pair, Reader, Similarity, State, registry
from rtefw.plugin.cleaning import clean
from rtefw.plugin.pair import MOST_CHARACTERS
from rtefw.plugin.resources.source import describe_missing

PAIRS_AT_ONCE = 250_000
Words = tuple[Sequence[str], Sequence[str]]
"""The first words and the second words."""

_READER = "word-pairs"
_DIGITS = 6
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".json", ".jsonl")


def similarities(model: Model, first: Sequence[str], second: Sequence[str]) -> Floats:
    """Scores of shape (n_pairs,): symmetric, in [0, 1], 1 for a word and itself, and NaN where unknown."""
    if not first:
        return np.empty(0)
    words, ranks = _rank_words(chain(first, second))
    # Putting the two words of each pair in sorted order makes any feature symmetric.
    lower, higher = np.sort(ranks.reshape(2, -1), axis=0)
    # Each distinct pair is scored once. Sorted pairs also keep a word's vector in the processor's cache.
    codes, rows = np.unique(lower * len(words) + higher, return_inverse=True)
    a, b = np.divmod(codes, len(words))
    predicted = _predict(model, features(model, words[a].tolist(), words[b].tolist()))
    scores = np.clip(predicted / top_score(model), 0, 1)
    scores[(a == b) & ~np.isnan(scores)] = 1
    scores[(words == "")[a]] = np.nan
    return scores[rows]


def _rank_words(given: Iterable[str]) -> tuple[NDArray[np.object_], Integers]:
    """The distinct clean words, sorted, of shape (n_words,), and each given word's index: (n_given,)."""
    number_of: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(number_of.__getitem__, given), np.intp)
    cleaned = list(map(clean, number_of))
    rank_of = dict(zip(sorted(set(cleaned)), count()))
    return np.array(list(rank_of), object), np.fromiter(map(rank_of.__getitem__, cleaned), np.intp)[numbers]


def features(model: Model, first: Sequence[str], second: Sequence[str]) -> Floats:
    """The learner's input for pairs of clean words, of shape (n_pairs, n_columns)."""
    return np.column_stack(
        [_values(model, extractor, first, second) for extractor in model.extractors.values()]
    )


def top_score(model: Model) -> float:
    """What the learner gives a word and itself: 1, unless it predicts on the scale of its ratings."""
    # One English and one Chinese word, since a feature that counts tokens or characters differs between them.
    words = ["word", "词语"]
    rows = [
        np.ones((len(words), 1))
        if isinstance(extractor, Similarity)
        else _values(model, extractor, words, words)
        for extractor in model.extractors.values()
    ]
    top = np.fmax.reduce(_predict(model, np.hstack(rows)))
    if not top > 0:
        raise RtefwError(
            f"The model gives a word and itself {top:.3g}, so its scores are no similarities. "
            "Train it on ratings that start at 0 and rise with likeness."
        )
    return float(top)


def _values(model: Model, extractor: Extractor, first: Sequence[str], second: Sequence[str]) -> Floats:
    if isinstance(extractor, Similarity):
        # The same values as an extraction gives, without an object for each pair.
        return extractor.score(first, second)
    pairs = [Pair(text=a, references=(b,), place=f"{a}, {b}") for a, b in zip(first, second, strict=True)]
    return Extraction(model.preparation).extract({extractor.name: extractor}, pairs)[extractor.name]


def _predict(model: Model, rows: Floats) -> Floats:
    """From (n_pairs, n_columns) to (n_pairs,). NaN for a row whose unknown values the learner cannot take."""
    usable = ~np.isnan(rows).any(axis=1) | model.predictor.learner.accepts_unknown
    scores = np.full(len(rows), np.nan)
    scores[usable] = model.predictor.predict(rows[usable]).predicted
    return scores


def score_table(
    model: Model, pairs: Path, out: Path, encoding: str | None, jobs: int | None, scheduler: str | None
) -> Floats:
    """The scores, which are also written to `out`. A run that was killed is resumed."""
    if not pairs.exists():
        raise RtefwError(describe_missing(pairs))
    if out.is_dir() or out.suffix.lower() in _OTHER_FORMATS:
        raise RtefwError(f"{out}: the scores are written to a CSV file. Give a name such as scores.csv.")
    check_output(out, [pairs])
    scores = []

    def blocks(results: Iterable[State]) -> Iterator[bytes]:
        yield csv_block([["word1", "word2", "score"]])
        for result in results:
            scores.append(result["scores"])
            yield result["rows"].tobytes()

    with (
        workers(model.plugins(), jobs, scheduler),
        progress.task(f"Scoring the pairs in {pairs.name}") as advance,
    ):
        results = compute_chunks(
            partial(_score, model),
            _chunks(pairs, encoding),
            model=model,
            contents=lambda words: words,
            out=out,
            size=lambda words: len(words[0]),
            advance=advance,
        )
    write_blocks(out, blocks(results), for_excel=True)
    remove_checkpoints(out)
    return np.concatenate(scores)


def _chunks(path: Path, encoding: str | None) -> Iterator[Words]:
    reader = registry.installed().find(_READER, Reader.role).component(scores=False, encoding=encoding)
    chunk = None
    for chunk in chunked(chain.from_iterable(reader.words(path)), 2 * PAIRS_AT_ONCE):
        if len(longest := max(chunk, key=len)) > MOST_CHARACTERS:
            raise RtefwError(
                f"{path}: '{longest[:30]}...' is over {MOST_CHARACTERS:,} characters. Remove it."
            )
        yield chunk[::2], chunk[1::2]
    if chunk is None:
        raise RtefwError(f"{path}: there are no pairs below the header. Write two words on each line.")


def _score(model: Model, words: Words) -> State:
    """The scores, of shape (n_pairs,), and their lines of the output, which the workers format too."""
    scores = similarities(model, *words)
    cells = scores.round(_DIGITS).astype(object)
    cells[np.isnan(scores)] = None
    rows = csv_block(zip(*words, cells.tolist(), strict=True))
    return {"scores": scores, "rows": np.frombuffer(rows, np.uint8)}
