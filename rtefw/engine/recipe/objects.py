"""Plugins as Python code gives them: as objects, or as a recipe would write them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from rtefw.engine.recipe import layers
from rtefw.engine.recipe.convert import Converter
from rtefw.engine.recipe.tree import Node, Place
from rtefw.errors import RtefwError
from rtefw.plugin import Extractor, Plugin
from rtefw.plugin.base import plain

T = TypeVar("T")

_PYTHON = Place("the parameters", folder=Path())


def plugin_from(given: object, role: Any, key: str) -> Any:
    """A plugin of this role, from a name, a mapping with options, a class or an instance."""
    if not _is_object(given):
        return Converter().convert(role, Node.of(given, _PYTHON), key)
    plugin = given() if isinstance(given, type) else given
    if not isinstance(plugin, role):
        raise RtefwError(f"{key}: {plugin!r} is no {role.role}.")
    return plugin


def features_from(given: object) -> dict[str, Extractor]:
    """What a recipe's `features` takes, where any item may also be a class or an instance."""
    if isinstance(given, Mapping):
        items: list[tuple[str | None, object]] = list(given.items())
    else:
        items = [(None, item) for item in (given if isinstance(given, list | tuple) else [given])]
    features: dict[str, Extractor] = {}
    for label, item in items:
        for name, extractor in _expanded(label, item).items():
            if name in features:
                raise RtefwError(f"features: '{name}' is listed twice. Keep one, or label each in a dict.")
            features[name] = extractor
    if not features:
        raise RtefwError("features: list at least one.")
    return features


def with_option(plugin: Plugin, name: str, value: object, key: str) -> Plugin:
    """A copy with one option changed, and checked as in a recipe."""
    options = plugin.options()
    if name in options and _is_object(value):
        return replace(plugin, **{name: plugin_from(value, Plugin, key)})
    return checked(type(plugin), options | {name: value}, key)


def checked(cls: type[T], values: dict[str, object], key: str = "") -> T:
    """An instance of a dataclass, its fields validated as a recipe's are."""
    return Converter().section(cls, Node.of(plain(values), _PYTHON), key)


def _expanded(label: str | None, item: object) -> dict[str, Extractor]:
    if _is_object(item):
        extractor = plugin_from(item, Extractor, "features")
        return {label or extractor.name: extractor}
    recipe = layers.flatten(Node.of({"features": {label: item} if label else [item]}, _PYTHON))
    return Converter().convert(dict[str, Extractor], recipe.value["features"], "features")


def _is_object(given: object) -> bool:
    return isinstance(given, Plugin) or (isinstance(given, type) and issubclass(given, Plugin))
