"""Every plugin that ships passes the conformance kit."""

from importlib.resources import files
from pathlib import Path

import pytest

from rtefw import RtefwError
from rtefw.engine.recipe.objects import plugin_from
from rtefw.engine.requirements import library_versions
from rtefw.plugin import Plugin, registry
from rtefw.testing import check_plugin
from rtefw.testing.samples import ANSWERS
from rtefw_plugins.learners.trees import RandomForest
from rtefw_plugins.neural.embedding import MINILM

BUNDLED = Path(str(files("rtefw.recipes"))) / "data"
# stanza is checked in tests/syntax, where a model is trained for it.
BUILT_IN = {
    name: entry.component
    for name, entry in registry.installed().entries(*registry.ROLES).items()
    if entry.distribution == "rtefw" and name != "stanza"
}

# By the name of the option, whichever plugin has it.
SMALL = {
    "thesaurus": BUNDLED / "demo-thesaurus.txt",
    "vectors": BUNDLED / "demo-vectors.txt",
    "trees": 10,
    "rounds": 10,
    "precision": "float32",
}
OWN_TEXTS = {"wordnet": None, "brown": None, "training_texts": True, "min_count": 1}
OPTIONS = {
    "tfidf-cosine": OWN_TEXTS,
    "latent-wmf": OWN_TEXTS | {"dimensions": 4, "regularisation": 0.5},
    "lsa": OWN_TEXTS | {"dimensions": 4},
    "encoder-cosine": {"model": MINILM},
    "fine-tuned-nli": {"layers": 1, "epochs": 1},
}
REQUIRED = {"blend": {"learner": RandomForest()}}
EXPORTS = {
    "long-table": "student,question_id,answer\nStudent 01,q1,a gap",
    "wide-table": "student,Why is the bulb off?\nStudent 01,a gap",
    "moodle": "Last name,First name,Status,Question 1,Response 1\n01,Student,Finished,Why?,a gap",
    "canvas-classic": "name,id,attempt,12: Why?,1.0,n correct\nStudent 01,7,1,a gap,0,0",
    "canvas-new-quizzes": "Name,ID,ItemID,ItemType,Why?,EarnedPoints,Status\nStudent 01,7,12,essay,a gap,0,",
    "google-forms": "Timestamp,Name,Why?,Why? [Score],Why? [Feedback]\n1/2/26,Student 01,a gap,-- / 2,",
    "google-sheet": "Timestamp,Name,Why?\n1/2/26,Student 01,a gap",
    "microsoft-forms": "ID,Start time,Completion time,Name,Why?\n1,1/2/26,1/2/26,Student 01,a gap",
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
        plugin = plugin_from(small(BUILT_IN[name](**REQUIRED.get(name, {}))), BUILT_IN[name], name)
        try:
            library_versions(plugin.parts())
        except RtefwError as error:
            skip_without(f"a library. {error}")
        for part in plugin.parts():
            for source in part.sources():
                real(source.location)
            if part.extra == "neural":
                hub_model(part.model)
        return plugin

    return prepare


@pytest.mark.parametrize("name", BUILT_IN)
def test_it_conforms(name, prepared, real, monkeypatch):
    plugin, inputs = prepared(name), {}
    if name in EXPORTS:
        inputs["path"] = Path("export.csv")
        inputs["path"].write_text(EXPORTS[name])
    elif plugin.role == "reader":
        inputs["path"] = real(str(READER_SAMPLES[name]))
    if plugin.role == "extractor" and plugin.needs_parser():
        inputs["parser"] = prepared("spacy")
    if plugin.extra == "neural":
        # Outputs that are read back from the store would always agree.
        monkeypatch.setattr("rtefw.plugin.cache._read_vectors", lambda database, keys: {})
        monkeypatch.setattr(type(plugin), "tolerance", min(plugin.tolerance, 1e-3))
        if plugin.role == "extractor":
            inputs["pairs"] = ANSWERS[3:7]
    check_plugin(plugin, **inputs)
