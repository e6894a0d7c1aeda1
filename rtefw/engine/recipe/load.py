"""From a name, a path or a mapping to a validated recipe."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from rtefw.engine.recipe import layers
from rtefw.engine.recipe.convert import Converter
from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.recipe.shipped import find_recipe, read_recipe
from rtefw.engine.recipe.tree import Node, Place, join
from rtefw.errors import RtefwError
from rtefw.plugin import registry
from rtefw.plugin.resources.source import Source

RecipeLike = str | os.PathLike[str] | Mapping[str, object]
Settings = Sequence[str] | Mapping[str, object]


def load_recipe(
    recipe: RecipeLike, settings: Settings = (), with_: Sequence[str] = (), without: Sequence[str] = ()
) -> Recipe:
    if isinstance(recipe, Mapping):
        tree = layers.flatten(Node.of(recipe, Place("the recipe", folder=Path())))
    else:
        path = find_recipe(os.fspath(recipe), Path())
        tree = layers.flatten(read_recipe(path), (path.resolve(),))
    tree = layers.override(tree, settings)
    tree = layers.select(tree, _named_by("--with", with_), _named_by("--without", without))
    return Converter(_moved_resources(tree)).section(Recipe, tree, "", layers.LAYER_KEYS)


def name_of(recipe: RecipeLike) -> str:
    return "recipe" if isinstance(recipe, Mapping) else Path(recipe).stem


def _named_by(flag: str, names: Sequence[str]) -> list[Node]:
    return [Node(name, Place(f"{flag} {name}")) for name in ([names] if isinstance(names, str) else names)]


def _moved_resources(tree: Node) -> dict[str, Source]:
    section = tree.value.get("resources", Node(None, tree.place))
    for name, node in section.mapping("resources").items():
        try:
            registry.installed().find(name, registry.RESOURCE)
        except RtefwError as error:
            raise node.mistake(join("resources", name), error) from error
    return Converter().convert(dict[str, Source], section, "resources")
