"""Nodes to typed values. The fields of a dataclass, a plugin's included, are its schema."""

import dataclasses
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import pydantic

from rtefw.engine.recipe.tree import Node, Place, join
from rtefw.errors import RtefwError, suggest
from rtefw.plugin import registry
from rtefw.plugin.base import Plugin, plain
from rtefw.plugin.resources.source import Source, describe_missing, written_path

T = TypeVar("T")
Bounds = tuple[tuple[str, float], ...]

_DEFAULT = Place("a default")


@dataclasses.dataclass(frozen=True)
class Converter:
    resources: Mapping[str, Source] = dataclasses.field(default_factory=dict)
    """Paths that stand in for named resources."""
    paths_must_exist: bool = True

    def convert(self, hint: Any, node: Node, key: str, bounds: Bounds = ()) -> Any:
        origin, arguments = get_origin(hint), get_args(hint)
        if origin in (Union, UnionType) and NoneType in arguments:
            if node.value is None:
                return None
            if len(arguments) == 2:
                return self.convert(next(it for it in arguments if it is not NoneType), node, key, bounds)
        if origin is tuple:
            return self._tuple(arguments[0], node, key, bounds)
        if origin is dict:
            entries = ((name, item) for name, item in node.mapping(key).items() if item.value is not None)
            return {name: self.convert(arguments[1], item, join(key, name)) for name, item in entries}
        if origin is Literal:
            return _choice(arguments, node, key)
        if hint is Source:
            return self._source(node, key)
        if isinstance(hint, type) and issubclass(hint, Plugin):
            return self._plugin(hint, node, key)
        if isinstance(hint, type) and dataclasses.is_dataclass(hint):
            return self.section(hint, node, key)
        return _scalar(hint, node, key, bounds)

    def section(self, cls: type[T], node: Node, key: str, other_keys: Iterable[str] = ()) -> T:
        """An instance of a dataclass. Its `__post_init__` may refuse a combination with an `RtefwError`."""
        fields = {field.name: field for field in dataclasses.fields(cls)}  # type: ignore[arg-type]
        given = node.mapping(key)
        for name, item in given.items():
            if name not in fields:
                raise item.mistake(join(key, name), f"unknown key. {suggest(name, [*fields, *other_keys])}")
        hints = get_type_hints(cls)
        values = {}
        for name, field in fields.items():
            bounds = tuple(item for item in field.metadata.items() if item[0] != "description")
            if name in given:
                written = _over_default(given[name], field.default)
                values[name] = self.convert(hints[name], written, join(key, name), bounds)
            elif field.default is not dataclasses.MISSING:
                # A default may name a resource that the recipe has moved.
                values[name] = self.convert(
                    hints[name], Node.of(plain(field.default), _DEFAULT), join(key, name)
                )
            elif field.default_factory is dataclasses.MISSING:
                raise node.mistake(key, f"the key '{name}' is missing. Add it.")
        try:
            return cls(**values)
        except RtefwError as error:
            culprit = error.key if isinstance(error, Conflict) else ""
            raise given.get(culprit, node).mistake(join(key, culprit).rstrip("."), error) from error

    def _tuple(self, hint: Any, node: Node, key: str, bounds: Bounds) -> tuple[Any, ...]:
        item_bounds = dict(bounds)
        if len(node.items()) < (fewest := item_bounds.pop("min_length", 0)):
            raise node.mistake(key, f"list at least {fewest}.")
        return tuple(self.convert(hint, item, key, tuple(item_bounds.items())) for item in node.items())

    def _plugin(self, base: type[Plugin], node: Node, key: str) -> Plugin:
        options = dict(node.value) if isinstance(node.value, dict) else {"name": node}
        if "name" not in options:
            raise node.mistake(key, "say which plugin, as in `{name: PLUGIN, OPTION: VALUE}`.")
        named = options.pop("name")
        name = named.text(key)
        roles = (base.role, "similarity") if base.role == "extractor" else (base.role,)
        try:
            cls = registry.installed().find(name, *roles).component
        except RtefwError as error:
            raise named.mistake(key, error) from error
        return self.section(cls, Node(options, node.place), key)

    def _source(self, node: Node, key: str) -> Source:
        written = Source(node.text(key))
        try:
            path = written_path(written.location, node.place.folder or Path()).resolve()
        except RtefwError as error:
            raise node.mistake(key, error) from error
        if written.resource and not (node.place.folder and path.exists()):
            name, _, member = written.location.partition("/")
            return (
                Source(str(Path(self.resources[name].location, member)))
                if name in self.resources
                else written
            )
        if self.paths_must_exist and not path.exists():
            raise node.mistake(key, describe_missing(path, registry.installed().entries(registry.RESOURCE)))
        return Source(str(path))


class Conflict(RtefwError):
    """A value that does not go with the others in its section."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


def _over_default(node: Node, default: object) -> Node:
    """Options given without a plugin's name are those of the default plugin."""
    if isinstance(default, Plugin) and isinstance(node.value, dict) and "name" not in node.value:
        return Node(Node.of(default.spec(), _DEFAULT).value | node.value, node.place)
    return node


def _choice(choices: tuple[Any, ...], node: Node, key: str) -> Any:
    if any(type(choice) is type(node.value) and choice == node.value for choice in choices):
        return node.value
    raise node.mistake(key, f"{node.describe()} is not a choice. {suggest(node.value, map(str, choices))}")


def _scalar(hint: Any, node: Node, key: str, bounds: Bounds) -> Any:
    # A column or a label may be called 2024.
    value = str(node.value) if hint is str and type(node.value) is int else node.value
    try:
        return _adapter(hint, bounds).validate_python(value, strict=True)
    except pydantic.ValidationError as error:
        expected = (
            "true or false" if hint is bool else error.errors()[0]["msg"].removeprefix("Input should be ")
        )
        raise node.mistake(key, f"expected {expected}, but found {node.describe()}.") from error


@cache
def _adapter(hint: Any, bounds: Bounds) -> pydantic.TypeAdapter[Any]:
    constraints: dict[str, Any] = dict(bounds)
    config = pydantic.ConfigDict(allow_inf_nan=False)
    return pydantic.TypeAdapter(Annotated[hint, pydantic.Field(**constraints)], config=config)
