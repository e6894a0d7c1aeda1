from dataclasses import replace

import numpy as np
import pytest
from sklearn import datasets, ensemble, linear_model
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from rtefw import RtefwError
from rtefw.plugin import Training
from rtefw_plugins.learners import svm
from rtefw_plugins.learners.linear import Identity, Logistic, Ridge
from rtefw_plugins.learners.svm import Svm
from rtefw_plugins.learners.trees import RandomForest


def problem(classes, rows=150, seed=0):
    """Training data, and features and targets held out from it."""
    if classes:
        features, target = datasets.make_classification(
            2 * rows, 6, n_informative=4, n_classes=classes, flip_y=0.1, scale=None, random_state=seed
        )
    else:
        features, target = datasets.make_regression(2 * rows, 6, noise=30, random_state=seed)
    return (
        Training(features[:rows], target[:rows], classes, np.arange(rows) % 5),
        features[rows:],
        target[rows:],
    )


def trained(learner, training):
    tuned = learner.tune(training)
    return tuned.with_state(tuned.fit(training))


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_the_svm_predicts_as_libsvm_does(classes):
    training, features, _ = problem(classes)
    oracle = make_pipeline(MinMaxScaler((-1, 1)), SVC(C=8, gamma=0.5)).fit(training.features, training.target)
    assert (
        trained(Svm(c=8, gamma=0.5), training).predict(features).values.tolist()
        == oracle.predict(features).tolist()
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_the_svms_confidence_matches_its_accuracy(classes):
    training, features, gold = problem(classes, rows=600)
    estimate = trained(Svm(c=2, gamma=0.5), training).predict(features)
    confidence, right = estimate.probabilities[np.arange(len(gold)), estimate.values], estimate.values == gold
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.06)
    assert confidence[right].mean() > confidence[~right].mean() + 0.05


def test_the_grid_is_libsvms():
    assert (len(svm.C_VALUES), svm.C_VALUES[0], svm.C_VALUES[-1]) == (11, 2**-5, 2**15)
    assert (len(svm.GAMMA_VALUES), svm.GAMMA_VALUES[0], svm.GAMMA_VALUES[-1]) == (10, 2**-15, 2**3)


def test_the_full_search_matches_grid_search_cv_and_the_fast_one_comes_close():
    training, *_ = problem(3, rows=200)
    scaled = MinMaxScaler((-1, 1)).fit_transform(training.features)
    grid = {"C": svm.C_VALUES, "gamma": svm.GAMMA_VALUES}
    oracle = GridSearchCV(SVC(), grid, cv=training.splits(), refit=False).fit(scaled, training.target)
    for search, shortfall in [("full", 0), ("fast", 0.01)]:
        tuned = Svm(search=search).tune(training)
        scores = cross_val_score(
            SVC(C=tuned.c, gamma=tuned.gamma), scaled, training.target, cv=training.splits()
        )
        assert scores.mean() == pytest.approx(oracle.best_score_, abs=shortfall + 1e-9)


def test_a_given_c_is_kept_and_only_gamma_is_searched():
    tuned = Svm(c=3).tune(problem(2)[0])
    assert tuned.c == 3
    assert tuned.gamma in svm.GAMMA_VALUES


@pytest.mark.parametrize("learner", [Svm(), Logistic()])
@pytest.mark.parametrize("rare", [0, 1, 2])
def test_a_class_that_lies_wholly_in_one_fold_does_not_spoil_the_search(learner, rare):
    training, features, gold = problem(3)
    lopsided = replace(training, folds=np.where(training.target == rare, 0, training.folds))
    assert (trained(learner, lopsided).predict(features).values == gold).mean() > 0.4


@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_regression_is_scikit_learns(classes):
    training, features, _ = problem(classes)
    oracle = make_pipeline(StandardScaler(), linear_model.LogisticRegression(C=0.1)).fit(
        training.features, training.target
    )
    estimate = trained(Logistic(penalty=10), training).predict(features)
    np.testing.assert_allclose(estimate.probabilities, oracle.predict_proba(features), atol=1e-9)


def test_ridge_is_scikit_learns_within_the_range_of_the_scores():
    training, features, _ = problem(0)
    oracle = make_pipeline(StandardScaler(), linear_model.Ridge(10)).fit(training.features, training.target)
    expected = oracle.predict(3 * features)
    found = trained(Ridge(penalty=10), training).predict(3 * features).values
    np.testing.assert_allclose(found, expected.clip(training.target.min(), training.target.max()))


@pytest.mark.parametrize("classes", [0, 3])
def test_the_forest_is_scikit_learns(classes):
    training, features, _ = problem(classes)
    oracle = (
        ensemble.RandomForestClassifier() if classes else ensemble.RandomForestRegressor(max_features=1 / 3)
    )
    oracle.set_params(n_estimators=20, min_samples_leaf=3, random_state=0).fit(
        training.features, training.target
    )
    estimate = trained(RandomForest(trees=20), training).predict(features)
    if classes:
        np.testing.assert_allclose(estimate.probabilities, oracle.predict_proba(features))
    else:
        np.testing.assert_allclose(estimate.values, oracle.predict(features))


@pytest.mark.parametrize("learner", [Svm(c=1, gamma=1), Logistic()])
def test_a_column_that_was_constant_in_training_is_ignored(learner):
    training, features, _ = problem(2)
    training.features[:, 0] = 0.1
    model = trained(learner, training)
    before = model.predict(features).probabilities
    features[:, 0] = 1e6
    np.testing.assert_equal(model.predict(features).probabilities, before)


def test_identity_takes_exactly_one_column():
    with pytest.raises(RtefwError, match="takes one column, but the features have 6"):
        Identity().fit(problem(0)[0])


@pytest.mark.parametrize(("learner", "classes"), [(Logistic(), 3), (Ridge(), 0)])
def test_the_penalty_is_light_on_signal_and_heavy_on_noise(learner, classes):
    training, *_ = problem(classes, rows=400)
    noise = replace(training, features=np.random.default_rng(0).normal(size=(400, 20)))
    assert learner.tune(training).penalty <= 10
    assert learner.tune(noise).penalty == 1000
