"""Whether one system differs from another on the same pairs: the change, its interval and a paired test."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from rtefw.experiment.evaluation import resampling
from rtefw.experiment.evaluation.outcome import MEAN, Outcome, averaged_as
from rtefw.experiment.evaluation.summary import Figures, figure
from rtefw.plugin import Floats


@dataclass(frozen=True)
class _Change:
    pairs: int
    units: int
    baseline: float
    value: float
    resampled: Floats
    """The change on bootstrap resamples."""
    permuted: Floats
    """The change when the systems' predictions are swapped at random, a whole question at a time."""

    def figures(self) -> Figures:
        delta = self.value - self.baseline
        low, high = resampling.interval(self.resampled, self.units)
        null = self.permuted[~np.isnan(self.permuted)]
        p = np.nan if np.isnan(delta) else (1 + (abs(null) >= abs(delta) - 1e-12).sum()) / (1 + len(null))
        values = {"baseline": self.baseline, "value": self.value, "delta": delta, "low": low, "high": high}
        values |= {"p_value": p, "p_uncorrected": p}
        return {"count": self.pairs} | {name: figure(value) for name, value in values.items()}


def contrast(baselines: Sequence[Outcome], outcomes: Sequence[Outcome], seed: int) -> list[Figures]:
    """A row for each test set and metric, and for the mean over the test sets of each label set."""
    measured, alike = [], defaultdict(list)
    for baseline, outcome in zip(baselines, outcomes, strict=True):
        heading, changes = outcome.heading(), _changes(baseline, outcome, seed)
        measured.append((heading, changes))
        mean_heading = heading | {"corpus": MEAN, "split": averaged_as(heading["split"])}
        alike[tuple(mean_heading.items())].append(changes)
    measured += [
        (dict(heading), {metric: _mean([changes[metric] for changes in sets]) for metric in sets[0]})
        for heading, sets in alike.items()
        if len(sets) > 1
    ]
    return [
        heading | {"metric": metric} | change.figures()
        for heading, changes in measured
        for metric, change in changes.items()
    ]


def holm_correct(rows: Sequence[Figures]) -> None:
    """Set the rows' `p_value` by Holm's method, treating them as one family of tests."""
    tested = sorted(
        (row for row in rows if row["p_uncorrected"] is not None), key=itemgetter("p_uncorrected")
    )
    highest = 0.0
    for rank, row in enumerate(tested):
        highest = max(highest, min((len(tested) - rank) * row["p_uncorrected"], 1.0))
        row["p_value"] = figure(highest)


def _changes(baseline: Outcome, outcome: Outcome, seed: int) -> dict[str, _Change]:
    """The change in each metric, on the pairs that both systems can judge."""
    predicted = np.concatenate([baseline.predicted, outcome.predicted])
    known = np.ones(len(outcome.pairs), bool)
    if not outcome.target.has_labels:
        known = ~np.isnan(baseline.predicted + outcome.predicted)
        predicted[~np.tile(known, 2)] = np.nan
    units = resampling.resampling_units(baseline)
    count = int(units.max()) + 1
    # The two systems are scored as one sample, so that weights can pick either's predictions for each unit.
    score_both = baseline.scorer(
        np.tile(baseline.gold, 2), predicted, np.concatenate([units, units + count]), systems=2
    )

    def change(kept: Floats, swapped: Floats) -> dict[str, Floats]:
        first, second = score_both(np.hstack([kept, swapped])), score_both(np.hstack([swapped, kept]))
        return {metric: second[metric] - first[metric] for metric in first}

    generator = resampling.generator_for(baseline, seed)
    whole = score_both(np.repeat(np.eye(2), count, axis=1))
    resampled = resampling.bootstrap(lambda weights: change(weights, 0 * weights), units, generator)
    permuted = resampling.permutations(lambda kept: change(kept, 1 - kept), units, generator)
    return {
        name: _Change(
            int(known.sum()), count, whole[name][0], whole[name][1], resampled[name], permuted[name]
        )
        for name in outcome.target.metrics
    }


def _mean(changes: Sequence[_Change]) -> _Change:
    fields = {name: np.array([vars(change)[name] for change in changes]) for name in vars(changes[0])}
    pairs, units = (int(fields.pop(name).sum()) for name in ("pairs", "units"))
    return _Change(pairs, units, **{name: values.mean(axis=0) for name, values in fields.items()})
