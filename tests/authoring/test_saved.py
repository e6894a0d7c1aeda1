import json
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from support import small_recipe

import rtefw
from rtefw import RtefwError
from rtefw.engine.recipe.load import load_recipe
from rtefw.plugin import Extractor, LearnsFrom


class Network(Extractor):
    name = "network"
    learns_from = LearnsFrom.TEXTS

    def fit(self, batch):
        tensors = {"z": np.arange(6, dtype=np.float16).reshape(2, 3).T, "a/b": np.ones(1)}
        return {"tensors": tensors, "scale": 2}

    def extract(self, batch):
        return [len(text) * self.state["tensors"]["z"][0, 1] / self.state["scale"] for text in batch.texts]


@pytest.fixture
def folder():
    rtefw.register(Network)
    return rtefw.run(small_recipe(features=["network", "ngram-overlap"])).folder / "models" / "mine-3way"


@pytest.fixture
def safetensors(skip_without):
    if not find_spec("safetensors"):
        skip_without("the extra 'neural'")
    return import_module("safetensors.numpy")


def test_tensors_go_in_a_safetensors_file_and_come_back_in_order(safetensors, folder):
    state = Network().fit(None)
    written = safetensors.load_file(folder / "weights.safetensors")
    np.testing.assert_equal(written, {f"network/{name}": it for name, it in state["tensors"].items()})
    loaded = rtefw.load(folder).extractors["network"].state
    np.testing.assert_equal(loaded, state)
    assert list(loaded["tensors"]) == ["z", "a/b"]


@pytest.mark.parametrize(
    ("damage", "message"), [(Path.unlink, "is missing"), (lambda it: it.write_bytes(b"x"), "is damaged")]
)
def test_damaged_weights_are_refused(safetensors, folder, damage, message):
    damage(folder / "weights.safetensors")
    with pytest.raises(RtefwError, match=f"weights.safetensors: this file {message}"):
        rtefw.load(folder)


def test_a_plugin_whose_columns_have_changed_is_refused(folder, monkeypatch):
    monkeypatch.setattr(Network, "columns", ("a", "b"))
    with pytest.raises(RtefwError, match="columns are not those that the model was trained on"):
        rtefw.load(folder)


def test_a_models_path_is_read_as_a_person_writes_it(folder, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder.parent.resolve()))
    assert rtefw.load(f"~/{folder.name}").labels
    with pytest.raises(RtefwError, match="cannot be used as a path"):
        rtefw.load("a" * 5000)


def test_only_an_extractor_that_learns_from_labels_is_held_to_be_costly(monkeypatch):
    rtefw.register(Network)
    monkeypatch.setattr(Network, "costly", True)
    assert load_recipe(small_recipe(features="network"))
    monkeypatch.setattr(Network, "learns_from", LearnsFrom.LABELS)
    with pytest.raises(RtefwError, match="'network' is fitted only once"):
        load_recipe(small_recipe(features="network"))


def test_a_model_from_a_later_rtefw_names_that_version(folder):
    manifest = json.loads((folder / "model.json").read_bytes())
    manifest["plugin_versions"]["future"], manifest["libraries"]["rtefw"] = 1, "9.0"
    (folder / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(RtefwError, match=r"'future' comes with rtefw 9\.0"):
        rtefw.load(folder)
