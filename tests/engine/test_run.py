import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file
from support import answer_rows, command, read_rows, small_recipe, write_rows

import rtefw
from rtefw import RtefwError
from rtefw.engine.recipe import yaml_text
from rtefw.engine.recipe.load import load_recipe
from rtefw.plugin import Extractor, LearnsFrom
from rtefw_plugins.learners.linear import Logistic

SCORES = {"reader": {"name": "table", "gold": "score"}}


def without_splits(rows):
    return [row | {"split": "train"} for row in rows]


def test_quickstart_trains_tests_and_writes_a_run_folder():
    done = command("run", "quickstart")
    assert done.returncode == 0, done.stderr
    folder = Path("runs/quickstart")
    assert {path.name for path in folder.glob("[!.]*")} == {
        "metrics.json",
        "predictions.csv",
        "report.html",
        "recipe.yaml",
        "models",
    }
    results = json.loads((folder / "metrics.json").read_text())["results"]
    assert [(result["ways"], result["count"]) for result in results] == [
        (ways, count) for ways in (2, 3, 5) for count in (52, 60)
    ]
    rows = read_rows(folder / "predictions.csv")
    for result in results:
        own = [row for row in rows if (row["ways"], row["split"]) == (str(result["ways"]), result["split"])]
        assert result["accuracy"] == pytest.approx(
            np.mean([row["gold"] == row["predicted"] for row in own]), abs=1e-6
        )
        assert result["weighted_f1"] > result["baselines"]["majority"]["weighted_f1"]
        assert f"{result['accuracy']:.3f}" in done.stdout
    copied = [row["reference"] for row in read_rows(load_recipe("quickstart").sources()[0].locate())[::20]]
    for name in ("science-2way", "science-3way", "science-5way"):
        assert set(rtefw.load(folder / "models" / name).predict(copied, copied)) == {"correct"}
    assert "Extracting" in done.stderr
    assert "\x1b" not in done.stderr


def test_the_resolved_recipe_repeats_the_run_and_records_its_sources():
    first = rtefw.run(small_recipe(), settings=["seed=3"], with_=["dice"])
    again = rtefw.run(first.folder / "recipe.yaml")
    assert again.results == first.results
    resolved = (first.folder / "recipe.yaml").read_text()
    assert "seed: 3" in resolved
    assert "scikit-learn" in resolved
    assert re.search(r"answers.csv: [0-9a-f]{64}", resolved)


def test_the_same_input_gives_the_same_bytes():
    recipe = small_recipe(learner="svm", features="strings")
    Path("my.yaml").write_text(yaml_text.dump(recipe))
    outputs = []
    for variant in (1, 2):
        rows = answer_rows()
        random.Random(variant).shuffle(rows)
        write_rows("answers.csv", rows)
        environment = {"PYTHONHASHSEED": str(variant), "RTEFW_CACHE": f"cache{variant}"}
        assert command("run", "my.yaml", "--jobs", variant, "--out", "out", **environment).returncode == 0
        files = (
            path
            for path in sorted(Path("out").rglob("*.*"))
            if path.name[0] != "." and path.name != "recipe.yaml"
        )
        outputs.append({path: path.read_bytes() for path in files})
    assert len(outputs[0]) == 5
    assert outputs[0] == outputs[1]


def test_row_order_changes_no_figure_when_rows_have_no_ids():
    rows = [
        {key: value for key, value in row.items() if key != "id"} for row in without_splits(answer_rows())
    ]
    assert rtefw.run(small_recipe(rows)).results == rtefw.run(small_recipe(rows[::-1])).results


def test_data_without_a_test_split_is_cross_validated_by_question():
    done = rtefw.run(small_recipe(without_splits(answer_rows())))
    assert [(result["split"], result["count"]) for result in done.results] == [("cv-by-question", 60)]
    assert sorted(row["id"] for row in read_rows(done.folder / "predictions.csv")) == sorted(
        row["id"] for row in answer_rows()
    )


def test_scores_get_regression_figures_and_in_sample_ones_are_labelled():
    corpus = SCORES | {"validate": ["by-answer", "leave-one-out", "in-sample"]}
    done = rtefw.run(small_recipe(corpus=corpus, task="score", learner="ridge", baselines=["dice"]))
    assert [result["split"] for result in done.results] == [
        "cv-by-answer",
        "leave-one-out",
        "in-sample",
        "test",
    ]
    for result in done.results:
        assert result["pearson"] > 0.8
        assert result["rmse"] < result["baselines"]["training mean"]["rmse"]
        assert result["baselines"]["dice"]["spearman"] > 0.5
    assert done.metrics["means"] == []


