"""Comparing a run with another run, or with a file of someone else's predictions."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rtefw.engine.target import Target
from rtefw.errors import RtefwError, suggest
from rtefw.experiment.evaluation.contrast import contrast, holm_correct
from rtefw.experiment.evaluation.outcome import Outcome, TestSet
from rtefw.experiment.evaluation.summary import Figures
from rtefw.experiment.report.tables import Rows
from rtefw.experiment.run import METRICS, PREDICTIONS
from rtefw.files.spreadsheet import unescape
from rtefw.plugin import Pair, Row, parse_number, read_table

HEADING = ("corpus", "ways", "split")
_WORDS = ("word1", "word2")


@dataclass(frozen=True)
class _PredictionTable:
    """The other system's predictions."""

    path: Path
    heading: list[str]
    """Those of corpus, ways and split that it has. It needs only those that tell the run's pairs apart."""
    by_words: bool
    """Whether a pair is known by its two words, and not by its id."""
    rows: dict[tuple[str, ...], list[Row]]
    """By the values of `heading`, followed by the id or the words."""
    most_ways: int

    def keys_of(self, outcome: Outcome) -> list[tuple[str, ...]]:
        """The key in `rows` of each pair of the outcome."""
        heading = [str(outcome.heading().get(name, "")).lower() for name in self.heading]
        names = ((pair.text, *pair.references) if self.by_words else (pair.id,) for pair in outcome.pairs)
        return [(*heading, *name) for name in names]


def compare(baseline: str | os.PathLike[str], other: str | os.PathLike[str]) -> Rows:
    """How `other` differs from the run in the folder `baseline`, on each test set that both have.

    `other` is a run folder, or a table with `predicted` and either `id` or `word1` and `word2`.
    """
    outcomes, seed = _read_run(Path(baseline))
    path = _run_file(Path(other), PREDICTIONS) if Path(other).is_dir() else Path(other)
    table = _read_predictions(path, outcomes[0].target)
    ours = _comparable(outcomes, table)
    labels = {
        label for outcome in outcomes for label in (*outcome.gold.tolist(), *outcome.predicted.tolist())
    }
    theirs = [replace(outcome, predicted=_predictions_for(outcome, table, labels)) for outcome in ours]
    rows = contrast(ours, theirs, seed)
    for metric in outcomes[0].target.metrics:
        holm_correct([row for row in rows if row["metric"] == metric])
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
        results = {
            tuple(str(result.get(name, "")) for name in HEADING): result for result in metrics["results"]
        }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise RtefwError(f"{path}: the file is damaged ({error}). Run the recipe again.") from error
    by_heading = defaultdict(list)
    required, optional = ["corpus", "split", "id", "gold", "predicted"], ["ways", "group", *_WORDS]
    for row in read_table(_run_file(folder, PREDICTIONS), required, optional):
        by_heading[tuple(unescape(row[name]) for name in HEADING)].append(row)
    if by_heading.keys() != results.keys():
        raise RtefwError(f"{folder}: {PREDICTIONS} does not match {METRICS}. Run the recipe again.")
    return [_outcome(results[heading], task, rows) for heading, rows in by_heading.items()], seed


def _outcome(result: Figures, task: Any, rows: Sequence[Row]) -> Outcome:
    target = Target(task, result.get("ways"))
    pairs = [
        Pair(
            id=unescape(row["id"]),
            group=row["group"],
            text=unescape(row["word1"]),
            references=(unescape(row["word2"]),),
        )
        for row in rows
    ]
    gold, predicted = (
        np.array([_value_in(row, name, target) for row in rows]) for name in ("gold", "predicted")
    )
    test_set = TestSet(result["corpus"], result["split"])
    left_out = tuple(result.get("macro_f1_without", ()))
    return Outcome(test_set, target, pairs, gold, predicted, macro_f1_without=left_out)


