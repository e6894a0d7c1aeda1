import contextlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rtefw import RtefwError
from rtefw.engine.recipe import yaml_text
from rtefw.engine.recipe.load import load_recipe
from rtefw.engine.recipe.yaml_text import shipped_recipes
from rtefw.plugin import Source
from rtefw.plugin.base import plain

BASE = """\
data:
  mine:
    reader: table
    source: answers.csv
features:
  - word-overlap
  - {name: ngram-overlap, sizes: [2]}
  - length
learner: {name: svm, search: full}
"""


def load(text=BASE, *arguments, **keywords):
    Path("answers.csv").touch()
    Path("my.yaml").write_text(text, encoding="utf-8")
    return load_recipe("my.yaml", *arguments, **keywords)


@pytest.mark.parametrize("name", shipped_recipes())
def test_a_shipped_recipe_is_valid_and_survives_being_resolved(name):
    recipe = load_recipe(name)
    assert recipe.description
    assert load(yaml_text.dump(plain(recipe))) == recipe


def test_features_may_be_names_mappings_and_groups():
    recipe = load()
    assert list(recipe.features) == ["word-overlap", "ngram-overlap", "length-ratio", "length-difference"]
    assert recipe.features["ngram-overlap"].sizes == (2,)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("learner:", "lerner:", "line 9: lerner: unknown key. Did you mean 'learner'?"),
        ("search:", "serch:", "line 9: learner.serch: unknown key. Did you mean 'search'?"),
        ("full", "ful", "line 9: learner.search: 'ful' is not a choice. Did you mean 'full'?"),
        ("svm, search: full", "blend, learner: ridge", "has labels, which 'ridge' does not predict"),
        ("name: svm", "name: svn", "line 9: learner: no learner is named 'svn'. Did you mean 'svm'?"),
        (
            "- word-overlap",
            "- word-overlp",
            "line 6: features.word-overlp: no extractor, similarity or check is named",
        ),
        (
            "[2]",
            "[0]",
            "line 7: features.ngram-overlap.sizes: expected greater than or equal to 1, but found 0",
        ),
        ("[2]", "[two]", "line 7: features.ngram-overlap.sizes: expected a valid integer, but found 'two'"),
        ("source:", "sourse:", "line 4: data.mine.sourse: unknown key. Did you mean 'source'?"),
        ("answers.csv", "answer.csv", "no such file or folder. Did you mean 'answers.csv'?"),
        ("    reader: table\n", "", "line 2: data.mine: the key 'reader' is missing"),
        ("- length", "- word-overlap", "line 8: features: 'word-overlap' is listed twice"),
        ("- length", "- syntax", "parser: 'subtree-overlap' needs a parser"),
        ("learner:", "seed: 1\nseed: 2\nlearner:", "line 10: seed: this key is also at my.yaml, line 9"),
        (
            "learner:",
            "task: score\nlearner:",
            "line 10: learner: the task 'score' has scores, which 'svm' does not",
        ),
        (
            "learner:",
            "extends: quikstart\nlearner:",
            "line 9: extends: no recipe or file is named 'quikstart'. Did",
        ),
        ("learner:", "extends: my.yaml\nlearner:", "line 9: extends: 'my.yaml' ends up extending itself"),
        ("learner:", "resources: {browne: .}\nlearner:", "line 9: resources.browne: no resource is named"),
        ("  - length", "\t- length", "line 8: this is not valid YAML"),
        ("full", "!!python/object/apply:os.getcwd []", "line 9: a recipe takes no YAML tags"),
    ],
)
def test_a_mistake_gets_its_file_line_key_and_remedy(old, new, message):
    with pytest.raises(RtefwError) as error:
        load(BASE.replace(old, new))
    assert str(error.value).startswith("my.yaml")
    assert message in str(error.value)


def test_a_mistake_in_a_parent_names_the_parent():
    Path("parent.yaml").write_text(BASE.replace("search", "serch"))
    with pytest.raises(RtefwError, match=r"^parent.yaml, line 9: learner.serch"):
        load("extends: parent.yaml")


def test_scalars_are_read_as_people_mean_them():
    text = BASE.replace("search: full", "c: 1e-3") + "analyzer: {negation_words: [no, not, off, 007]}"
    recipe = load(text)
    assert recipe.analyzer.negation_words == ("no", "not", "off", "007")
    assert recipe.learner.c == 0.001
    assert load(BASE, ["analyzer.negation_words=no"]).analyzer.negation_words == ("no",)


def test_a_child_changes_options_and_keeps_the_rest():
    Path("lab").mkdir()
    Path("lab/answers.csv").touch()
    Path("lab/parent.yaml").write_text(BASE)
    recipe = load("extends: lab/parent.yaml\nlearner: {c: 2}\nwith: [dice]\nwithout: [length]")
    assert (recipe.learner.search, recipe.learner.c) == ("full", 2)
    assert list(recipe.features) == ["word-overlap", "ngram-overlap", "dice"]
    assert recipe.data["mine"].source == Source(str(Path("lab/answers.csv").resolve()))