def test_constant_gold_is_undefined_once():
    rows = [row | {"score": 5} if row["split"] == "test" else row for row in answer_rows()]
    Path("my.yaml").write_text(yaml_text.dump(small_recipe(rows, SCORES, task="score", learner="ridge")))
    done = command("run", "my.yaml", "--out", "out")
    assert json.loads(Path("out/metrics.json").read_text())["results"][0]["pearson"] is None
    assert "undefined" in done.stdout
    assert done.stdout.count("the same throughout") == 1
    assert "Warning" not in done.stderr


def test_a_corpus_can_be_tested_by_anothers_model_without_the_pairs_they_share():
    training = without_splits(answer_rows())
    write_rows("other.csv", training[:9])
    recipe = small_recipe(training, {"drop_test_pairs": True}, export_features="csv")
    recipe["data"]["other"] = {"reader": "table", "source": "other.csv", "trained_on": "mine"}
    done = rtefw.run(recipe)
    assert [(result["corpus"], result["split"], result["count"]) for result in done.results] == [
        ("other", "test", 9)
    ]
    assert len(read_rows(done.folder / "features/mine-train.csv")) == 51


def test_own_labels_work_in_any_letter_case():
    names = {"correct": "Yes", "contradictory": "no", "irrelevant": "NO"}
    done = rtefw.run(
        small_recipe([row | {"label": names[row["label"]]} for row in answer_rows()], task="classification")
    )
    assert list(done.results[0]["classes"]) == ["no", "yes"]
    assert done.results[0]["accuracy"] > 0.9


def edited(index, **cells):
    rows = answer_rows()
    rows[index] |= cells
    return rows


@pytest.mark.parametrize(
    ("rows", "changes", "message"),
    [
        (
            edited(3, label="corect"),
            {},
            r"answers.csv, line 5: unknown label 'corect'. Did you mean 'correct'\?",
        ),
        (edited(3, label=""), {}, "answers.csv, line 5: the label is missing"),
        (
            edited(9, label="corect"),
            {"task": "classification"},
            "line 11: no training pair has the label 'corect'",
        ),
        (edited(3, label="incorrect"), {"ways": 5}, "line 5: 'incorrect' is too coarse for the 5-way task"),
        (
            edited(3, label="non_domain"),
            {"ways": 5},
            "line 5: the class 'non_domain' has 1 of .* too few for 5 folds",
        ),
        (edited(3, id="q0-0"), {}, "line 5: the id 'q0-0' is also at .*line 2"),
        (
            [row | {"label": "correct"} for row in answer_rows()],
            {},
            "All the training pairs of 'mine' count as",
        ),
        ([row | {"split": "dev"} for row in answer_rows()], {}, "no split named 'train', only dev"),
        (edited(3, question="", question_id=""), {}, "line 5: this pair has no question, though others have"),
        (
            answer_rows(),
            {"corpus": {"macro_f1_without": {"tset": "correct"}}},
            "no split 'tset'. Did you mean 'test'",
        ),
        (answer_rows(), {"corpus": {"macro_f1_without": {"test": "corect"}}}, "unknown label 'corect'"),
        (answer_rows(), {"learning_curve": 0.01}, "raise the smallest share of `learning_curve`"),
        (answer_rows()[:3], {}, "3 training pairs, too few for 5 folds"),
    ],
)
def test_bad_data_gets_one_clear_error_and_writes_nothing(rows, changes, message):
    with pytest.raises(RtefwError, match=message):
        rtefw.run(small_recipe(rows, **changes))
    assert not Path("runs").exists()


def test_a_test_set_that_repeats_the_training_data_is_pointed_out():
    write_rows("test.csv", answer_rows()[:9])
    corpus = {"source": None, "splits": {"train": "answers.csv", "test": "test.csv"}}
    assert (
        "9 of the 9 pairs of mine test are also trained on"
        in rtefw.run(small_recipe(corpus=corpus)).metrics["note"]
    )
    assert rtefw.run(small_recipe()).metrics["note"] == ""


def test_an_empty_split_is_refused():
    Path("empty.csv").write_text("reference,answer,label\n")
    corpus = {"source": None, "splits": {"train": "answers.csv", "test": "empty.csv"}}
    with pytest.raises(RtefwError, match=r"empty\.csv"):
        rtefw.run(small_recipe(corpus=corpus))


def test_a_missing_library_gets_the_install_command(install):
    class Heavy(Logistic):
        name, requires, extra = "heavy", ("no-such-library", "numpy>=999"), "big"

    install(Heavy)
    with pytest.raises(
        RtefwError, match=r'needs no-such-library. Install it with: pip install "stranger\[big\]"'
    ):
        rtefw.run(small_recipe(learner="heavy"))


