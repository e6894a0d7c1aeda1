"""Comparing a run with another run, or with a file of someone else's predictions."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rtefw.engine.target import Target
from rtefw.errors import RtefwError
from rtefw.experiment.evaluation.contrast import contrast, correct_for_number
from rtefw.experiment.evaluation.outcome import Outcome, TestSet
from rtefw.experiment.evaluation.summary import Figures
from rtefw.experiment.predictions import PREDICTIONS
from rtefw.experiment.report.rows import Rows
from rtefw.experiment.run import METRICS
from rtefw.experiment.their_predictions import HEADING, WORDS, TheirPredictions, value_in
from rtefw.files.spreadsheet import unescape
from rtefw.plugin import Pair, Row, read_table


def compare(baseline: str | os.PathLike[str], other: str | os.PathLike[str]) -> Rows:
    """How `other` differs from the run in the folder `baseline`, on each test set that both have.

    `other` is a run folder, or a table with `predicted` and either `id` or `word1` and `word2`.
    """
    outcomes, seed = _read_run(Path(baseline))
    path = _run_file(Path(other), PREDICTIONS) if Path(other).is_dir() else Path(other)
    matched = TheirPredictions(path, outcomes[0].target).beside(outcomes)
    rows = contrast([ours for ours, _ in matched], [it for _, it in matched], seed)
    for metric in outcomes[0].target.metrics:
        correct_for_number([row for row in rows if row["metric"] == metric])
    return Rows(rows)


def _run_file(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise RtefwError(f"{folder}: there is no {name} here. Give a folder that `rtefw run` wrote.")
    return folder / name


def _read_run(folder: Path) -> tuple[list[Outcome], int]:
    path = _run_file(folder, METRICS)
    try:
        metrics = json.loads(path.read_bytes())
        task, seed = metrics["task"], abs(int(metrics["seed"]))
        results = {tuple(str(it.get(name, "")) for name in HEADING): it for it in metrics["results"]}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise RtefwError(f"{path}: the file is damaged ({error}). Run the recipe again.") from error
    by_heading = defaultdict(list)
    optional = ["ways", "group", *WORDS]
    for row in read_table(
        _run_file(folder, PREDICTIONS), ["corpus", "split", "id", "gold", "predicted"], optional
    ):
        by_heading[tuple(unescape(row[name]) for name in HEADING)].append(row)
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
        np.array([value_in(row, name, target) for row in rows]) for name in ("gold", "predicted")
    )
    test_set = TestSet(result["corpus"], result["split"])
    return Outcome(
        test_set, target, pairs, gold, predicted, macro_f1_without=tuple(result.get("macro_f1_without", ()))
    )
