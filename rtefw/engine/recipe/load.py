"""From a name, a path or a mapping to a validated recipe."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path

from rtefw.engine.recipe import layers
from rtefw.engine.recipe.convert import Paths, construct, convert, refuse_unknown_keys
from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.recipe.tree import Node, Place
from rtefw.engine.recipe.yaml_text import find_recipe, read_recipe
from rtefw.plugin import Source, registry

RecipeLike = str | os.PathLike[str] | Mapping[str, object]
Settings = Sequence[str] | Mapping[str, object]

_DEFAULTS = {"analyzer": "english"}


def load_recipe(
    recipe: RecipeLike, settings: Settings = (), with_: Sequence[str] = (), without: Sequence[str] = ()
) -> Recipe:
    if isinstance(recipe, Mapping):
        tree = _with_ancestors(Node.of(recipe, Place("the recipe", folder=Path())))
    else:
        path = find_recipe(os.fspath(recipe), Path())
        tree = _with_ancestors(read_recipe(path), (path.resolve(),))
    tree = layers.override(tree, settings)
    tree = layers.select(tree, _option_nodes("with", with_), _option_nodes("without", without))
    refuse_unknown_keys(tree, [*(field.name for field in fields(Recipe)), *layers.LAYER_KEYS])
    return construct(Recipe, tree, Paths(_moved_resources(tree.get("resources"))))


def name_of(recipe: RecipeLike) -> str:
    return "recipe" if isinstance(recipe, Mapping) else Path(recipe).stem


def _with_ancestors(recipe: Node, descendants: tuple[Path, ...] = ()) -> Node:
    """The recipe laid over those that it extends."""
    extends = recipe.mapping().get("extends")
    if extends is None or extends.value is None:
        return layers.inherit(Node.of(_DEFAULTS, recipe.place), recipe)
    name = extends.text()
    with extends.locating_errors():
        path = find_recipe(name, extends.place.folder or Path())
    if path.resolve() in descendants:
        raise extends.error(f"'{name}' ends up extending itself. Break the circle.")
    return layers.inherit(_with_ancestors(read_recipe(path), (*descendants, path.resolve())), recipe)


def _option_nodes(option: str, names: Sequence[str]) -> list[Node]:
    listed = [names] if isinstance(names, str) else names
    return [Node(name, Place(f"--{option} {name}"), option) for name in listed]


def _moved_resources(resources: Node) -> dict[str, Source]:
    for name, node in resources.mapping().items():
        with node.locating_errors():
            registry.installed().find(name, registry.RESOURCE)
    return convert(dict[str, Source], resources)
