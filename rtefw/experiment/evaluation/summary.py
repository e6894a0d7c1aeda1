"""The figures of a run, as `metrics.json` holds them. An undefined figure is None."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from rtefw.experiment.evaluation import resampling
from rtefw.experiment.evaluation.calibration import BINNING, Calibration
from rtefw.experiment.evaluation.outcome import Outcome, averaged_as

Figures = dict[str, Any]

MAJORITY = "majority"
TRAINING_MEAN = "training mean"
_DIGITS = 6


def figure(value: float) -> float | None:
    """Rounded for output. Adding 0.0 turns -0.0 into 0.0."""
    return None if math.isnan(value) else round(float(value), _DIGITS) + 0.0


def summarize(outcome: Outcome, seed: int) -> Figures:
    """One item of `results`: the metrics with their intervals, and those of the baselines."""
    units = resampling.resampling_units(outcome)
    count = int(units.max()) + 1
    metrics = outcome.target.metrics

    def measure(predicted: np.ndarray, names: Sequence[str]) -> Figures:
        scorer = outcome.scorer(outcome.gold, predicted, units)
        values = resampling.whole_sample(scorer, units)
        samples = resampling.bootstrap(scorer, units, resampling.generator_for(outcome, seed))
        figures: Figures = {name: figure(values[name]) for name in names}
        if not outcome.target.has_labels:
            figures["coverage"] = figure(1 - np.isnan(predicted).mean())
        intervals = {
            name: [figure(end) for end in resampling.interval(samples[name], count)] for name in names
        }
        return figures | {"intervals": intervals}

    # A feature alone is not on the gold's scale, and a constant has no correlation.
    meaningful = {MAJORITY: metrics, TRAINING_MEAN: ("rmse",)}
    result = {
        **outcome.heading(),
        "count": len(outcome.pairs),
        **measure(outcome.predicted, metrics),
        "resampled": "pairs" if count == len(units) else "questions",
        "baselines": {
            name: measure(predicted, meaningful.get(name, ("pearson", "spearman")))
            for name, predicted in outcome.baselines.items()
        },
        **(_by_class(outcome) if outcome.target.has_labels else {}),
    }
    if outcome.confidence is not None:
        calibration = Calibration(outcome.confidence, outcome.gold == outcome.predicted, units)
        error = resampling.whole_sample(calibration, units)["ece"]
        samples = resampling.bootstrap(calibration, units, resampling.generator_for(outcome, seed))["ece"]
        # A resample's own noise widens every bin's gap, so the resamples are centred on the estimate.
        ends = resampling.interval((samples - np.median(samples) + error).clip(0, 1), count)
        result["intervals"]["ece"] = [figure(end) for end in ends]
        result |= {"ece": figure(error), "calibration": _calibration(calibration)}
    return result


def means(results: Sequence[Figures], metrics: Sequence[str]) -> list[Figures]:
    """The unweighted mean over the test sets of each label set that has several."""
    alike = defaultdict(list)
    for result in results:
        alike[result.get("ways"), averaged_as(result["split"])].append(result)

    def mean(sets: list[Figures]) -> Figures:
        shared = [name for name in (*metrics, "ece") if all(name in figures for figures in sets)]
        return {name: figure(np.array([figures[name] for figures in sets], float).mean()) for name in shared}

    return [
        {
            **({"ways": ways} if ways else {}),
            "split": split,
            "test_sets": len(sets),
            **mean(sets),
            "baselines": {
                name: mean([result["baselines"][name] for result in sets]) for name in sets[0]["baselines"]
            },
        }
        for (ways, split), sets in alike.items()
        if len(sets) > 1
    ]


def undefined_note(results: Sequence[Figures], metrics: Sequence[str]) -> str:
    """One sentence on why any figures are undefined."""
    affected = [result for result in results if any(result[name] is None for name in metrics)]
    if not affected:
        return ""
    where = ", ".join(dict.fromkeys(f"{result['corpus']} {result['split']}" for result in affected))
    return f"Some figures cannot be computed for {where}: the gold or the prediction is the same throughout."


def _calibration(calibration: Calibration) -> Figures:
    return {
        "binning": BINNING,
        "ece_by_chance": figure(calibration.error_by_chance()),
        "bins": [
            {"confidence": figure(confidence), "accuracy": figure(accuracy), "count": count}
            for confidence, accuracy, count in calibration.reliability()
        ],
        "without_review": [
            {"share": figure(share), "min_confidence": figure(lowest), "agreement": figure(agreement)}
            for share, lowest, agreement in calibration.agreement()
        ],
    }


def _by_class(outcome: Outcome) -> Figures:
    gold, predicted = outcome.gold.tolist(), outcome.predicted.tolist()
    labels = outcome.target.order({*gold, *predicted})
    cells = Counter(zip(gold, predicted, strict=True))
    confusion = np.array([[cells[row, column] for column in labels] for row in labels])
    hits, support, guesses = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    with np.errstate(invalid="ignore"):
        figures = {
            "precision": hits / guesses,
            "recall": hits / support,
            "f1": 2 * hits / (support + guesses),
        }
    classes = {
        label: {name: figure(values[row]) for name, values in figures.items()} | {"count": int(support[row])}
        for row, label in enumerate(labels)
    }
    return {
        "macro_f1_without": list(outcome.macro_f1_without),
        "classes": classes,
        "confusion": confusion.tolist(),
    }
