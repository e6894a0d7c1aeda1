from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from rtefw.engine.target import Target
from rtefw.experiment.evaluation import outcome as outcomes
from rtefw.experiment.evaluation.contrast import contrast, holm_correct
from rtefw.experiment.evaluation.summary import summarize
from rtefw.plugin import Pair


def outcome(right, groups, split="test"):
    pairs = [Pair(text="", references=("",), group=str(group)) for group in groups]
    predicted = np.where(right, "correct", "incorrect")
    gold = np.full(len(pairs), "correct")
    return outcomes.Outcome(outcomes.TestSet("mine", split), Target("entailment", 2), pairs, gold, predicted)


def accuracy_row(first, second):
    return contrast([first], [second], seed=0)[0]


def test_on_independent_answers_the_interval_is_the_binomial_one():
    result = summarize(outcome(np.arange(400) < 280, [""] * 400), seed=0)
    expected = stats.binomtest(280, 400).proportion_ci(method="wilson")
    assert result["intervals"]["accuracy"] == pytest.approx(list(expected), abs=0.008)
    assert result["resampled"] == "pairs"


def test_answers_that_stand_or_fall_by_question_widen_the_interval():
    result = summarize(outcome(np.arange(400) < 280, np.arange(400) // 40), seed=0)
    assert np.ptp(result["intervals"]["accuracy"]) > 0.45
    assert result["resampled"] == "questions"


@pytest.mark.parametrize("seed", range(4))
def test_the_paired_test_is_an_exact_permutation_test_over_questions(seed):
    generator = np.random.default_rng(seed)
    first, second = generator.random((9, 20)) < 0.6, generator.random((9, 20)) < 0.67
    groups = np.arange(180) // 20
    row = accuracy_row(outcome(first.ravel(), groups), outcome(second.ravel(), groups))
    exact = stats.permutation_test(
        (second.sum(axis=1) - first.sum(axis=1),), np.sum, permutation_type="samples"
    )
    assert row["p_value"] == pytest.approx(exact.pvalue, abs=0.015)
    assert row["low"] < row["delta"] < row["high"]
    assert row["delta"] == pytest.approx(second.mean() - first.mean(), abs=1e-6)


def test_a_gain_on_one_question_is_not_significant_however_many_answers_it_has():
    groups = np.arange(1000) // 100
    assert accuracy_row(outcome(groups > 0, groups), outcome(groups >= 0, groups))["p_value"] == 1


def test_the_mean_over_test_sets_has_its_own_row():
    groups = np.arange(100) // 10
    before = [outcome(groups > 1, groups, "near"), outcome(groups > 3, groups, "far")]
    after = [replace(earlier, predicted=earlier.gold) for earlier in before]
    near, far, mean = (row for row in contrast(before, after, seed=0) if row["metric"] == "accuracy")
    assert (near["delta"], far["delta"], mean["delta"], mean["corpus"]) == (0.2, 0.4, 0.3, "(mean)")
    assert mean["p_value"] == pytest.approx(2 / 2**6, abs=0.006)


def test_systems_with_different_coverage_are_compared_on_the_pairs_both_know():
    gold = np.arange(8.0)
    first = replace(
        outcome([True] * 8, [""] * 8), target=Target("words"), gold=gold, predicted=np.r_[99, gold[1:]]
    )
    row = accuracy_row(first, replace(first, predicted=np.r_[np.nan, gold[1:]]))
    assert (row["count"], row["baseline"], row["delta"]) == (7, 1, 0)


def test_the_tests_of_correlations_ignore_a_systems_scale():
    gold, noise = np.random.default_rng(0).normal(size=(2, 80))
    good = replace(
        outcome([True] * 80, [""] * 80), target=Target("words"), gold=gold, predicted=gold + noise / 2
    )

    def p_values(predicted):
        rows = contrast([good], [replace(good, predicted=predicted)], seed=0)
        return {row["metric"]: row["p_value"] for row in rows}

    poor = gold + noise[::-1] * 1.5
    plain, rescaled = p_values(poor), p_values(10 * poor + 50)
    assert plain["pearson"] == rescaled["pearson"] < 0.01
    assert plain["spearman"] == rescaled["spearman"] == p_values(np.exp(poor))["spearman"] < 0.01


def test_holm_correction():
    rows = [{"p_uncorrected": p} for p in (0.04, 0.005, None, 0.03, 0.01, 0.9)]
    holm_correct(rows)
    assert [row.get("p_value") for row in rows] == [0.09, 0.025, None, 0.09, 0.04, 0.9]


def test_intervals_cover_the_truth_even_with_few_questions():
    generator = np.random.default_rng(0)
    covered = []
    for _ in range(300):
        right = generator.random((9, 30)) < generator.beta(7, 3, (9, 1))
        low, high = summarize(outcome(right.ravel(), np.arange(270) // 30), seed=0)["intervals"]["accuracy"]
        covered.append(low <= 0.7 <= high)
    assert 0.92 < np.mean(covered) < 0.98


def test_with_one_question_the_test_swaps_answers():
    assert (
        accuracy_row(outcome(np.arange(50) > 15, [0] * 50), outcome([True] * 50, [0] * 50))["p_value"] < 0.001
    )


def test_validations_of_the_same_pairs_are_not_averaged():
    sets = [outcome([True] * 10, range(10), split) for split in ("cv-by-answer", "cv-by-question", "test")]
    assert {row["corpus"] for row in contrast(sets, sets, seed=0)} == {"mine"}