def test_users_text_stays_text_in_the_page_and_the_csv():
    rows = [row | {"id": f"={row['id']}", "answer": "<script>alert(1)</script>"} for row in answer_rows()]
    done = rtefw.run(small_recipe(rows, description="<i>mine</i>"))
    page = (done.folder / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert not re.search(r"<script|<i>|src=|href=|url\(", page)
    assert all(row["id"].startswith("'=") for row in read_rows(done.folder / "predictions.csv"))


def test_no_run_overwrites_what_it_did_not_write():
    recipe = small_recipe()
    assert [rtefw.run(recipe).folder.name for _ in range(2)] == ["recipe", "recipe-2"]
    Path("recipe.yaml").write_text("mine")
    with pytest.raises(RtefwError, match=r"recipe\.yaml would be overwritten"):
        rtefw.run(recipe, out=".")
    rtefw.run(recipe, out="out", settings={"export_features": "csv"})
    Path("out/models/notes.txt").write_text("mine")
    rtefw.run(recipe, out="out", settings={"ways": 2})
    assert Path("out/models/notes.txt").read_text() == Path("recipe.yaml").read_text() == "mine"
    assert {path.name for path in Path("out/models").iterdir()} == {"mine-2way", "notes.txt"}
    assert not Path("out/features").exists()
    with Path("out/recipe.yaml").open("a") as file:
        file.write("# my remark")
    with pytest.raises(RtefwError, match="not as an earlier run left it"):
        rtefw.run("out/recipe.yaml", out="out")


def test_a_failure_while_writing_leaves_the_earlier_run_whole(monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}

    def full_disk(*_):
        raise OSError("No space left on device")

    rtefw.run(small_recipe(), out="out")
    before = contents()
    monkeypatch.setattr("rtefw.experiment.run.save", full_disk)
    with pytest.raises(OSError, match="No space"):
        rtefw.run(small_recipe(ways=2), out="out")
    assert contents() == before


class Memory(Extractor):
    """1 for an answer that was correct in training: perfect in sample, and useless on new answers."""

    name = "memory"
    learns_from = LearnsFrom.LABELS

    def fit(self, batch):
        return {"correct": [pair.text for pair in batch.pairs if pair.gold == "correct"]}

    def extract(self, batch):
        return [pair.text in self.state["correct"] for pair in batch.pairs]


def test_the_learner_sees_only_out_of_fold_values_and_copies_share_a_fold(install):
    seen = []

    class Spy(Logistic):
        name = "spy"

        def fit(self, training):
            seen.append(training)
            return super().fit(training)

    install(Memory, Spy)
    done = rtefw.run(small_recipe(features=["memory", "word-overlap"], learner={"name": "spy", "penalty": 1}))
    [training] = seen
    assert training.features.shape == (2 * 42, 2)
    assert not training.features[:, 0].any()
    np.testing.assert_equal(training.folds[:42], training.folds[42:])
    assert len(rtefw.load(done.folder).extractors["memory"].state["correct"]) == 18


def test_an_extractor_that_learns_from_texts_is_fitted_without_labels_or_held_out_pairs(install):
    fits = []

    class Vocabulary(Memory):
        name, learns_from = "vocabulary", LearnsFrom.TEXTS

        def fit(self, batch):
            fits.append(batch.pairs)
            return {"correct": []}

    install(Vocabulary)
    rtefw.run(small_recipe(corpus={"validate": "by-question"}), with_=["vocabulary"])
    assert sorted(len({pair.group for pair in pairs}) for pairs in fits) == [4, 5, 5, 5, 5, 6]
    assert {pair.gold for pairs in fits for pair in pairs} == {None}
    assert max(map(len, fits)) == 42


def test_a_learning_curve_ends_at_the_result():
    done = rtefw.run(small_recipe(learning_curve=[1, 0.1]))
    curve = [row for row in read_rows(done.folder / "learning-curve.csv") if row["metric"] == "accuracy"]
    assert [row["share"] for row in curve] == ["0.1", "1.0"]
    assert float(curve[-1]["value"]) == done.results[0]["accuracy"]
    assert "<polyline" in (done.folder / "report.html").read_text(encoding="utf-8")


def test_the_feature_matrix_is_the_same_as_csv_and_as_libsvm():
    folder = rtefw.run(small_recipe(export_features=["csv", "libsvm"])).folder / "features"
    columns, rows = (folder / "columns.txt").read_text().split(), read_rows(folder / "mine-test.csv")
    matrix, classes = load_svmlight_file(str(folder / "mine-test-3way.libsvm"))
    assert matrix.toarray().tolist() == [[float(row[name]) for name in columns] for row in rows]
    labels = (folder / "mine-test-3way.labels").read_text().split()
    assert [labels[int(number)] for number in classes] == [
        row["gold"].replace("irrelevant", "incorrect") for row in rows
    ]
