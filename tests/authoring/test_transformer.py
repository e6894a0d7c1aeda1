import inspect
from pathlib import Path

import numpy as np
import pandas
import pytest
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.utils import estimator_checks
from support import answer_rows, small_recipe

import rtefw
from rtefw import PairFeatures, RtefwError
from rtefw.plugin import Extractor, LearnsFrom, PairMetric, option

ANSWERS = answer_rows()
X = [(row["answer"], row["reference"], row["question"]) for row in ANSWERS]
Y = [row["label"] for row in ANSWERS]


class Memory(Extractor):
    """The leak at its worst: a training answer's own label, or else its question's."""

    name = "memory"
    learns_from = LearnsFrom.LABELS
    columns = ("own-label", "question-seen")

    def fit(self, batch):
        return {"labels": {it.text: it.gold for it in batch.pairs}, "questions": batch.questions}

    def extract(self, batch):
        labels, questions = self.state.values()
        return [(labels.get(it.text) == "correct", it.question in questions) for it in batch.pairs]


class Scaled(PairMetric):
    name = "scaled"
    factor: float = option(1.0, "Times the overlap.", ge=0)

    def compare(self, t, h):
        return self.factor * len(set(t.words) & set(h.words))


def test_it_gives_the_matrix_and_the_names_that_a_run_exports():
    features = ["strings", {"name": "tfidf-cosine", "wordnet": None, "brown": None, "training_texts": True}]
    run = rtefw.run(small_recipe(features=features, export_features="csv", text="question+answer"))
    frame = pandas.DataFrame(ANSWERS).set_index("id")
    transformer = PairFeatures(features, text="question+answer").set_output(transform="pandas")
    ours = transformer.fit(frame[frame["split"] == "train"]).transform(frame[frame["split"] == "test"])
    theirs = pandas.read_csv(run.folder / "features/mine-test.csv", index_col="id").iloc[:, 2:]
    pandas.testing.assert_frame_equal(ours.sort_index(), theirs.sort_index(), check_dtype=False)


@pytest.mark.parametrize(
    "rows",
    [
        [["a gap", "the gap"]],
        np.array([["a gap", "the gap"]]),
        [("a gap", ["bananas", "the gap"], "Why?")],
        iter([("a gap", "the gap")]),
        pandas.DataFrame({"id": [1], "reference": ["the gap"], "answer": ["a gap"]}),
        pandas.DataFrame({"Label": ["a gap"], "Reference": ["the gap"], "Answer": ["a gap"]}),
        pandas.DataFrame([["a gap", "the gap"]]),
    ],
)
def test_the_forms_of_x(rows):
    assert PairFeatures("word-overlap").fit_transform(rows).tolist() == [[0.5]]


def test_fit_transform_never_shows_a_row_its_own_label():
    transformer = PairFeatures([Memory, "dice"])
    out_of_fold = transformer.fit_transform(X, Y)
    in_sample = transformer.transform(X)
    assert in_sample[:, 0].tolist() == [label == "correct" for label in Y]
    assert not out_of_fold[:, 0].any()
    np.testing.assert_array_equal(out_of_fold[:, 1:], in_sample[:, 1:])
    assert not transformer.set_params(fold_by="by-question").fit_transform(X, Y)[:, :2].any()


@pytest.mark.parametrize(
    "wrap",
    [lambda it: it, make_union, lambda it: ColumnTransformer([("pairs", it, [0, 1, 2])])],
    ids=["pipeline", "union", "columns"],
)
def test_the_next_step_learns_nothing_from_a_leaky_feature(wrap):
    pipeline = make_pipeline(wrap(PairFeatures(Memory)), LogisticRegression()).fit(np.array(X), Y)
    assert not pipeline[-1].coef_[:, 0].any()


@pytest.fixture
def costly():
    """A costly extractor, and the number of rows in each of its fits."""
    fits = []

    class Costly(Memory):
        costly = True

        def fit(self, batch):
            fits.append(len(batch))
            return super().fit(batch)

    return Costly, fits


def test_a_costly_extractor_is_fitted_for_every_fold_only_on_request(costly):
    extractor, fits = costly
    with pytest.raises(RtefwError, match=r"'memory' is slow to fit.*FrozenEstimator.*folds=3"):
        make_pipeline(PairFeatures(["dice", extractor]), LogisticRegression()).fit(X, Y)
    assert not fits
    assert not PairFeatures(extractor, folds=3).fit_transform(X, Y)[:, 0].any()
    assert fits == [60, 40, 40, 40]


