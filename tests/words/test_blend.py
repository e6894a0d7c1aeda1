import numpy as np
import pytest

from rtefw.files.state import load_state, save_state
from rtefw.plugin import RtefwError, Training
from rtefw_plugins.words.blend import SimilarityBlend


def fitted(features, gold, **options):
    blend = SimilarityBlend(**options)
    return blend.with_state(blend.fit(Training(features, gold, 0, np.zeros(len(gold), int))))


@pytest.fixture
def data():
    """Two features that are nearly the same, one that points the wrong way, and one of little weight."""
    features = np.random.default_rng(0).uniform(0, 1, (500, 4))
    features[:, 1] = 0.9 * features[:, 0] + 0.1 * features[:, 1]
    return features, 1 + 9 * (features[:, 0] ** 2 - 0.1 * features[:, 2] + 0.1 * features[:, 3])


def test_one_straight_piece_is_logistic_regression_on_ranks():
    from sklearn.linear_model import LogisticRegression

    random = np.random.default_rng(0)
    features = random.uniform(0, 1, (300, 3))
    gold = np.exp(features @ [3, 2, 1] + random.normal(0, 1, 300))
    ranks = (gold.argsort().argsort() + 0.5) / 300
    oracle = LogisticRegression(C=1e9, tol=1e-10)
    oracle.fit(np.tile(features, (2, 1)), np.repeat([1, 0], 300), sample_weight=np.r_[ranks, 1 - ranks])
    scores = fitted(features, gold, segments=1, penalty=1e-9).predict(features).values
    assert scores == pytest.approx(oracle.predict_proba(features)[:, 1], abs=1e-5)


def test_more_pieces_follow_a_step():
    features = np.linspace(0, 0.99, 200)[:, None]
    step = features[:, 0] > 0.8
    straight, bent = (fitted(features, step, segments=it).predict(features).values for it in (1, 5))
    assert np.ptp(bent[:100]) < np.ptp(straight[:100]) / 10


def test_scores_stay_in_bounds_and_never_fall_as_a_feature_rises(data):
    features, gold = data
    blend = fitted(*data)
    scores = blend.predict(features).values
    assert np.corrcoef(scores, gold.argsort().argsort())[0, 1] > 0.98
    assert ((scores > 0) & (scores < 1)).all()
    for step in np.eye(4) / 5:
        assert (blend.predict(np.minimum(features + step, 1)).values >= scores).all()


def test_an_unknown_feature_is_estimated_from_the_others(data):
    features, gold = data
    holed = features.copy()
    holed[::10, 1] = np.nan
    blend = fitted(holed, gold)
    assert blend.predict(holed).values == pytest.approx(blend.predict(features).values, abs=0.1)


def test_identical_and_unknown_pairs(data, tmp_path):
    blend, nan = fitted(*data), np.nan
    save_state(blend.state, tmp_path / "state.npz")
    blend = blend.with_state(load_state(tmp_path / "state.npz"))
    rows = np.array([[1, 1, 1, 1], [1, nan, 1, nan], [nan, nan, 0.5, 0.5], [nan, nan, 1, 1], [nan] * 4])
    assert blend.predict(rows).values == pytest.approx([1, 1, nan, nan, nan], nan_ok=True)


def test_a_feature_that_is_never_known_gets_no_weight(data):
    features, gold = data
    wider = np.column_stack([features, np.full(len(gold), np.nan)])
    assert fitted(wider, gold).predict(wider).values == pytest.approx(
        fitted(*data).predict(features).values, abs=1e-5
    )


def test_unsuitable_training_data_is_refused(data):
    features, gold = data
    with pytest.raises(RtefwError, match=r"outside \[0, 1\]"):
        fitted(features * 3, gold)
    with pytest.raises(RtefwError, match="different scores"):
        fitted(features, gold * 0)
