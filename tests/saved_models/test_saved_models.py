"""Models that users saved must open in every later release. See "Saved models" in docs/architecture.md."""

import json
import shutil
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import yaml
from saved_models.add_missing import HERE, SAMPLES, outcome

import rtefw
from rtefw.plugin import registry

FOLDERS = sorted(manifest.parent for manifest in HERE.glob("*/model.json"))
# Its models are too large for the tests.
WITHOUT_A_MODEL = {"stanza": 1}


def read(folder, name="model.json"):
    return json.loads((folder / name).read_bytes())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_saved_model_opens_and_gives_what_it_gave(folder, real, hub_model, skip_without):
    manifest, expected = read(folder), read(folder, "expected.json")
    networks = {feature["model"] for feature in manifest["features"].values() if "model" in feature}
    for network in networks:
        hub_model(network)
    if manifest["parser"]:
        if not find_spec("spacy"):
            skip_without("the extra 'spacy'")
        real("spacy-en")
        real("wordnet")

    found = outcome(folder, expected.pop("given"))
    assert found.keys() >= expected.keys()
    if manifest["labels"]:
        assert found["predicted"] == expected.pop("predicted")
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, atol=2e-3 if networks else 1e-6, err_msg=name)


def test_every_built_in_plugin_is_in_a_saved_model_at_its_version():
    saved = {it for folder in FOLDERS for it in read(folder)["plugin_versions"].items()}
    entries = registry.installed().entries("analyzer", "extractor", "similarity", "check", "learner")
    built_in = {(name, it.component.version) for name, it in entries.items() if it.distribution == "rtefw"}
    assert not built_in - saved - WITHOUT_A_MODEL.items(), "Add a recipe here, and run add_missing.py."


def test_no_saved_model_has_been_dropped():
    recipes = yaml.safe_load((HERE / "recipes.yaml").read_bytes())
    assert [folder.name for folder in FOLDERS] == sorted(name for kind in recipes.values() for name in kind)


def test_a_models_relative_paths_start_at_its_folder():
    shutil.copytree(SAMPLES, "checkout/recipes/data")
    copy = shutil.copytree(HERE / "hybrid-words", "checkout/tests/saved_models/hybrid-words")
    paths = [Path(it.location) for plugin in rtefw.load(copy).plugins() for it in plugin.sources()]
    assert {path.parent for path in paths} == {Path("checkout/recipes/data").resolve()}
