"""A table of another system's predictions, matched to the pairs of a run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rtefw.engine.target import Target
from rtefw.errors import RtefwError, suggest
from rtefw.experiment.evaluation.outcome import Outcome
from rtefw.files.spreadsheet import unescape
from rtefw.plugin import Pair, Row, parse_number, read_table

HEADING = ("corpus", "ways", "split")
WORDS = ("word1", "word2")


def value_in(row: Row, column: str, target: Target) -> Any:
    if target.has_labels:
        return target.coarsen(target.read(unescape(row[column]), row.place))
    return parse_number(row[column], row.place) if row[column] else np.nan


class TheirPredictions:
    """Of corpus, ways and split, the table need only have those that tell the run's pairs apart."""

    def __init__(self, path: Path, target: Target) -> None:
        self._path = path
        rows = list(read_table(path, ["predicted"], ["id", "gold", *WORDS, *HEADING]))
        if not rows:
            raise RtefwError(f"{path}: there are no predictions below the header. Add some.")
        self._by_words = target.task == "words" and all(name in rows[0] for name in WORDS)
        if not self._by_words and "id" not in rows[0]:
            raise RtefwError(f"{path}: there is no column 'id' to match the pairs by. Add one.")
        self._heading = [name for name in HEADING if name in rows[0]]
        self._rows: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        for row in rows:
            heading = (unescape(row[name]).lower() for name in self._heading)
            self._rows[
                *heading, *(unescape(row[name]) for name in (WORDS if self._by_words else ["id"]))
            ].append(row)
        labels = {row["predicted"].lower() for row in rows}
        coarse = "incorrect" in labels and "ways" not in self._heading
        self._most_ways = (3 if "contradictory" in labels else 2) if coarse else 5

    def beside(self, ours: Sequence[Outcome]) -> list[tuple[Outcome, Outcome]]:
        """Each outcome whose test set the table has, and the table's predictions for it."""
        covered = [it for it in ours if any(self._key(it, pair) in self._rows for pair in it.pairs)]
        if not covered:
            example = ", ".join(self._key(ours[0], ours[0].pairs[0]))
            raise RtefwError(
                f"{self._path}: no pair here is in the run, whose first is: {example}. Name them alike."
            )
        comparable = [it for it in covered if (it.target.ways or 0) <= self._most_ways]
        if not comparable:
            raise RtefwError(
                f"{self._path}: these labels are {self._most_ways}-way, coarser than the run's. "
                f"Run it with --set ways={self._most_ways}."
            )
        if not self._by_words:
            self._refuse_ambiguous_ids(comparable)
        known = {label for it in ours for label in (*it.gold.tolist(), *it.predicted.tolist())}
        return [(it, replace(it, predicted=self._predicted(it, known))) for it in comparable]

    def _key(self, ours: Outcome, pair: Pair) -> tuple[str, ...]:
        heading = (str(ours.heading().get(name, "")).lower() for name in self._heading)
        return (*heading, *((pair.text, *pair.references) if self._by_words else (pair.id,)))

    def _refuse_ambiguous_ids(self, outcomes: Sequence[Outcome]) -> None:
        owners: dict[tuple[str, ...], Outcome] = {}
        for outcome in outcomes:
            for key in (key for pair in outcome.pairs if (key := self._key(outcome, pair)) in self._rows):
                if (other := owners.setdefault(key, outcome).test_set) != outcome.test_set:
                    raise RtefwError(
                        f"{self._rows[key][0].place}: the id '{key[-1]}' is both in {' '.join(other)} and in "
                        f"{' '.join(outcome.test_set)}. Add the columns corpus and split."
                    )

    def _predicted(self, ours: Outcome, known: set[Any]) -> np.ndarray:
        found = [self._rows.get(self._key(ours, pair), []) for pair in ours.pairs]
        predicted = []
        for pair, gold, rows in zip(ours.pairs, ours.gold.tolist(), found, strict=True):
            if not rows:
                raise RtefwError(
                    f"{self._path}: {found.count([])} pairs of {' '.join(ours.test_set)} have no prediction, "
                    f"such as '{pair.id}'. Add them, or name other test sets in the columns corpus and split."
                )
            if len({row["predicted"] for row in rows}) > 1:
                raise RtefwError(
                    f"{rows[-1].place}: '{pair.id}' has another prediction at {rows[0].place}. "
                    "Keep one, or tell them apart with the columns corpus, split and ways."
                )
            if rows[0]["gold"] and all(value_in(row, "gold", ours.target) != gold for row in rows):
                raise RtefwError(
                    f"{rows[0].place}: the gold is '{gold}' in the run. Compare on the same data."
                )
            predicted.append(value := value_in(rows[0], "predicted", ours.target))
            if ours.target.task == "classification" and value not in known:
                raise RtefwError(f"{rows[0].place}: the run has no label '{value}'. {suggest(value, known)}")
        return np.array(predicted)