def _value_in(row: Row, column: str, target: Target) -> Any:
    if target.has_labels:
        return target.coarsen(target.read(unescape(row[column]), row.place))
    return parse_number(row[column], row.place) if row[column] else np.nan


def _read_predictions(path: Path, target: Target) -> _PredictionTable:
    rows = list(read_table(path, ["predicted"], ["id", "gold", *_WORDS, *HEADING]))
    if not rows:
        raise RtefwError(f"{path}: there are no predictions below the header. Add some.")
    by_words = target.task == "words" and all(name in rows[0] for name in _WORDS)
    if not by_words and "id" not in rows[0]:
        raise RtefwError(f"{path}: there is no column 'id' to match the pairs by. Add one.")
    heading = [name for name in HEADING if name in rows[0]]
    by_key: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        key = [unescape(row[name]).lower() for name in heading]
        key += [unescape(row[name]) for name in (_WORDS if by_words else ["id"])]
        by_key.setdefault(tuple(key), []).append(row)
    labels = {row["predicted"].lower() for row in rows}
    is_coarse = "incorrect" in labels and "ways" not in heading
    most_ways = (3 if "contradictory" in labels else 2) if is_coarse else 5
    return _PredictionTable(path, heading, by_words, by_key, most_ways)


def _comparable(outcomes: Sequence[Outcome], table: _PredictionTable) -> list[Outcome]:
    """The outcomes whose test set the table has, in a label set that its labels can be folded into."""
    covered = [outcome for outcome in outcomes if not table.rows.keys().isdisjoint(table.keys_of(outcome))]
    if not covered:
        example = ", ".join(table.keys_of(outcomes[0])[0])
        raise RtefwError(
            f"{table.path}: no pair here is in the run, whose first is: {example}. Name them alike."
        )
    comparable = [outcome for outcome in covered if (outcome.target.ways or 0) <= table.most_ways]
    if not comparable:
        raise RtefwError(
            f"{table.path}: these labels are {table.most_ways}-way, coarser than the run's. "
            f"Run it with --set ways={table.most_ways}."
        )
    owners: dict[tuple[str, ...], TestSet] = {}
    for outcome in [] if table.by_words else comparable:
        for key in table.keys_of(outcome):
            if key in table.rows and (other := owners.setdefault(key, outcome.test_set)) != outcome.test_set:
                raise RtefwError(
                    f"{table.rows[key][0].place}: the id '{key[-1]}' is both in {' '.join(other)} and in "
                    f"{' '.join(outcome.test_set)}. Add the columns corpus and split."
                )
    return comparable


def _predictions_for(ours: Outcome, table: _PredictionTable, labels: set[Any]) -> np.ndarray:
    """The table's prediction for each pair of the outcome. `labels` are all those that the run has."""
    found = [table.rows.get(key, []) for key in table.keys_of(ours)]
    predicted = []
    for pair, gold, rows in zip(ours.pairs, ours.gold.tolist(), found, strict=True):
        if not rows:
            raise RtefwError(
                f"{table.path}: {found.count([])} pairs of {' '.join(ours.test_set)} have no prediction, "
                f"such as '{pair.id}'. Add them, or name other test sets in the columns corpus and split."
            )
        if len({row["predicted"] for row in rows}) > 1:
            raise RtefwError(
                f"{rows[-1].place}: '{pair.id}' has another prediction at {rows[0].place}. "
                "Keep one, or tell them apart with the columns corpus, split and ways."
            )
        if rows[0]["gold"] and all(_value_in(row, "gold", ours.target) != gold for row in rows):
            raise RtefwError(f"{rows[0].place}: the gold is '{gold}' in the run. Compare on the same data.")
        predicted.append(value := _value_in(rows[0], "predicted", ours.target))
        if ours.target.task == "classification" and value not in labels:
            raise RtefwError(f"{rows[0].place}: the run has no label '{value}'. {suggest(value, labels)}")
    return np.array(predicted)
