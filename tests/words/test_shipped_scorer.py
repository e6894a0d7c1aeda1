"""The fitted weights of `wordsim-best` that ship with the package."""

import json

import numpy as np

import rtefw
from rtefw.engine.model.storage import shipped_models
from rtefw.engine.recipe.load import load_recipe
from rtefw_plugins.words.pairs import WordPairs


def test_the_model_has_the_plugins_and_options_of_its_recipe():
    # Read as JSON, since loading it needs the extras.
    manifest = json.loads((shipped_models()["wordsim-best"] / "model.json").read_bytes())
    recipe = load_recipe("wordsim-best")
    assert list(manifest["features"].items()) == [(label, it.spec()) for label, it in recipe.features.items()]
    assert manifest["learner"] == recipe.learner.spec()
    assert all(source.resource for plugin in recipe.plugins() for source in plugin.sources())


def test_the_shipped_mc30_has_the_published_pairs_and_ratings(rated):
    pairs = list(WordPairs().read(load_recipe("wordsim-best").data["zh-mc30"].source.locate()))
    first, second, gold = rated("zh-mc30")
    assert [(it.text, *it.references) for it in pairs] == list(zip(first, second, strict=True))
    assert np.allclose([it.gold for it in pairs], 4 * gold)


def test_the_model_orders_words_as_people_do(real, real_encoder):
    real("cilin")
    real("spacy-zh")
    real_encoder(load_recipe("wordsim-best").features["encoder-cosine"].model)
    model = rtefw.load("wordsim-best")

    def score(pair):
        first, second = pair.split()
        forwards, backwards = model.predict([first, second], [second, first])
        assert np.array_equal(forwards, backwards, equal_nan=True)
        return forwards

    assert 1 > score("狗 犬") > score("狗 猫") > score("中午 绳子") > 0
    assert score("狗 犬") > score("美元 日元")
    assert score("降低 减少") > score("降低 提高")
    assert score("猫 猫") == score("美元 美元") == score("貓 猫") == 1
    assert np.isnan(score("狗 qzxwv"))
