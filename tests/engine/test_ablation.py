from pathlib import Path

import pytest
from support import answer_rows, command, read_rows, small_recipe, write_rows

import rtefw
from rtefw import RtefwError
from rtefw_plugins.learners.linear import Logistic

FEATURES = ["word-overlap", "negation", "length"]


def accuracy_rows(ablation):
    return [row for row in ablation.rows if row["metric"] == "accuracy"]


def test_each_row_is_the_run_without_what_it_names():
    recipe = small_recipe(answer_rows(questions=12), features=FEATURES)
    rows = {row["without"]: row for row in accuracy_rows(rtefw.ablate(recipe))}
    assert list(rows) == [
        "(baseline)",
        "word-overlap",
        "negation",
        "length-ratio",
        "length-difference",
        "strings",
        "length",
    ]
    assert {row["split"] for row in rows.values()} == {"cv-by-question"}
    for name in ("(baseline)", "negation", "length"):
        without = [] if name == "(baseline)" else [name]
        [result] = rtefw.run(recipe, settings={"use_test_splits": False}, without=without).results
        assert rows[name]["value"] == result["accuracy"]
        assert rows[name]["delta"] == pytest.approx(
            result["accuracy"] - rows["(baseline)"]["value"], abs=2e-6
        )
    assert rows["strings"]["value"] == result["baselines"]["majority"]["accuracy"]
    assert rows["strings"]["high"] < 0
    assert rows["strings"]["p_uncorrected"] < rows["strings"]["p_value"] < 0.05
    assert rows["length-difference"]["p_value"] > 0.05
    assert rows["(baseline)"]["p_value"] is None


def test_by_default_the_test_split_has_no_influence():
    spoilt = [
        row | {"label": "correct", "answer": "x"} if row["split"] == "test" else row for row in answer_rows()
    ]
    assert rtefw.ablate(small_recipe()).rows == rtefw.ablate(small_recipe(spoilt)).rows


def test_on_the_test_split_the_baseline_is_the_run():
    baseline = accuracy_rows(rtefw.ablate(small_recipe(ablation={"on": "test"})))[0]
    assert (baseline["split"], baseline["value"]) == (
        "test",
        rtefw.run(small_recipe()).results[0]["accuracy"],
    )


def test_add_one_in_starts_from_the_base_and_names_what_is_missing():
    rows = accuracy_rows(rtefw.ablate(small_recipe(ablation={"modes": "add-one-in", "base": "word-overlap"})))
    assert [(row["added"], row["without"]) for row in rows] == [
        ("(baseline)", "negation+length-ratio"),
        ("negation", "length-ratio"),
        ("length-ratio", "negation"),
    ]
    assert rows[1]["delta"] > 0


def test_scores_are_ablated_too_with_their_baselines_as_rows():
    corpus = {"reader": {"name": "table", "gold": "score"}}
    recipe = small_recipe(corpus=corpus, task="score", learner="ridge", baselines="dice")
    rows = {
        row["added"] or row["without"]: row for row in rtefw.ablate(recipe).rows if row["metric"] == "pearson"
    }
    assert list(rows) == ["(baseline)", "word-overlap", "negation", "length-ratio", "dice"]
    [result] = rtefw.run(recipe, settings={"use_test_splits": False}).results
    assert rows["(baseline)"]["value"] == result["pearson"]
    assert rows["dice"]["value"] == result["baselines"]["dice"]["pearson"]


@pytest.fixture
def work(install):
    """The calls of a learner named `spy`, which is interrupted after `work["limit"]` fits."""
    counts = {"searches": 0, "fits": 0, "limit": None}

    class Spy(Logistic):
        name = "spy"

        def tune(self, training):
            counts["searches"] += self.penalty is None
            return Spy(penalty=1.0)

        def fit(self, training):
            if counts["fits"] == counts["limit"]:
                raise KeyboardInterrupt
            counts["fits"] += 1
            return super().fit(training)

    install(Spy)
    return counts


@pytest.mark.parametrize(("search", "searches"), [("once", 5), ("again", 20)])
def test_hyperparameters_are_searched_once_or_again_and_the_page_says_which(work, search, searches):
    done = rtefw.ablate(small_recipe(learner="spy", ablation={"search": search}), jobs=1)
    assert work["searches"] == searches
    assert f"Hyperparameters are searched {search}" in (done.folder / "ablation.html").read_text(
        encoding="utf-8"
    )


def test_an_interrupted_ablation_resumes(work):
    work["limit"] = 13
    with pytest.raises(KeyboardInterrupt):
        rtefw.ablate(small_recipe(learner="spy"), jobs=1)
    assert not Path("runs").exists()
    work["limit"] = None
    rtefw.ablate(small_recipe(learner="spy"), jobs=1)
    assert work["fits"] == 20


