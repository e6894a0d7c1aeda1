"""The main job, on the real data."""

from importlib.util import find_spec

import pytest
from support import read_rows

import rtefw
from rtefw.engine.recipe.load import load_recipe
from rtefw.experiment.dataset import load_datasets


def test_the_counts_and_the_majority_baseline_are_the_published_ones(real):
    real("semeval-2013")
    done = rtefw.run("rte8", settings={"features": "word-overlap", "learner": "logistic", "ways": 5})
    found = [
        (
            result["corpus"],
            result["split"],
            result["count"],
            round(result["baselines"]["majority"]["weighted_f1"], 3),
            len(result["macro_f1_without"]),
        )
        for result in done.results
    ]
    assert found == [
        ("beetle", "unseen-answers", 439, 0.229, 0),
        ("beetle", "unseen-questions", 819, 0.248, 0),
        ("scientsbank", "unseen-answers", 540, 0.260, 1),
        ("scientsbank", "unseen-questions", 733, 0.239, 1),
        ("scientsbank", "unseen-domains", 4562, 0.249, 0),
    ]


def test_the_whole_system_beats_the_majority_and_its_saved_model_agrees(real, skip_without):
    if not find_spec("spacy"):
        skip_without("the spacy extra")
    for resource in ("semeval-2013", "spacy-en", "wordnet", "brown"):
        real(resource)
    settings = {"parser": "spacy", "data.scientsbank": None, "ways": 3, "features.latent-wmf.alternations": 3}
    done = rtefw.run("rte8", settings=settings | {"learner": {"c": 2, "gamma": 0.125}})
    assert done.metrics["parser"]["name"] == "spacy"
    for result in done.results:
        assert result["accuracy"] > result["baselines"]["majority"]["accuracy"]

    [dataset] = load_datasets(load_recipe("rte8", settings))
    pairs = {pair.id: pair for pair in dataset.pairs}
    rows = read_rows(done.folder / "predictions.csv")
    judged = rtefw.load(done.folder).predict_pairs([pairs[row["id"]] for row in rows])
    assert judged.predicted.tolist() == [row["predicted"] for row in rows]
    assert judged.confidence.tolist() == pytest.approx([float(row["confidence"]) for row in rows], abs=1e-6)
