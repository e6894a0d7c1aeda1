"""Scoring a table of word pairs of any length."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from rtefw import progress
from rtefw.engine.model.chunks import chunked, compute_chunks, remove_checkpoints
from rtefw.engine.model.model import Model
from rtefw.engine.parallel.pool import workers
from rtefw.engine.words.scoring import PAIRS_AT_ONCE, similarities
from rtefw.errors import RtefwError
from rtefw.files.output import check_output
from rtefw.files.spreadsheet import csv_block, write_blocks
from rtefw.plugin import Floats, Reader, State, registry
from rtefw.plugin.pair import MOST_CHARACTERS
from rtefw.plugin.resources.source import describe_missing

Words = tuple[Sequence[str], Sequence[str]]
"""The first words and the second words."""

_READER = "word-pairs"
_DIGITS = 6
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".json", ".jsonl")


def score_table(
    model: Model, pairs: Path, out: Path, *, jobs: int | None = None, scheduler: str | None = None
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
            _chunks(pairs),
            model=model,
            contents=lambda words: words,
            out=out,
            size=lambda words: len(words[0]),
            advance=advance,
        )
    write_blocks(out, blocks(results), for_excel=True)
    remove_checkpoints(out)
    return np.concatenate(scores)


def _chunks(path: Path) -> Iterator[Words]:
    reader = registry.installed().find(_READER, Reader.role).component(scores=False)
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