def test_a_child_runs_only_the_corpora_that_it_names():
    assert list(load("extends: rte8\ndata: {mine: {reader: table, source: answers.csv}}").data) == ["mine"]
    assert load("extends: rte8\ndata: {beetle: {}}").data == {"beetle": load_recipe("rte8").data["beetle"]}
    assert list(load_recipe("rte8", ["data.beetle=null"]).data) == ["scientsbank"]


def test_another_plugin_does_not_inherit_the_options():
    assert load(BASE, ["learner=logistic"]).learner.spec() == {"name": "logistic", "penalty": None}
    assert load(BASE, ["learner=svm"]).learner.search == "full"


def test_set_reaches_the_options_of_a_nested_plugin():
    def second(*settings):
        return load(BASE, settings, ["rl-hybrid"]).features["rl-hybrid"].second

    assert second("features.rl-hybrid.second.vectors=answers.csv").vectors.locate().name == "answers.csv"
    chosen = second("features.rl-hybrid.second=cilin-zhu", "features.rl-hybrid.second.additions=answers.csv")
    assert (chosen.name, len(chosen.additions)) == ("cilin-zhu", 1)


def test_null_drops_a_feature():
    assert "word-overlap" not in load(BASE, ["features.word-overlap=null"]).features


def test_set_reaches_features_and_takes_python_values():
    assert load(BASE, ["features.ngram-overlap.sizes=[3, 4]"]).features["ngram-overlap"].sizes == (3, 4)
    recipe = load(BASE, {"features.long": {"name": "ngram-overlap", "sizes": 5}, "ways": np.int64(2)})
    assert (recipe.features["long"].sizes, recipe.ways) == ((5,), (2,))


@pytest.mark.parametrize(
    ("added", "dropped", "features"),
    [
        (["dice"], ["ngram-overlap", "length"], ["word-overlap", "dice"]),
        (["length-ratio"], ["strings"], ["length-ratio"]),
        (["word-overlap"], [], ["word-overlap", "ngram-overlap", "length-ratio", "length-difference"]),
    ],
)
def test_with_and_without_take_plugins_and_groups(added, dropped, features):
    assert list(load(BASE, (), added, dropped).features) == features


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"settings": ["seed"]}, "--set seed: write KEY=VALUE"),
        ({"settings": ["sed=1"]}, "--set sed=1: sed: unknown key. Did you mean 'seed'?"),
        ({"settings": "features.dice=null"}, "null drops a feature, but this is none"),
        ({"settings": ["with=dice"]}, "use --with or --without"),
        ({"settings": ["ablation.base=length"]}, "Add --mode add-one-in"),
        ({"without": ["dice"]}, "the recipe has no feature or group 'dice'"),
        ({"without": ["strings"]}, "no feature is left"),
        ({"with_": ["dice"], "without": ["dice"]}, "both added and dropped"),
        ({"with_": ["svm"]}, "'svm' has the role learner"),
    ],
)
def test_a_mistake_on_the_command_line_is_refused(arguments, message):
    with pytest.raises(RtefwError) as error:
        load(**arguments)
    assert message in str(error.value)


def test_a_path_in_the_recipe_stands_in_for_a_resource_even_in_a_default():
    Path("elsewhere").mkdir()
    recipe = load_recipe("rte8", ["resources.semeval-2013=elsewhere", "resources.brown=elsewhere"])
    moved = Source(str(Path("elsewhere").resolve()))
    assert recipe.data["beetle"].source == recipe.features["latent-wmf"].brown == moved


@pytest.mark.parametrize(
    "text",
    [
        "a: &a [*a]",
        "[" * 5000,
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(25)),
    ],
    ids=["circular", "deep", "exponential"],
)
def test_a_recipe_that_would_never_end_is_refused(text):
    with pytest.raises(RtefwError, match="a recipe holds at most"):
        load(text)


KEYS = [
    "data",
    "data.mine",
    "data.mine.reader",
    "data.mine.source",
    "data.mine.splits",
    "features",
    "features.dice",
]
KEYS += [
    "features.dice.name",
    "learner",
    "learner.name",
    "analyzer",
    "ways",
    "resources",
    "ablation",
    "baselines",
]
NAMES = st.sampled_from(["name", "svm", "dice", "strings", "", "brown", "~nobody/x", "\0"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | NAMES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)


@settings(
    derandomize=True, max_examples=400, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2), st.lists(NAMES, max_size=1))
def test_any_values_give_a_usable_recipe_or_our_own_error(changes, dropped):
    with contextlib.suppress(RtefwError):
        assert load(BASE, changes, (), dropped).features
