"""Reading a table of word pairs, and writing their scores."""

from collections.abc import Sequence
from math import isnan
from pathlib import Path

from rtefw import progress, registry
from rtefw.errors import RtefwError
from rtefw.files.spreadsheet import write_csv
from rtefw.plugin import Floats, Reader
from rtefw.resources.source import describe_missing

_READER = "word-pairs"
_DIGITS = 6
_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")


def check_paths(pairs: Path, out: Path) -> None:
    """Refuse, before any work, what would fail at the end or lose data."""
    if not pairs.exists():
        raise RtefwError(describe_missing(pairs))
    if out.exists() and out.samefile(pairs):
        raise RtefwError(f"{out}: the scores would overwrite the pairs. Choose another file for them.")
    if (out.exists() and not out.is_file()) or out.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise RtefwError(f"{out}: the scores are written to a CSV file. Give a name such as scores.csv.")


def read_pairs(path: Path) -> tuple[list[str], list[str]]:
    """The first words and the second words."""
    reader = registry.installed().find(_READER, Reader.role).component(scores=False)
    first, second = [], []
    with progress.task(f"Reading {path.name}"):
        for pair in reader.read(path):
            first.append(pair.text)
            second.append(pair.references[0])
    if not first:
        raise RtefwError(f"{path}: there are no pairs below the header. Write two words on each line.")
    return first, second


def write_scores(path: Path, first: Sequence[str], second: Sequence[str], scores: Floats) -> None:
    rows = (
        {"word1": a, "word2": b, "score": None if isnan(score) else score}
        for a, b, score in zip(first, second, scores.round(_DIGITS).tolist(), strict=True)
    )
    with progress.task(f"Writing {path.name}"):
        write_csv(path, ["word1", "word2", "score"], rows)
