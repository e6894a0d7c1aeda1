import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from rtefw.engine.target import Target
from rtefw.experiment.evaluation import outcome
from rtefw.experiment.evaluation.summary import summarize
from rtefw.plugin import Pair


def summary_of(confidence, is_right):
    pairs = [Pair(text="", references=("r",), group=str(row % 50)) for row in range(len(is_right))]
    gold, predicted = np.full(len(pairs), "correct"), np.where(is_right, "correct", "incorrect")
    test_set, target = outcome.TestSet("mine", "test"), Target("entailment", 2)
    return summarize(outcome.Outcome(test_set, target, pairs, gold, predicted, np.array(confidence)), seed=0)


def simulated(seed, overconfidence=0.0):
    generator = np.random.default_rng(seed)
    confidence = generator.uniform(0.4, 1, 1_000)
    return confidence, generator.random(len(confidence)) < confidence - overconfidence


def test_the_bins_and_the_error_are_scikit_learns():
    confidence, is_right = simulated(0, overconfidence=0.15)
    accuracy, mean = calibration_curve(is_right, confidence, n_bins=10)
    sizes = np.histogram(confidence, 10, (0, 1))[0][4:]
    result = summary_of(confidence, is_right)
    bins = [[bin_["confidence"], bin_["accuracy"], bin_["count"]] for bin_ in result["calibration"]["bins"]]
    assert np.allclose(bins, np.column_stack([mean, accuracy, sizes]), atol=1e-6)
    assert result["ece"] == pytest.approx(np.average(abs(accuracy - mean), weights=sizes), abs=1e-6)


def test_the_interval_covers_a_known_error():
    intervals = [summary_of(*simulated(seed, 0.15))["intervals"]["ece"] for seed in range(40)]
    assert sum(low < 0.15 < high for low, high in intervals) >= 35
    assert max(high - low for low, high in intervals) < 0.1


def test_a_calibrated_system_scores_what_chance_predicts():
    results = [summary_of(*simulated(seed)) for seed in range(40)]
    assert all(
        result["intervals"]["ece"][0] <= result["ece"] <= result["intervals"]["ece"][1] for result in results
    )
    by_chance = results[0]["calibration"]["ece_by_chance"]
    assert np.mean([result["ece"] for result in results]) == pytest.approx(by_chance, rel=0.15)


def test_agreement_takes_the_surest_first_and_never_parts_a_tie():
    result = summary_of([0.6, 1.0, 0.8, 0.8, 0.5], [True, True, False, True, False])
    steps = [tuple(step.values()) for step in result["calibration"]["without_review"]]
    assert steps == [(0.2, 1.0, 1.0), (0.6, 0.8, 0.666667), (0.8, 0.6, 0.75), (1.0, 0.5, result["accuracy"])]
