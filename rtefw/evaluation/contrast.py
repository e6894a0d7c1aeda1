"""Whether one system differs from another on the same pairs: the change, its interval and a paired test."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rtefw.evaluation import resampling
from rtefw.evaluation.folds import number_groups
from rtefw.evaluation.outcome import IN_SAMPLE, Outcome
from rtefw.evaluation.summary import Figures, figure
from rtefw.plugin import Floats, Integers

MEAN = "(mean)"


@dataclass(frozen=True)
class _Change:
    baseline: float
    value: float
    resampled: Floats
    """The change on bootstrap resamples."""
    by_chance: Floats
    """The change when each question's predictions are swapped between the systems at the toss of a coin."""

    def figures(self) -> Figures:
        delta = self.value - self.baseline
        low, high = resampling.interval(self.resampled)
        chance = self.by_chance[~np.isnan(self.by_chance)]
        p = np.nan if np.isnan(delta) else (1 + (abs(chance) >= abs(delta) - 1e-12).sum()) / (1 + len(chance))
        values = {"baseline": self.baseline, "value": self.value, "delta": delta, "low": low, "high": high}
        return {name: figure(value) for name, value in (values | {"p_value": p, "p_uncorrected": p}).items()}


def contrast(baselines: Sequence[Outcome], outcomes: Sequence[Outcome], seed: int) -> list[Figures]:
    """A row for each test set and metric, and for the mean over the test sets of each label set."""
    rows = []
    held_out = defaultdict(list)
    for baseline, outcome in zip(baselines, outcomes, strict=True):
        count, changes = _changes(baseline, outcome, seed)
        rows += [outcome.heading() | _row(metric, count, change) for metric, change in changes.items()]
        if outcome.test_set.split != IN_SAMPLE:
            held_out[outcome.target].append((outcome, count, changes))
    for target, members in held_out.items():
        if len(members) > 1:
            heading = members[0][0].heading() | {"corpus": MEAN, "split": MEAN}
            total = sum(count for _, count, _ in members)
            for metric in target.metrics:
                rows.append(
                    heading | _row(metric, total, _mean([changes[metric] for *_, changes in members]))
                )
    return rows


def correct_for_number(rows: Sequence[Figures]) -> None:
    """Set the rows' `p_value` by Holm's method, treating them as one family of tests."""
    tested = sorted(
        (row for row in rows if row["p_uncorrected"] is not None), key=lambda row: row["p_uncorrected"]
    )
    highest = 0.0
    for rank, row in enumerate(tested):
        highest = max(highest, min((len(tested) - rank) * row["p_uncorrected"], 1.0))
        row["p_value"] = figure(highest)


def _row(metric: str, count: int, change: _Change) -> dict[str, Any]:
    return {"metric": metric, "count": count, **change.figures()}


def _changes(baseline: Outcome, outcome: Outcome, seed: int) -> tuple[int, dict[str, _Change]]:
    """The change in each metric, on the pairs that both systems can judge, and their number."""
    predicted = np.concatenate([baseline.predicted, outcome.predicted])
    unknown = np.zeros(len(outcome.pairs), bool)
    if not outcome.target.has_labels:
        unknown = np.isnan(baseline.predicted) | np.isnan(outcome.predicted)
        predicted[np.tile(unknown, 2)] = np.nan

    class Both:
        """The two systems as one sample, the second's units after the first's."""

        def __init__(self, units: Integers) -> None:
            self._score = baseline.scorer(
                np.tile(baseline.gold, 2), predicted, np.concatenate([units, units + units.max() + 1])
            )

        def mixed(self, first: Floats, second: Floats) -> dict[str, Floats]:
            return self._score(np.hstack([first, second]))

        def change(self, first: Floats, second: Floats) -> dict[str, Floats]:
            before, after = self.mixed(first, second), self.mixed(second, first)
            return {metric: after[metric] - before[metric] for metric in before}

    units, questions = (
        resampling.resampling_units(baseline),
        number_groups([it.group for it in baseline.pairs]),
    )
    by_unit, by_question = Both(units), Both(questions)
    generator = resampling.generator_for(baseline, seed)
    before = resampling.whole_sample(lambda weights: by_unit.mixed(weights, 0 * weights), units)
    after = resampling.whole_sample(lambda weights: by_unit.mixed(0 * weights, weights), units)
    resampled = resampling.bootstrap(lambda weights: by_unit.change(weights, 0 * weights), units, generator)
    swapped = resampling.coin_flips(
        lambda weights: by_question.change(weights, 1 - weights), questions, generator
    )
    metrics = outcome.target.metrics
    return int((~unknown).sum()), {
        it: _Change(before[it], after[it], resampled[it], swapped[it]) for it in metrics
    }


def _mean(changes: Sequence[_Change]) -> _Change:
    return _Change(
        *(np.mean([vars(change)[name] for change in changes], axis=0) for name in vars(changes[0]))
    )
