import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support import answer_rows, read_rows, small_recipe

import rtefw
from rtefw import RtefwError
from rtefw.files.state import load_state


@pytest.fixture
def folder():
    return rtefw.run(small_recipe(text="question+answer")).folder / "models" / "mine-3way"


@pytest.mark.parametrize(
    ("task", "learner"),
    [("entailment", name) for name in ("svm", "logistic", "random-forest")]
    + [("score", name) for name in ("ridge", "random-forest")],
)
def test_a_loaded_model_predicts_what_the_run_predicted(task, learner):
    corpus = {"reader": {"name": "table", "gold": "score" if task == "score" else "label"}}
    done = rtefw.run(small_recipe(corpus=corpus, task=task, learner=learner, features="strings"))
    Path("answers.csv").unlink()
    model = rtefw.load(done.folder)
    written = read_rows(done.folder / "predictions.csv")
    rows = [{row["id"]: row for row in answer_rows()}[prediction["id"]] for prediction in written]
    judged = model.judge([row["answer"] for row in rows], [row["reference"] for row in rows])
    if task == "score":
        assert judged.predicted.round(6).tolist() == [float(row["predicted"]) for row in written]
    else:
        assert judged.predicted.tolist() == [row["predicted"] for row in written]
        assert judged.confidence.round(6).tolist() == [float(row["confidence"]) for row in written]
        np.testing.assert_allclose(judged.probabilities.sum(axis=1), 1)


def test_predict_takes_one_reference_for_all_or_several_for_each(folder):
    model = rtefw.load(folder)
    answers = ["<p>the circuit has a gap</p>", "not the circuit has a gap"]
    assert model.predict(answers, "the circuit has a gap", "Why?") == ["correct", "contradictory"]
    assert model.predict(answers[:1], [["bananas", "the circuit has a gap"]], ["Why?"]) == ["correct"]
    assert model.predict([], [], []) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a"], ["b"]), "Pass `questions` too"),
        ((["a", "b"], ["c"], "q"), "2 answers but 1 references"),
        ((["a", float("nan")], "c", "q"), "item 1: give strings"),
        ((["a"], None, "q"), "item 0: give strings"),
        ((["a"], " ", "q"), "not blank"),
        ((["a"], [[]], "q"), "at least one reference"),
    ],
)
def test_a_wrong_call_says_what_to_pass(folder, arguments, message):
    with pytest.raises(RtefwError, match=message):
        rtefw.load(folder).predict(*arguments)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "has format 2, and this rtefw reads 1. Upgrade rtefw"),
        ({"format": "x"}, "damaged .its format is no version number"),
        ({"learner": {"name": "os.system"}}, "no learner is named 'os.system'"),
        ({"plugin_versions": {"english": 0}}, "trained with version 0 of 'english'"),
        ({"state_sha256": "0"}, "does not belong with model.json"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(folder, changes, message):
    manifest = folder / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))
    with pytest.raises(RtefwError, match=message):
        rtefw.load(folder)


@pytest.mark.parametrize("name", ["model.json", "state.npz"])
def test_a_truncated_file_is_refused(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(RtefwError, match=f"{name}: .*damaged"):
        rtefw.load(folder)


def test_pickled_state_is_never_run(folder):
    class Payload:
        def __reduce__(self):
            return Path.touch, (Path("ran"),)

    np.savez(folder / "state.npz", outline=np.array([Payload()], object))
    with pytest.raises(RtefwError, match="damaged"):
        load_state(folder / "state.npz")
    assert not Path("ran").exists()


def test_an_array_that_claims_to_be_huge_is_refused():
    with zipfile.ZipFile("state.npz", "w") as archive, archive.open("outline.npy", "w") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "|u1", "fortran_order": False, "shape": (2**60,)}
        )
    with pytest.raises(RtefwError, match="damaged"):
        load_state(Path("state.npz"))


def test_a_run_with_several_models_lists_them():
    with pytest.raises(RtefwError, match=r"Choose from: .*mine-2way, .*mine-3way"):
        rtefw.load(rtefw.run(small_recipe(ways=[2, 3])).folder)
