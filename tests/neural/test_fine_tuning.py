from dataclasses import replace

import numpy as np
import pytest
from support import answer_rows, batch, small_recipe

import rtefw
from rtefw.plugin import Pair, RtefwError, cache_folder
from rtefw_plugins.neural.fine_tuned import FineTunedNli

ROWS = answer_rows()


def graded(gold=lambda row: row["label"]):
    pairs = [
        Pair(text=it["answer"], references=(it["reference"],), gold=gold(it), place="here") for it in ROWS
    ]
    return batch(pairs)


def learned(plugin, answers):
    return plugin.with_state(plugin.fit(answers)).extract(answers)


def test_it_learns_labels_and_leaves_the_model_as_it_was(tiny):
    plugin = FineTunedNli(**tiny, epochs=30, rate=0.02)
    before = list(plugin._classifier.logits([("bulb1", "wire1")]))
    values = learned(plugin, graded())
    assert np.exp(values).sum(axis=1) == pytest.approx(1)
    assert (
        np.mean([plugin.labels[at] == row["label"] for at, row in zip(values.argmax(1), ROWS, strict=True)])
        > 0.9
    )
    assert np.array_equal(next(plugin._classifier.logits([("bulb1", "wire1")]))[1], before[0][1])


def test_it_learns_scores_on_their_own_scale(tiny):
    values = learned(
        FineTunedNli(**tiny, labels=(), epochs=30, rate=0.02), graded(lambda it: 40 * it["score"])
    )
    gold = 40 * np.array([row["score"] for row in ROWS])
    assert np.sqrt(np.mean((values[:, 0] - gold) ** 2)) < gold.std() / 2


def test_a_coarse_label_allows_those_that_the_data_does_not_use():
    pairs = [Pair(text="", references=("",), gold=it) for it in ("correct", "contradictory", "incorrect")]
    assert FineTunedNli()._gold(pairs).astype(int).tolist() == [
        [1, 0, 0, 0, 0],
        [0, 0, 1, 0, 0],
        [0, 1, 0, 1, 1],
    ]


@pytest.mark.parametrize(("options", "gold"), [({}, "good"), ({}, 2.5), ({"labels": ()}, "correct")])
def test_other_gold_is_refused_before_any_work(options, gold, tiny_models):
    with pytest.raises(RtefwError, match=f"here: '{gold}' is not among the `labels`"):
        FineTunedNli(model=str(tiny_models / "bert"), **options).fit(graded(lambda _: gold))


def test_an_interrupted_run_resumes_and_ends_the_same(tiny, monkeypatch):
    from rtefw_plugins.neural import training

    plugin, steps, step = FineTunedNli(**tiny, layers=2, epochs=3), [], training.Trainer._step
    expected = plugin.fit(graded())["tensors"]
    [checkpoint] = cache_folder().glob("networks/*.npz")
    checkpoint.write_bytes(checkpoint.read_bytes()[:999])

    def interrupted(self, rows, rate):
        steps.append(rows)
        if len(steps) == 7:
            raise KeyboardInterrupt
        step(self, rows, rate)

    monkeypatch.setattr(training.Trainer, "_step", interrupted)
    monkeypatch.setattr(training, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(KeyboardInterrupt):
        plugin.fit(graded())
    resumed = plugin.fit(graded())["tensors"]
    assert len(steps) == 3 * 4 + 1
    for name, weights in expected.items():
        np.testing.assert_allclose(resumed[name], weights, atol=2e-3)


def test_weights_for_another_model_are_refused(tiny_models):
    plugin = FineTunedNli(model=str(tiny_models / "bert"), epochs=1)
    other = replace(plugin, model=str(tiny_models / "deberta")).with_state(plugin.fit(graded()))
    with pytest.raises(RtefwError, match="was trained on another model"):
        other.extract(graded())


def test_one_fine_tune_serves_every_task_and_is_saved_as_safetensors(xsmall, monkeypatch):
    fitted_on, fit = [], FineTunedNli.fit
    monkeypatch.setattr(
        FineTunedNli, "fit", lambda self, rows: fitted_on.append(len(rows)) or fit(self, rows)
    )
    features = ["word-overlap", "negation", {"name": "fine-tuned-nli", "layers": 1, "epochs": 1}]
    learner = {"name": "blend", "learner": "logistic"}
    done = rtefw.run(small_recipe(ways=[2, 3, 5], features=features, learner=learner))
    [count] = fitted_on
    assert 30 <= count < 42
    assert all(result["accuracy"] > 0.7 for result in done.results)
    folder = done.folder / "models" / "mine-3way"
    assert any(folder.glob("*.safetensors"))
    texts = [row["answer"] for row in ROWS[:4]], ROWS[0]["reference"]
    expected = done.models["mine-3way"].judge(*texts).probabilities
    assert rtefw.load(folder).judge(*texts).probabilities == pytest.approx(expected)


def test_a_learner_that_cannot_blend_is_refused_with_the_remedy():
    with pytest.raises(RtefwError, match="name: blend, learner: logistic"):
        rtefw.run(small_recipe(), with_=["fine-tuned-nli"])
