"""Every plugin that ships passes the conformance kit."""

from importlib.resources import files
from pathlib import Path

import pytest

from rtefw import RtefwError, registry
from rtefw.plugin import Plugin
from rtefw.recipe.objects import plugin_from
from rtefw.requirements import library_versions
from rtefw.testing import check_plugin
from rtefw.testing.samples import ANSWERS

BUNDLED = Path(str(files("rtefw.recipes"))) / "data"
# stanza is checked in tests/syntax, where a model is trained for it.
BUILT_IN = {
    name: entry.component
    for name, entry in registry.installed().entries(*registry.ROLES).items()
    if entry.distribution == "rtefw" and name != "stanza"
}

# By the name of the option, whichever plugin has it.
SMALL = {"thesaurus": BUNDLED / "demo-thesaurus.txt", "vectors": BUNDLED / "demo-vectors.txt", "trees": 10}
OWN_TEXTS = {"wordnet": None, "brown": None, "training_texts": True, "min_count": 1}
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL_NLI = "cross-encoder/nli-deberta-v3-xsmall"
OPTIONS = {
    "tfidf-cosine": OWN_TEXTS,
    "latent-wmf": OWN_TEXTS | {"dimensions": 4, "regularisation": 0.5},
    "lsa": OWN_TEXTS | {"dimensions": 4},
    "encoder-cosine": {"model": SMALL_ENCODER},
}
READER_SAMPLES = {
    "table": BUNDLED / "science-answers.csv",
    "word-pairs": BUNDLED / "demo-word-pairs.tsv",
    "pascal-xml": "rte",
    "sts": "sts-2012",
    "semeval-xml": "semeval-2013/semeval-5way/beetle/test-unseen-questions",
}


def small(plugin):
    """The plugin as a recipe writes it, on small data."""
    options = {
        key: small(value) if isinstance(value, Plugin) else SMALL[key]
        for key, value in plugin.options().items()
        if key in SMALL or isinstance(value, Plugin)
    }
    return {"name": plugin.name} | options | OPTIONS.get(plugin.name, {})


@pytest.fixture
def prepared(real, hub_model, skip_without):
    def prepare(name):
        plugin = plugin_from(small(BUILT_IN[name]()), BUILT_IN[name], name)
        try:
            library_versions(plugin.parts())
        except RtefwError as error:
            skip_without(f"a library. {error}")
        for part in plugin.parts():
            for source in part.sources():
                real(source.location)
            if "transformers" in part.requires:
                hub_model(part.model)
        return plugin

    return prepare


@pytest.mark.parametrize("name", BUILT_IN)
def test_it_conforms(name, prepared, real):
    plugin, inputs = prepared(name), {}
    if plugin.role == "reader":
        inputs["path"] = real(str(READER_SAMPLES[name]))
    if plugin.role == "extractor" and plugin.needs_parser():
        inputs["parser"] = prepared("spacy")
    if plugin.role == "extractor" and "transformers" in plugin.requires:
        inputs["pairs"] = ANSWERS[2:8]
    check_plugin(plugin, **inputs)
