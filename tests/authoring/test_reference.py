import json
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

import rtefw
from rtefw import RtefwError
from rtefw.authoring.manual import PAGE, SCHEMA, write_manual
from rtefw.engine.recipe import yaml_text
from rtefw.engine.recipe.load import load_recipe
from rtefw.engine.recipe.tree import Place
from rtefw.engine.recipe.yaml_text import shipped_recipes
from rtefw.plugin import PairMetric, option
from rtefw.plugin.base import plain

DOCS = Path(__file__).parents[2] / "docs"


def data_of(node):
    if isinstance(node.value, dict):
        return {key: data_of(item) for key, item in node.value.items()}
    return list(map(data_of, node.value)) if isinstance(node.value, list) else node.value


def parsed(text):
    return data_of(yaml_text.parse(text, Place("")))


def validator():
    write_manual(Path())
    return Draft7Validator(json.loads(Path(SCHEMA).read_bytes()))


@pytest.mark.parametrize("name", [PAGE, SCHEMA])
def test_the_copies_in_the_docs_are_current(name):
    write_manual(Path(), ["rtefw"])
    is_current = Path(name).read_text(encoding="utf-8") == (DOCS / name).read_text(encoding="utf-8")
    assert is_current, "Run: rtefw reference --out docs --package rtefw"


def test_the_schema_takes_every_shipped_recipe_and_a_resolved_one():
    checker = validator()
    checker.check_schema(checker.schema)
    for path in shipped_recipes().values():
        checker.validate(parsed(path.read_text(encoding="utf-8")))
    checker.validate(plain(load_recipe("quickstart")) | {"provenance": {}})


@pytest.mark.parametrize(
    ("change", "is_valid"),
    [
        ("learner: {name: logistic, penalty: 2}", True),
        ("learner: {search: full}", True),
        ("features: strings", True),
        ("features: {latent-wmf: {dimensions: 5}, dice: null}", True),
        ("features: {long: {name: ngram-overlap, sizes: 4}}", True),
        ("features: [{name: alignment, similarity: {name: wordnet}}]", True),
        ("ways: 2", True),
        ("without: length", True),
        ("lerner: svm", False),
        ("learner: svn", False),
        ("learner: dice", False),
        ("learner: {name: logistic, penalty: 0}", False),
        ("learner: {name: logistic, search: full}", False),
        ("features: [dyce]", False),
        ("features: [{sizes: 4}]", False),
        ("features: {latent-wmf: {dimensions: many}}", False),
        ("features: [{name: alignment, similarity: dice}]", False),
        ("ways: [4]", False),
        ("ways: []", False),
        ("data: {science: {reader: {name: table, txt: a}}}", False),
    ],
)
def test_the_schema_and_the_engine_agree(change, is_valid):
    recipe = {"extends": "quickstart"} | parsed(change)
    assert validator().is_valid(recipe) == is_valid
    if is_valid:
        load_recipe(recipe)
    else:
        with pytest.raises(RtefwError):
            load_recipe(recipe)


def test_a_strangers_plugin_gets_its_entry_and_its_options():
    @rtefw.register
    class Gap(PairMetric):
        """2 * |len T - len H| where T <b> H, as in `a * b`."""

        name = "gap"
        compare = None
        most: int = option(3, "A cap | or limit.", le=9)

    checker = validator()
    page = Path(PAGE).read_text(encoding="utf-8")
    assert "### gap\n\n2 \\* |len T - len H| where T \\<b> H, as in `a * b`." in page
    assert "| `most` | integer | 3 | A cap \\| or limit. |" in page
    assert [checker.is_valid({"extends": "rte8", "features": {"gap": {"most": it}}}) for it in (9, 10)] == [
        True,
        False,
    ]


def test_a_page_of_ones_own_is_not_overwritten():
    Path(PAGE).write_text("Mine.")
    with pytest.raises(RtefwError, match="would be overwritten"):
        write_manual(Path())
    assert Path(PAGE).read_text() == "Mine."
    assert not Path(SCHEMA).exists()


def test_an_unknown_package_is_refused():
    with pytest.raises(RtefwError, match="Did you mean 'rtefw'"):
        write_manual(Path(), ["rtfew"])
