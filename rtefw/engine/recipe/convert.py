"""Validation of nodes against type hints. The fields of a dataclass, such as a plugin, are its keys.

`core_schema_of` turns a type hint into a pydantic schema that reads nodes. pydantic validates with it, and
derives from it the JSON Schema for editors and the types on the reference page. The validators raise
`RtefwError`, which pydantic lets through, so the first mistake is reported with its file, line and key.
"""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial, reduce
from operator import or_
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import pydantic
from pydantic_core import CoreSchema, SchemaValidator, core_schema

from rtefw.engine.recipe.tree import Node, Place
from rtefw.errors import RtefwError, suggest
from rtefw.plugin import Extractor, Plugin, Source, registry
from rtefw.plugin.base import plain
from rtefw.plugin.checks import as_feature
from rtefw.plugin.resources.source import describe_missing, written_path

T = TypeVar("T")
Bounds = tuple[tuple[str, float], ...]
Validate = Callable[[Any], Any]

_DEFAULT = Place("a default")
_before = core_schema.no_info_before_validator_function
_around = core_schema.no_info_wrap_validator_function


@dataclasses.dataclass(frozen=True)
class Paths:
    """How a `Source` is read."""

    resources: Mapping[str, Source] = dataclasses.field(default_factory=dict)
    """Paths that stand in for named resources."""
    must_exist: bool = True


class Conflict(RtefwError):
    """Raised by `__post_init__` for a key whose value does not go with the others."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


def convert(hint: Any, node: Node, paths: Paths | None = None) -> Any:
    """The node as a value of this type. Where the type is a role, the node names the plugin."""
    return SchemaValidator(core_schema_of(hint)).validate_python(node, context=paths or Paths())


def construct(cls: type[T], node: Node, paths: Paths | None = None) -> T:
    """An instance of exactly this dataclass or plugin class, from a mapping of its fields."""
    return SchemaValidator(fields_schema(cls)).validate_python(node, context=paths or Paths())


def refuse_unknown_keys(node: Node, known: Iterable[str]) -> None:
    known = list(known)
    for name, entry in node.mapping().items():
        if name not in known:
            raise entry.error(f"unknown key. {suggest(name, known)}")


def fields_schema(cls: type) -> CoreSchema:
    """The schema of a mapping that holds the fields of a dataclass."""
    hints, fields = get_type_hints(cls), {}
    for field in dataclasses.fields(cls):
        bounds = tuple(item for item in field.metadata.items() if item[0] != "description")
        schema = core_schema_of(hints[field.name], bounds)
        fields[field.name] = core_schema.typed_dict_field(schema, required=False, metadata={"field": field})
    return _around(partial(_dataclass, cls), core_schema.typed_dict_schema(fields, extra_behavior="forbid"))


def core_schema_of(hint: Any, bounds: Bounds = ()) -> CoreSchema:
    """The schema of a node that holds a value of this type. A tuple's numeric bounds apply to its items."""
    origin, arguments = get_origin(hint), get_args(hint)
    alternatives = arguments if origin in (Union, UnionType) else (hint,)
    if NoneType in alternatives and len(alternatives) > 1:
        given = core_schema_of(reduce(or_, (kind for kind in alternatives if kind is not NoneType)), bounds)
        return _before(lambda node: None if node.value is None else node, core_schema.nullable_schema(given))
    if origin is tuple:
        item_bounds = dict(bounds)
        fewest = int(item_bounds.pop("min_length", 0))
        item = core_schema_of(arguments[0], tuple(item_bounds.items()))
        items = core_schema.tuple_schema([item], variadic_item_index=0, min_length=fewest or None)
        return _before(partial(_items, fewest), items)
    if origin is dict:
        return _before(_entries, core_schema.dict_schema(values_schema=core_schema_of(arguments[1])))
    if origin is Literal:
        return _before(partial(_choice, arguments), core_schema.literal_schema(list(arguments)))
    if hint is Source:
        return core_schema.with_info_plain_validator_function(_source, metadata={"class": Source})
    if all(isinstance(kind, type) and issubclass(kind, Plugin) for kind in alternatives):
        find = partial(_plugin, hint, alternatives[0].role)
        return core_schema.with_info_plain_validator_function(find, metadata={"class": alternatives[0]})
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return fields_schema(hint)
    return _scalar_schema(hint, bounds)