def test_a_frozen_costly_extractor_is_fitted_once_for_a_whole_search(costly):
    extractor, fits = costly
    frozen = FrozenEstimator(PairFeatures(["dice", extractor]).fit(X[:20], Y[:20]))
    grid = {"logisticregression__C": [1, 10]}
    search = GridSearchCV(make_pipeline(frozen, LogisticRegression()), grid, cv=2, error_score="raise")
    assert search.fit(X[20:], Y[20:]).score(X[20:], Y[20:]) > 0.5
    assert fits == [20]


def test_a_search_in_several_processes_finds_the_nested_option_that_helps():
    notebook = {"__name__": "__main__"}
    exec(f"from rtefw.plugin import *\n{inspect.getsource(Scaled)}", notebook)
    pipeline = make_pipeline(PairFeatures([notebook["Scaled"], "negation"]), LogisticRegression())
    grid = {"pairfeatures__scaled__factor": np.array([0, 1]), "pairfeatures__analyzer__stem": [True]}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2, error_score="raise").fit(X, Y)
    best = search.best_estimator_[0]
    assert (best.extractors_["scaled"].factor, best.preparation_.analyzer.stem) == (1, True)
    assert search.best_score_ > 0.9 > search.cv_results_["mean_test_score"][0]
    assert pipeline.get_params()["pairfeatures__analyzer__stem"] is False


def test_options_nest_to_any_depth_and_survive_a_clone():
    given = ["alignment", "strings"]
    transformer = PairFeatures(given).set_params(
        **{
            "alignment__similarity__measure": "path",
            "alignment__similarity": "wordnet",
            "ngram-overlap__sizes": [4],
        }
    )
    parameters = clone(transformer).get_params()
    assert parameters["alignment__similarity__measure"] == "path"
    assert parameters["ngram-overlap__sizes"] == (4,)
    assert given == ["alignment", "strings"]
    assert PairFeatures().set_params(**parameters).get_params() == parameters


@pytest.mark.parametrize(
    "check",
    [
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_estimator_repr",
        "check_mixin_order",
    ],
)
def test_scikit_learns_checks_that_need_no_numeric_input(check):
    getattr(estimator_checks, check)("PairFeatures", PairFeatures())


def test_labels_name_the_columns():
    transformer = PairFeatures({"once": Scaled, "twice": Scaled(factor=2), "dice": {}})
    with pytest.raises(NotFittedError):
        transformer.transform(X)
    assert transformer.fit_transform([("a", "a")]).tolist() == [[1, 2, 1]]
    assert transformer.get_feature_names_out().tolist() == ["once", "twice", "dice"]


def test_no_text_reaches_the_disk():
    PairFeatures([Memory, "dice"]).fit_transform(X, Y)
    assert not Path("cache").exists()


@pytest.mark.parametrize(
    ("parameters", "x", "y", "message"),
    [
        ({"features": "dyce"}, X, Y, "Did you mean 'dice'"),
        ({"features": []}, X, Y, "at least one"),
        ({"features": ["dice", "strings"]}, X, Y, "'dice' is listed twice"),
        ({"features": "subtree-overlap"}, X, Y, "needs a parser"),
        ({"features": Memory}, X, None, "learns from labels"),
        ({"analyzer": Scaled}, X, Y, "is no analyzer"),
        ({"analyzer": None}, X, Y, "analyzer: expected a name"),
        ({"references": "maximum"}, X, Y, "Did you mean 'max'"),
        ({"folds": 1}, X, Y, "folds: expected greater"),
        ({"ngram-overlap__size": 2}, X, Y, "Did you mean 'sizes'"),
        ({"analyzer__stem": "yes"}, X, Y, "true or false"),
        ({"feature": "dice"}, X, Y, "Did you mean 'features'"),
        ({}, ["an answer"], None, r"item 0: give rows of \(answer, reference\)"),
        ({}, [("a", "b"), (np.nan, "b")], None, "item 1: give strings"),
        ({"text": "question+answer"}, [("a", "b")], None, r"rows of \(answer, reference, question\)"),
        ({}, pandas.DataFrame({"text": ["a"], "reference": ["b"], "y": ["c"]}), None, "no column 'answer'"),
        ({}, None, None, "item 0: give rows of"),
        ({}, X, [*Y[1:], None], "item 59: y is None"),
        ({}, X[:2], [1, np.nan], "item 1: y is nan"),
        ({}, X, Y[1:], "60 rows but 59 values"),
    ],
)
def test_a_mistake_says_what_to_pass(parameters, x, y, message):
    with pytest.raises(RtefwError, match=message):
        PairFeatures().set_params(**parameters).fit(x, y)
