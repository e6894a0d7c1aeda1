import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax, softmax
from support import answer_rows

from rtefw.experiment.matrix import held_out_parts
from rtefw.plugin import Pair, RtefwError, Training
from rtefw_plugins.learners.blend import Blend
from rtefw_plugins.learners.linear import Logistic, Ridge

ROWS = 4000
FOLDS = np.arange(ROWS) % 4
COLUMNS = ("overlap", "tuned.correct", "tuned.contradictory", "tuned.irrelevant")


def half_known(features):
    features = features.copy()
    features[ROWS // 2 :, 1:] = np.nan
    return features


def told(features, *arguments):
    """The training data, in which the columns named `tuned.LABEL` are those of one member."""
    training = Training(features, *arguments)
    labels = {at: name[6:] for at, name in enumerate(training.columns) if name.startswith("tuned.")}
    return replace(training, members={"tuned": labels} if labels else {})


def fitted(blend, training):
    tuned = blend.tune(training)
    return tuned.with_state(tuned.fit(training))


@pytest.fixture
def labelled():
    """Two independent pieces of evidence. The costly one is twice as sure as it should be."""
    generator = np.random.default_rng(0)
    cheap, costly = generator.normal(size=ROWS), generator.normal(size=ROWS)
    truth = softmax(np.column_stack([cheap + costly, np.zeros(ROWS)]), axis=1)
    gold = (generator.random(ROWS) < truth[:, 1]).astype(int)
    output = log_softmax(np.column_stack([2 * costly, *np.log([[0.3] * ROWS, [0.7] * ROWS])]), axis=1)
    return np.column_stack([cheap, output]), gold, truth


def test_it_recovers_the_true_probabilities_from_folded_labels(labelled):
    features, gold, truth = labelled
    training = told(half_known(features), gold, 2, FOLDS, 0, COLUMNS, ("correct", "incorrect"))
    blend = fitted(Blend(learner=Logistic()), training)
    assert blend.state["weights"][0, 1] == pytest.approx(0.5, abs=0.08)
    assert np.abs(blend.predict(features).probabilities - truth).mean() < 0.04


def test_a_pool_that_is_too_sure_is_softened_to_its_accuracy_with_the_same_labels():
    generator = np.random.default_rng(0)
    gold = generator.integers(3, size=ROWS)
    # So few pairs are held out that the prior keeps the weight of this brash member near 1.
    output = log_softmax(1.6 * (np.eye(3)[gold] + generator.normal(size=(ROWS, 3))), axis=1)
    known = np.where(np.arange(ROWS)[:, None] < 100, output, np.nan)
    training = told(known, gold, 3, FOLDS, 0, COLUMNS[1:], ("correct", "contradictory", "irrelevant"))
    plain, soft = (
        fitted(Blend(learner=Logistic(), soften=it), training).predict(output[:100]) for it in (False, True)
    )
    accuracy = np.mean(soft.values == gold[:100])
    assert (plain.values == soft.values).all()
    assert plain.probabilities.max(axis=1).mean() > accuracy + 0.02
    assert soft.probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.001)


def test_either_member_can_stand_alone(labelled):
    features, gold, _ = labelled
    cheap = told(features[:, :1], gold, 2, FOLDS)
    expected = fitted(Logistic(), cheap).predict(cheap.features).probabilities
    assert fitted(Blend(learner=Logistic()), cheap).predict(cheap.features).probabilities == pytest.approx(
        expected
    )
    costly = told(half_known(features)[:, 1:], gold, 2, FOLDS, 0, COLUMNS[1:], ("correct", "incorrect"))
    predicted = fitted(Blend(learner=Logistic()), costly).predict(features[:, 1:]).values
    assert np.array_equal(predicted, features[:, 1] < np.log(0.5))


def test_the_inner_learners_search_can_be_cached_and_reused(labelled):
    features, gold, _ = labelled
    blend = Blend(learner=Logistic())
    tuned = blend.tune(told(half_known(features), gold, 2, FOLDS, 0, COLUMNS, ("correct", "incorrect")))
    chosen = json.loads(json.dumps(tuned.options_unlike(blend)))
    assert chosen == {"learner": {"penalty": Logistic().tune(told(features[:, :1], gold, 2, FOLDS)).penalty}}
    assert blend.with_options(chosen) == tuned


def test_a_class_with_no_column_is_refused(labelled):
    features, gold, _ = labelled
    with pytest.raises(RtefwError, match="'tuned' has no column for 'good'"):
        Blend(learner=Logistic()).fit(told(half_known(features), gold, 2, FOLDS, 0, COLUMNS, ("good", "bad")))


def test_scores_lean_on_the_better_member():
    generator = np.random.default_rng(0)
    gold = generator.normal(size=ROWS)
    features = gold[:, None] + generator.normal(size=(ROWS, 2)) * [2, 0.3]
    blend = fitted(
        Blend(learner=Ridge()), told(half_known(features), gold, 0, FOLDS, 0, ("a", "tuned.score"))
    )
    assert np.std(blend.predict(features).values - gold) < 0.3


def test_the_held_out_part_has_whole_questions_and_answers_to_seen_ones():
    pairs = [
        Pair(text="", references=("",), group=it["question_id"], gold=it["label"]) for it in answer_rows(30)
    ]
    groups = np.array([pair.group for pair in pairs])
    by_answer, by_question = held_out_parts(pairs, ["by-answer", "by-question"], 0)
    trained = set(groups[~by_answer & ~by_question])
    assert by_answer.any()
    assert by_question.any()
    assert set(groups[by_answer]) <= trained
    assert not set(groups[by_question]) & trained


def test_seen_and_new_questions_have_their_own_weights(labelled):
    features, gold, _ = labelled
    seen = np.arange(ROWS) < ROWS // 2
    # On seen questions, the costly member is noise.
    features[seen, 1:] = features[seen, 1:][::-1]
    features = np.column_stack([features, seen])
    known = features.copy()
    known[::4, 1:4] = np.nan
    names = (*COLUMNS, "peers-evidence"), ("correct", "incorrect")
    blend = fitted(Blend(learner=Logistic()), told(known, gold, 2, FOLDS, 0, *names, ROWS // 2))
    assert blend.state["weights"][:, 1] == pytest.approx([0.5, 0], abs=0.1)
    sureness = blend.predict(features).probabilities.max(axis=1)
    assert sureness[seen].mean() < sureness[~seen].mean() - 0.03


def test_members_are_those_it_is_told_whatever_their_names(labelled):
    features, gold, _ = labelled
    training = told(half_known(features), gold, 2, FOLDS, 0, COLUMNS, ("correct", "incorrect"))
    renamed = replace(training, columns=("a.correct", "b", "c", "d"))
    first, second = (
        fitted(Blend(learner=Logistic()), data).predict(features) for data in (training, renamed)
    )
    assert np.array_equal(first.probabilities, second.probabilities)


@pytest.mark.parametrize(("learner", "classes"), [(Logistic(), 2), (Ridge(), 0)])
def test_a_feature_with_unknown_values_is_not_taken_for_a_member(labelled, learner, classes):
    features, gold, _ = labelled
    training = Training(half_known(features), gold, classes, FOLDS, 0, COLUMNS)
    with pytest.raises(RtefwError, match=r"'tuned\.correct' has unknown values"):
        fitted(Blend(learner=learner), training)