@cache
def _scalar_schema(hint: Any, bounds: Bounds) -> CoreSchema:
    constraints: dict[str, Any] = dict(bounds)
    config = pydantic.ConfigDict(allow_inf_nan=False, strict=True)
    adapter: Any = pydantic.TypeAdapter(Annotated[hint, pydantic.Field(**constraints)], config=config)

    def validate(node: Node) -> Any:
        # A column or a label may be called 2024.
        value = str(node.value) if hint is str and type(node.value) is int else node.value
        try:
            return adapter.validate_python(value)
        except pydantic.ValidationError as error:
            expected = error.errors()[0]["msg"].removeprefix("Input should be ")
            expected = "true or false" if hint is bool else expected
            raise node.error(f"expected {expected}, but found {node.describe()}.") from error

    return _before(validate, adapter.core_schema)


def _dataclass(cls: type[T], node: Node, validate_fields: Validate) -> T:
    fields = dataclasses.fields(cls)  # type: ignore[arg-type]
    refuse_unknown_keys(node, (field.name for field in fields))
    written = node.mapping()
    for field in fields:
        if field.name in written:
            written[field.name] = _over_default(written[field.name], field.default)
        elif field.default is field.default_factory is dataclasses.MISSING:
            raise node.error(f"the key '{field.name}' is missing. Add it.")
        elif _may_name_data(field.default):
            # Read like a written value, because the recipe may have moved a resource that it names.
            written[field.name] = Node.of(plain(field.default), _DEFAULT).with_key(node.get(field.name).key)
    values = validate_fields(written)
    try:
        return cls(**values)
    except RtefwError as error:
        raise (node.get(error.key) if isinstance(error, Conflict) else node).error(error) from error


def _may_name_data(default: object) -> bool:
    if isinstance(default, tuple):
        return any(map(_may_name_data, default))
    return dataclasses.is_dataclass(default)


def _over_default(node: Node, default: object) -> Node:
    """Options given without a plugin's name are those of the default plugin."""
    if isinstance(default, Plugin) and isinstance(node.value, dict) and "name" not in node.value:
        return node.with_value(Node.of(default.spec(), _DEFAULT).value | node.value)
    return node


def _items(fewest: int, node: Node) -> list[Node]:
    if len(node.items()) < fewest:
        raise node.error(f"list at least {fewest}.")
    return node.items()


def _entries(node: Node) -> dict[str, Node]:
    """Null drops an entry that a parent recipe gave."""
    return {name: entry for name, entry in node.mapping().items() if entry.value is not None}


def _choice(choices: tuple[Any, ...], node: Node) -> Any:
    if any(type(choice) is type(node.value) and choice == node.value for choice in choices):
        return node.value
    raise node.error(f"{node.describe()} is not a choice. {suggest(node.value, map(str, choices))}")


def _plugin(hint: Any, role: str, node: Node, info: core_schema.ValidationInfo) -> Plugin:
    options = dict(node.value) if isinstance(node.value, dict) else {"name": node}
    if "name" not in options:
        raise node.error("say which plugin, as in `{name: PLUGIN, OPTION: VALUE}`.")
    name_node = options.pop("name").with_key(node.key)
    name = name_node.text()
    with name_node.locating_errors():
        cls = registry.installed().find(name, *registry.roles_accepted_as(role)).component
    plugin = construct(cls, node.with_value(options), info.context)
    return as_feature(plugin) if hint is Extractor else plugin


def _source(node: Node, info: core_schema.ValidationInfo) -> Source:
    paths: Any = info.context
    written = Source(node.text())
    with node.locating_errors():
        path = written_path(written.location, node.place.folder or Path()).resolve()
    # A file beside the recipe wins over a resource of the same name.
    if written.resource and not (node.place.folder and path.exists()):
        name, _, member = written.location.partition("/")
        moved = paths.resources.get(name)
        return Source(str(Path(moved.location, member))) if moved else written
    if paths.must_exist and not path.exists():
        raise node.error(describe_missing(path, registry.installed().entries(registry.RESOURCE)))
    return Source(str(path))
