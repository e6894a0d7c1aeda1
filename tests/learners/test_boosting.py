from dataclasses import replace

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler

from rtefw.plugin import Training
from rtefw_plugins.learners.linear import Logistic, Ridge
from rtefw_plugins.learners.numerics import best_temperature, softmax
from rtefw_plugins.learners.trees import Boosting


def drawn(rows, seed):
    """Features, the true logits of three classes (the last is rare), and labels drawn from those."""
    generator = np.random.default_rng(seed)
    features = generator.uniform(-1, 1, (rows, 4))
    x, y, z, _ = features.T
    logits = np.column_stack([4 * x * y, 2 * z, np.full(rows, -1.0)])
    return features, logits, (logits + generator.gumbel(size=logits.shape)).argmax(axis=1)


def trained(learner, training):
    tuned = learner.tune(training)
    return tuned.with_state(tuned.fit(training))


@pytest.fixture(scope="module")
def training():
    features, _, labels = drawn(1500, 0)
    return Training(features, labels, 3, np.arange(1500) % 3)


@pytest.fixture(scope="module")
def boosted(training):
    return trained(Boosting(rate=0.3), training)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_stored_arrays_predict_as_scikit_learn_does(classes):
    features, logits, labels = drawn(400, 0)
    target, new = labels % classes if classes else logits[:, 0], 0.9 * drawn(200, 1)[0]
    learner = Boosting(rounds=20, rate=0.2, depth=3, penalty=5, temperature=1)
    estimate = trained(learner, Training(features, target, classes, np.arange(400) % 3)).predict(new)

    features, new = map(StandardScaler().fit(features).transform, (features, new))
    trees = (HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor)(
        max_iter=20,
        learning_rate=0.2,
        max_depth=3,
        l2_regularization=5,
        min_samples_leaf=10,
        max_features=0.25,
        random_state=0,
    )
    if classes:
        linear = linear_model.LogisticRegression(C=1 / 30).fit(features, target)
        product = linear.predict_proba(new) * trees.fit(features, target).predict_proba(new)
        np.testing.assert_allclose(estimate.probabilities, softmax(np.log(product) / 2), atol=1e-6)
    else:
        linear = linear_model.Ridge(30).fit(features, target)
        trees.fit(features, target - linear.predict(features))
        np.testing.assert_allclose(estimate.values, linear.predict(new) + trees.predict(new), atol=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
def test_every_class_has_a_probability_even_if_the_rows_lack_it(classes, training):
    one_class = replace(training, target=np.ones_like(training.target), classes=classes)
    estimate = trained(Boosting(rounds=5, temperature=1), one_class).predict(training.features[:9])
    assert estimate.probabilities.shape == (9, classes)
    assert (estimate.values == 1).all()


def test_it_finds_an_interaction_that_a_linear_model_cannot(training, boosted):
    features, logits, gold = drawn(4000, 1)
    linear = trained(Logistic(penalty=1), training)
    ours, theirs = (log_loss(gold, it.predict(features).probabilities) for it in (boosted, linear))
    assert ours < (theirs + log_loss(gold, softmax(logits))) / 2


def test_its_confidence_matches_its_accuracy(boosted):
    features, _, gold = drawn(8000, 1)
    estimate = boosted.predict(features)
    confidence = estimate.probabilities.max(axis=1)
    gaps = np.bincount((10 * confidence).astype(int), confidence - (estimate.values == gold))
    assert np.abs(gaps).sum() / len(gold) < 0.04


def test_balance_finds_more_of_a_rare_class_and_leaves_the_probabilities(boosted):
    features, *_ = drawn(1000, 1)
    plain = boosted.predict(features)
    balanced = replace(boosted, balance=0.8).with_state(boosted.state).predict(features)
    assert (balanced.values == 2).sum() > 2 * (plain.values == 2).sum()
    np.testing.assert_equal(balanced.probabilities, plain.probabilities)


def test_beyond_the_training_range_nothing_changes(training, boosted):
    edge = training.features.max(axis=0, keepdims=True)
    np.testing.assert_equal(boosted.predict(1e6 * edge).probabilities, boosted.predict(edge).probabilities)


def test_it_stops_early_on_noise(training):
    noise = replace(training, features=np.random.default_rng(0).normal(size=training.features.shape))
    assert Boosting().tune(noise).rounds <= 20


def test_a_class_that_lies_wholly_in_one_fold_does_not_spoil_the_search(training):
    lopsided = replace(training, folds=np.where(training.target == 2, 0, training.folds))
    features, _, gold = drawn(1000, 1)
    assert (trained(Boosting(rate=0.3), lopsided).predict(features).values == gold).mean() > 0.5


def test_scores_beat_ridge_and_stay_in_range(training):
    scores = drawn(1500, 0)[1][:, :2].sum(axis=1)
    numeric = replace(training, target=scores, classes=0)
    features, logits, _ = drawn(1000, 1)
    ours, theirs = (trained(it, numeric).predict(features).values for it in (Boosting(rounds=150), Ridge()))
    gold = logits[:, :2].sum(axis=1)
    assert np.std(ours - gold) < np.std(theirs - gold) / 2
    assert scores.min() <= ours.min() < ours.max() <= scores.max()


@pytest.mark.parametrize("stretch", [0.6, 1, 1.7])
def test_the_temperature_undoes_a_stretch_of_the_logits(stretch):
    _, logits, gold = drawn(8000, 2)
    assert best_temperature(stretch * logits, gold) == pytest.approx(stretch, rel=0.08)
