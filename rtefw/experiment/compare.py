"""Comparing a run with another run, or with a file of someone else's predictions."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rtefw.errors import RtefwError
from rtefw.evaluation.contrast import contrast, correct_for_number
from rtefw.evaluation.outcome import Outcome, TestSet
from rtefw.evaluation.summary import Figures
from rtefw.evaluation.target import Target
from rtefw.experiment.predictions import PREDICTIONS
from rtefw.experiment.run import METRICS
from rtefw.files.spreadsheet import unescape
from rtefw.plugin import Pair, Row, parse_number, read_table

_HEADING = ("corpus", "ways", "split")
_WORDS = ("word1", "word2")


def compare(baseline: str | os.PathLike[str], other: str | os.PathLike[str]) -> list[Figures]:
    """How `other` differs from the run in the folder `baseline`, on each test set that both have.

    `other` is a run folder, or a table with `predicted` and either `id` or `word1` and `word2`.
    """
    outcomes, seed = _read_run(Path(baseline))
    path = _run_file(Path(other), PREDICTIONS) if Path(other).is_dir() else Path(other)
    theirs = _Predictions(path, outcomes[0].target)
    matched = [(ours, it) for ours in outcomes if (it := theirs.matching(ours))]
    if not matched:
        raise RtefwError(
            f"{path}: no pair here is in {baseline}. Check that ids, corpora, splits and ways agree."
        )
    rows = contrast([ours for ours, _ in matched], [it for _, it in matched], seed)
    for metric in outcomes[0].target.metrics:
        correct_for_number([row for row in rows if row["metric"] == metric])
    return rows


def _run_file(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise RtefwError(f"{folder}: there is no {name} here. Give a folder that `rtefw run` wrote.")
    return folder / name


def _read_run(folder: Path) -> tuple[list[Outcome], int]:
    path = _run_file(folder, METRICS)
    try:
        metrics = json.loads(path.read_bytes())
        task, seed = metrics["task"], metrics["seed"]
        results = {tuple(str(it.get(name, "")) for name in _HEADING): it for it in metrics["results"]}
    except (ValueError, KeyError, TypeError) as error:
        raise RtefwError(f"{path}: the file is damaged ({error}). Run the recipe again.") from error
    by_heading = defaultdict(list)
    optional = ["ways", "group", *_WORDS]
    for row in read_table(
        _run_file(folder, PREDICTIONS), ["corpus", "split", "id", "gold", "predicted"], optional
    ):
        by_heading[tuple(unescape(row[name]) for name in _HEADING)].append(row)
    if by_heading.keys() != results.keys():
        raise RtefwError(f"{folder}: {PREDICTIONS} does not match {METRICS}. Run the recipe again.")
    return [_outcome(results[heading], task, rows) for heading, rows in by_heading.items()], seed


def _outcome(result: Figures, task: Any, rows: Sequence[Row]) -> Outcome:
    target = Target(task, result.get("ways"))
    pairs = [
        Pair(
            id=unescape(it["id"]),
            group=it["group"],
            text=unescape(it["word1"]),
            references=(unescape(it["word2"]),),
        )
        for it in rows
    ]
    gold, predicted = (
        np.array([_value(row, name, target) for row in rows]) for name in ("gold", "predicted")
    )
    test_set = TestSet(result["corpus"], result["split"])
    return Outcome(
        test_set, target, pairs, gold, predicted, macro_f1_without=tuple(result.get("macro_f1_without", ()))
    )


def _value(row: Row, column: str, target: Target) -> Any:
    if target.has_labels:
        return target.coarsen(target.read(unescape(row[column]), row.place))
    return parse_number(row[column], row.place) if row[column].strip() else np.nan


class _Predictions:
    """A table of predictions. Of corpus, ways and split, it need only have those that tell its rows apart."""

    def __init__(self, path: Path, target: Target) -> None:
        self._path = path
        rows = list(read_table(path, ["predicted"], ["id", "gold", *_WORDS, *_HEADING]))
        if not rows:
            raise RtefwError(f"{path}: there are no predictions below the header. Add some.")
        has_words = target.task == "words" and all(name in rows[0] for name in _WORDS)
        if not has_words and "id" not in rows[0]:
            raise RtefwError(f"{path}: there is no column 'id' to match the pairs by. Add one.")
        self._key_columns = _WORDS if has_words else ("id",)
        self._heading = [name for name in _HEADING if name in rows[0]]
        self._rows: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        for row in rows:
            heading = (unescape(row[name]).strip().lower() for name in self._heading)
            self._rows[*heading, *(unescape(row[name]).strip() for name in self._key_columns)].append(row)
        labels = {row["predicted"].strip().lower() for row in rows}
        coarse = "incorrect" in labels and "ways" not in self._heading
        self._most_ways = (3 if "contradictory" in labels else 2) if coarse else 5

    def matching(self, ours: Outcome) -> Outcome | None:
        """These predictions for the pairs of an outcome, or None if they do not cover its test set."""
        found = [self._rows.get(key, []) for key in self._keys(ours)]
        if not any(found) or (ours.target.ways or 0) > self._most_ways:
            return None
        predicted = []
        for pair, gold, rows in zip(ours.pairs, ours.gold.tolist(), found, strict=True):
            if not rows:
                where = f"{len(found) - sum(map(bool, found))} pairs of {' '.join(ours.test_set)}"
                raise RtefwError(f"{self._path}: {where} have no prediction, such as '{pair.id}'. Add them.")
            if len({row["predicted"] for row in rows}) > 1:
                raise RtefwError(
                    f"{rows[-1].place}: '{pair.id}' has another prediction at {rows[0].place}. "
                    "Keep one, or tell them apart with the columns corpus, split and ways."
                )
            if rows[0]["gold"] and all(_value(row, "gold", ours.target) != gold for row in rows):
                raise RtefwError(
                    f"{rows[0].place}: the gold is '{gold}' in the baseline. Compare on the same data."
                )
            predicted.append(_value(rows[0], "predicted", ours.target))
        return replace(ours, predicted=np.array(predicted))

    def _keys(self, ours: Outcome) -> Iterator[tuple[str, ...]]:
        heading = [str(ours.heading().get(name, "")).lower() for name in self._heading]
        for pair in ours.pairs:
            yield (*heading, *((pair.text, *pair.references) if self._key_columns == _WORDS else (pair.id,)))
