"""Plugins as Python code gives them: as objects, or as a recipe would write them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from rtefw.engine.recipe import layers
from rtefw.engine.recipe.convert import construct, convert
from rtefw.engine.recipe.tree import Node, Place
from rtefw.errors import RtefwError
from rtefw.plugin import Extractor, Plugin
from rtefw.plugin.base import plain
from rtefw.plugin.checks import CheckFeature, as_feature

T = TypeVar("T")

_PYTHON = Place("the parameters", folder=Path())


def plugin_from(given: Any, role: Any, key: str) -> Any:
    """A plugin of this role, from a name, a mapping with options, a class or an instance."""
    if not _is_object(given):
        return convert(role, Node.of(given, _PYTHON).with_key(key))
    plugin = given() if isinstance(given, type) else given
    plugin = as_feature(plugin) if role is Extractor else plugin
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
    """A copy with one option changed, and validated as in a recipe."""
    if isinstance(plugin, CheckFeature):
        return replace(plugin, check=with_option(plugin.check, name, value, key))  # type: ignore[arg-type]
    options = plugin.options()
    if name in options and _is_object(value):
        return replace(plugin, **{name: plugin_from(value, Plugin, key)})
    return checked(type(plugin), options | {name: value}, key)


def checked(cls: type[T], values: dict[str, object], key: str = "") -> T:
    """An instance of a dataclass, its fields validated as a recipe's are."""
    return construct(cls, Node.of(plain(values), _PYTHON).with_key(key))


def _expanded(label: str | None, item: object) -> dict[str, Extractor]:
    if _is_object(item):
        extractor = plugin_from(item, Extractor, "features")
        return {label or extractor.name: extractor}
    written = Node.of({label: item} if label else [item], _PYTHON).with_key("features")
    return convert(dict[str, Extractor], layers.merge_features(None, written))


def _is_object(given: object) -> bool:
    return isinstance(given, Plugin) or (isinstance(given, type) and issubclass(given, Plugin))
