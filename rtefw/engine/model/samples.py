"""scikit-learn's X and y as pairs."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from rtefw.engine.model.model import pairs_of
from rtefw.errors import RtefwError
from rtefw.files.table.cells import column_key
from rtefw.plugin import Pair

_COLUMNS = ("answer", "reference", "question")


def pairs_in(X: Any, y: Any, *, needs_questions: bool) -> list[Pair]:
    """A frame's columns are taken by name, or by position if they have none."""
    if hasattr(X, "columns"):
        X = zip(*(X[name] for name in _columns_of(X)), strict=True)
    rows = list(X) if isinstance(X, Iterable) else [X]
    widths = (3,) if needs_questions else (2, 3)
    for index, row in enumerate(rows):
        if not isinstance(row, tuple | list | np.ndarray) or len(row) not in widths:
            forms = " or ".join(f"({', '.join(_COLUMNS[:width])})" for width in widths)
            raise RtefwError(f"item {index}: give rows of {forms}, or a frame with columns of these names.")
    questions = [row[2] if len(row) == 3 else "" for row in rows]
    pairs = list(pairs_of([row[0] for row in rows], [row[1] for row in rows], questions))
    gold = [None] * len(pairs) if y is None else np.asarray(y).ravel().tolist()
    if len(gold) != len(pairs):
        raise RtefwError(f"There are {len(pairs)} rows but {len(gold)} values in y. Give one for each row.")
    for index, value in enumerate(gold if y is not None else ()):
        if not isinstance(value, str | int | float) or (isinstance(value, float) and np.isnan(value)):
            raise RtefwError(f"item {index}: y is {value}. Give a label or a score, or remove the row.")
    # Without its text, a question is known by its reference.
    return [
        replace(pair, gold=value, group=pair.question or pair.references[0])
        for pair, value in zip(pairs, gold, strict=True)
    ]


def _columns_of(frame: Any) -> list[object]:
    names = {column_key(name): name for name in frame.columns if isinstance(name, str)}
    if not names:
        return list(frame.columns)
    # Taken by position, a column of labels could pass for the questions.
    if missing := [name for name in _COLUMNS[:2] if name not in names]:
        raise RtefwError(
            f"The frame has no column '{missing[0]}'. Rename one of {', '.join(names.values())}."
        )
    return [names[name] for name in _COLUMNS if name in names]