def test_the_command_writes_the_table_and_the_forest_plot():
    options = ["--set", "learner=logistic", "--set", "ways=2", "--only", "negation", "--only", "length"]
    done = command("ablate", "quickstart", *options, "--on", "test", "--out", "out")
    assert done.returncode == 0, done.stderr
    assert "without length" in done.stdout
    rows = read_rows("out/ablation.csv")
    assert {"without", "corpus", "split", "metric", "value", "delta", "p_value"} <= rows[0].keys()
    assert {row["split"] for row in rows} == {"unseen-answers", "unseen-questions", "(mean)"}
    assert Path("out/ablation.html").read_text(encoding="utf-8").count("<circle") == 2 * 3


def test_a_row_for_a_feature_that_is_not_there_is_refused():
    with pytest.raises(RtefwError, match=r"no feature or group 'negaton'. Did you mean 'negation'\?"):
        rtefw.ablate(small_recipe(ablation={"only": "negaton"}))


@pytest.fixture
def runs():
    recipe = small_recipe([row | {"id": f"-{row['id']}"} for row in answer_rows(questions=12)], ways=[2, 3])
    return rtefw.run(recipe).folder, rtefw.run(recipe, without=["word-overlap"]).folder, recipe


def test_compare_makes_the_test_that_ablate_makes(runs):
    full, reduced, recipe = runs
    ablated = rtefw.ablate(recipe | {"ablation": {"on": "test", "only": "word-overlap"}}).rows
    names = ("ways", "metric", "value", "delta", "low", "high", "p_uncorrected")
    expected = [[row[name] for name in names] for row in ablated if row["mode"] != "baseline"]
    assert [[row[name] for name in names] for row in rtefw.compare(full, reduced)] == expected


def test_a_run_does_not_differ_from_itself(runs):
    assert {(row["delta"], row["p_value"]) for row in rtefw.compare(runs[0], runs[0])} == {(0, 1)}


def test_someone_elses_predictions_need_only_ids_and_labels(runs):
    perfect = [
        {"ID": f"-{row['id']}", "Predicted": row["label"].title()} for row in answer_rows(questions=12)
    ]
    write_rows("theirs.csv", perfect[::-1])
    assert {(row["ways"], row["value"]) for row in rtefw.compare(runs[0], "theirs.csv")} == {(2, 1), (3, 1)}
    done = command("compare", runs[0], "theirs.csv", "--out", "table.csv")
    assert "1.000" in done.stdout
    assert len(read_rows("table.csv")) == 6

    write_rows("theirs.csv", [row | {"Predicted": "incorrect"} for row in perfect])
    assert {row["ways"] for row in rtefw.compare(runs[0], "theirs.csv")} == {2}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: rows[1:], "1 pairs of mine test have no prediction"),
        (lambda rows: [row | {"corpus": "other"} for row in rows], "no pair here is in"),
        (lambda rows: [row | {"gold": "correct"} for row in rows], "Compare on the same data"),
        (lambda rows: [*rows, rows[0] | {"predicted": "irrelevant"}], "has another prediction at"),
        (lambda rows: [row | {"predicted": "maybe"} for row in rows], "line 2: unknown label 'maybe'"),
    ],
)
def test_predictions_that_do_not_match_are_refused(runs, spoil, message):
    write_rows("theirs.csv", spoil(read_rows(runs[0] / "predictions.csv")))
    with pytest.raises(RtefwError, match=message):
        rtefw.compare(runs[0], "theirs.csv")


def test_there_is_no_scoring_on_a_test_split_that_is_not_there():
    with pytest.raises(RtefwError, match="'mine' has no test split"):
        rtefw.ablate(
            small_recipe([row | {"split": "train"} for row in answer_rows()], ablation={"on": "test"})
        )


def test_an_id_that_is_in_two_test_sets_needs_its_split():
    rows = [{key: value for key, value in row.items() if key != "id"} for row in answer_rows()]
    write_rows("dev.csv", answer_rows(seed=1)[:5])
    write_rows("test.csv", answer_rows(seed=2)[:5])
    splits = {"train": "answers.csv", "dev": "dev.csv", "test": "test.csv"}
    folder = rtefw.run(small_recipe(rows, {"source": None, "splits": splits})).folder
    theirs = [{"id": row["id"], "predicted": row["label"]} for row in read_rows("test.csv")]
    write_rows("theirs.csv", theirs)
    with pytest.raises(RtefwError, match="is both in mine test and in mine dev"):
        rtefw.compare(folder, "theirs.csv")
    write_rows("theirs.csv", [row | {"split": "Test"} for row in theirs])
    assert {(row["split"], row["value"]) for row in rtefw.compare(folder, "theirs.csv")} == {("test", 1)}


@pytest.mark.parametrize(
    ("changes", "label", "message"),
    [
        ({"task": "classification"}, "right", "the run has no label 'right'"),
        ({"ways": 5}, "incorrect", "--set ways=2"),
    ],
)
def test_labels_that_the_run_cannot_be_compared_with_are_refused(changes, label, message):
    write_rows("theirs.csv", [{"id": row["id"], "predicted": label} for row in answer_rows()])
    with pytest.raises(RtefwError, match=message):
        rtefw.compare(rtefw.run(small_recipe(**changes)).folder, "theirs.csv")
