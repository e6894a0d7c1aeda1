import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from rtefw.engine.folds import assign_folds, stratified_share
from rtefw.experiment.evaluation.metrics import LabelScorer, NumberScorer
from rtefw.plugin import Pair


def weighted_and_repeated(generator, rows=60, groups=8):
    """Groups, weights for them, and the rows of the sample that those weights stand for."""
    membership = np.arange(rows) % groups
    weights = generator.integers(0, 4, groups) + np.eye(groups, dtype=int)[0]
    return membership, weights[None].astype(float), np.repeat(np.arange(rows), weights[membership])


@pytest.mark.parametrize("seed", range(10))
def test_label_metrics_are_scikit_learns(seed):
    generator = np.random.default_rng(seed)
    gold, predicted = generator.choice(list("abcd"), 60), generator.choice(list("bcde"), 60)
    groups, weights, rows = weighted_and_repeated(generator)
    found = LabelScorer(gold, predicted, groups, macro_without=["d"])(weights)
    gold, predicted = gold[rows], predicted[rows]
    in_macro = sorted(set(gold) - {"d"})
    assert {name: value[0] for name, value in found.items()} == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(gold, predicted),
            "macro_f1": metrics.f1_score(gold, predicted, labels=in_macro, average="macro"),
            "weighted_f1": metrics.f1_score(gold, predicted, average="weighted"),
        }
    )


@pytest.mark.parametrize("seed", range(10))
def test_number_metrics_are_scipys_and_half_marks_are_not_rounded(seed):
    generator = np.random.default_rng(seed)
    halves = generator.integers(0, 11, 60)
    guessed_halves = (halves + generator.integers(-3, 4, 60)).clip(0, 10)
    groups, weights, rows = weighted_and_repeated(generator)
    found = NumberScorer(halves / 2, guessed_halves / 2, groups)(weights)
    gold, predicted = halves[rows], guessed_halves[rows]
    assert {name: value[0] for name, value in found.items()} == pytest.approx(
        {
            "pearson": stats.pearsonr(gold, predicted)[0],
            "spearman": stats.spearmanr(gold, predicted)[0],
            "rmse": metrics.root_mean_squared_error(gold / 2, predicted / 2),
            "kappa": metrics.cohen_kappa_score(gold, predicted, labels=range(11), weights="quadratic"),
        }
    )


def score(gold, predicted):
    found = NumberScorer(np.array(gold), np.array(predicted), np.arange(len(gold)))(np.ones((1, len(gold))))
    return {name: value[0] for name, value in found.items()}


@pytest.mark.filterwarnings("error")
def test_a_correlation_with_a_constant_is_undefined_without_a_warning():
    found = score([0.1] * 7, np.arange(7.0))
    assert np.isnan([found["pearson"], found["spearman"]]).all()
    assert found["kappa"] == 0
    assert np.isnan(score([0.1] * 7, [0.1] * 7)["kappa"])


def test_unknown_predictions_are_left_out_and_not_counted_as_zero():
    assert score([1.0, 2, 3, 4], [1, 2, np.nan, 4]) == pytest.approx(
        {"pearson": 1, "spearman": 1, "rmse": 0, "kappa": 1}
    )
    assert np.isnan(list(score([1.0, 2], [np.nan, np.nan]).values())).all()


def random_pairs(seed):
    generator = np.random.default_rng(seed)
    golds, groups = generator.choice(list("aaabbc"), 200), generator.integers(0, 17, 200)
    return [
        Pair(text="", references=("",), gold=gold, group=f"q{group}")
        for gold, group in zip(golds, groups, strict=True)
    ]


@pytest.mark.parametrize("seed", range(5))
def test_folds_keep_questions_whole_or_labels_even(seed):
    pairs = random_pairs(seed)
    by_question = assign_folds(pairs, "by-question", 5, seed)
    assert len({(pair.group, fold) for pair, fold in zip(pairs, by_question, strict=True)}) == 17
    assert np.ptp(np.bincount(by_question)) < 15
    by_answer = assign_folds(pairs, "by-answer", 5, seed)
    for label in "abc":
        assert np.ptp(np.bincount(by_answer[[pair.gold == label for pair in pairs]])) <= 1


def test_shares_of_the_data_are_nested_and_in_proportion():
    pairs = random_pairs(0)
    small, large = (stratified_share(pairs, share, 0) for share in (0.25, 0.5))
    assert set(small) < set(large)
    for label in "abc":
        whole = sum(pair.gold == label for pair in pairs)
        assert sum(pairs[row].gold == label for row in small) == pytest.approx(whole / 4, abs=2)
