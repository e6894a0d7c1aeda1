from pathlib import Path

import pytest

import rtefw
from rtefw.engine.recipe.load import load_recipe

ONLY_MC30 = [f"data.zh-{name}=null" for name in ("pku500", "cos960", "multisimlex")]


def by_split(run):
    return {result["split"]: result for result in run.results}


def test_the_quickstart_runs_ablates_and_compares_without_any_data():
    run = rtefw.run("quickstart-words")
    held_out = by_split(run)["cv-by-answer"]
    assert list(held_out["baselines"]) == ["cilin-depth", "embedding-cosine"]
    assert all(held_out["pearson"] > part["pearson"] for part in held_out["baselines"].values())
    page = (run.folder / "report.html").read_text(encoding="utf-8")
    assert all(
        text in page for text in ("demonstration", "Coverage", "All pairs", "Policy", "Reward", "<circle")
    )

    assert {row["added"] for row in rtefw.ablate("quickstart-words").rows} == {"", *held_out["baselines"]}
    again = rtefw.run(run.folder / "recipe.yaml")
    assert list(again.results[0]["baselines"]) == list(held_out["baselines"])
    assert {row["delta"] for row in rtefw.compare(run.folder, again.folder)} == {0}


def test_one_option_changes_the_vectors_of_the_hybrid_and_of_its_baseline():
    Path("tencent.txt").touch()
    recipe = load_recipe(
        "wordsim", ["features.rl-hybrid.second={name: embedding-cosine, vectors: tencent.txt}"]
    )
    assert list(recipe.scored_alone) == ["cilin-depth", "embedding-cosine"]
    assert recipe.scored_alone["embedding-cosine"] == recipe.features["rl-hybrid"].second


def test_two_parts_of_one_name_are_both_scored():
    recipe = load_recipe("wordsim", ["features.rl-hybrid.first={name: encoder-cosine, model: other}"])
    assert list(recipe.scored_alone) == ["encoder-cosine", "rl-hybrid.second"]


def test_the_shipped_measure_is_the_best_on_multisimlex(real):
    real("cilin"), real("word-pairs")
    run = rtefw.run("wordsim-cilin", settings=["data.zh-pku500=null", "data.zh-cos960=null"])
    result = run.results[0]
    assert result["corpus"] == "zh-multisimlex"
    assert all(result["pearson"] > other["pearson"] for other in result["baselines"].values())
    assert rtefw.load("cilin").extractors == run.models["zh-multisimlex"].extractors


def test_the_hybrid_beats_both_its_parts_on_mc30(real, downloaded):
    real("cilin")
    downloaded(load_recipe("wordsim").plugins())
    results = by_split(rtefw.run("wordsim", settings=ONLY_MC30))
    parts = [part["pearson"] for part in results["in-sample"]["baselines"].values()]
    assert [results["in-sample"]["pearson"], *parts] == pytest.approx([0.885, 0.854, 0.833], abs=0.005)
    assert results["leave-one-out"]["pearson"] < results["in-sample"]["pearson"]


@pytest.fixture
def downloaded(hub_model):
    """Skips unless the encoders among some plugins are on this machine."""

    def check(plugins):
        for plugin in (plugin for plugin in plugins if plugin.name == "encoder-cosine"):
            hub_model(plugin.model)

    return check
