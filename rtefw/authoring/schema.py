"""The JSON Schema of recipes, from the same fields that validate them."""

import dataclasses
from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.recipe.shipped import shipped_recipes
from rtefw.plugin import Extractor, Plugin, Source, reference
from rtefw.plugin.base import plain
from rtefw.plugin.registry import ROLES

Schema = dict[str, Any]

_NULL = {"type": "null"}
_TEXT = {"type": "string"}
# A column or a label may be called 2024.
_SCALARS = {bool: "boolean", int: "integer", float: "number", str: ["string", "integer"], Source: "string"}
_BOUNDS = {"gt": "exclusiveMinimum", "ge": "minimum", "lt": "exclusiveMaximum", "le": "maximum"}


def recipe_schema(plugins: Mapping[str, type[Plugin]]) -> Schema:
    """It takes what one file may hold. A rule that joins several keys is left to `rtefw run`."""
    groups = sorted({group for plugin in plugins.values() for group in plugin.groups})
    extractors = {name: it for name, it in plugins.items() if issubclass(it, Extractor)}
    roles = {role: {name: it for name, it in plugins.items() if it.role == role} for role in ROLES}
    selection = _list_of({"anyOf": [_names(extractors), {"enum": groups}, _TEXT]})
    recipe = _section(Recipe)
    recipe["properties"] |= {
        "extends": {"anyOf": [{"enum": list(shipped_recipes())}, _TEXT]},
        "with": selection,
        "without": selection,
        "provenance": {"type": "object"},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An rtefw recipe",
        **recipe,
        "anyOf": [{"required": ["extends"]}, {"required": ["data", "features", "learner"]}],
        "definitions": {
            **{role: _plugin(members) for role, members in (roles | {Extractor.role: extractors}).items()},
            "features": _features(extractors, groups),
            **{f"options.{name}": _options(plugin) for name, plugin in plugins.items()},
        },
    }


def _plugin(plugins: Mapping[str, type[Plugin]]) -> Schema:
    """A name, or options. Those without a name change a default plugin, or the parent recipe's."""
    by_name = [
        {
            "if": {"properties": {"name": {"const": name}}, "required": ["name"]},
            "then": _at(f"options.{name}"),
        }
        for name in plugins
    ]
    mapping = {"type": "object", "properties": {"name": {"enum": list(plugins)}}, "allOf": by_name}
    return {"anyOf": [*_names(plugins)["anyOf"], mapping]}


def _names(plugins: Mapping[str, type[Plugin]]) -> Schema:
    return {"anyOf": [{"const": name, "description": reference.summary(it)} for name, it in plugins.items()]}


def _features(extractors: Mapping[str, type[Plugin]], groups: list[str]) -> Schema:
    named = {"allOf": [_at(Extractor.role), {"required": ["name"]}]}
    by_label = {
        "type": "object",
        "properties": {name: {"anyOf": [_NULL, _at(f"options.{name}"), named]} for name in extractors},
        "additionalProperties": {"anyOf": [_NULL, _at(Extractor.role)]},
    }
    item = {"anyOf": [named, {"enum": groups}]}
    return {"anyOf": [{"type": "array", "items": item}, _TEXT | item, by_label, _NULL]}


def _options(plugin: type[Plugin]) -> Schema:
    options = _section(plugin)
    options["properties"]["name"] = {"const": plugin.name}
    return {"description": reference.description(plugin), **options}


def _section(cls: type) -> Schema:
    hints, properties = get_type_hints(cls), {}
    for field in dataclasses.fields(cls):
        schema = _value(hints[field.name], field.metadata)
        # In this draft, nothing counts beside a reference.
        schema = {"allOf": [schema]} if "$ref" in schema else schema
        if "description" in field.metadata:
            schema["description"] = field.metadata["description"]
        if field.default is not dataclasses.MISSING:
            schema["default"] = (
                field.default.name if isinstance(field.default, Plugin) else plain(field.default)
            )
        properties[field.name] = schema
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _value(hint: Any, bounds: Mapping[str, Any]) -> Schema:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return {"anyOf": [_NULL if it is NoneType else _value(it, bounds) for it in arguments]}
    if origin is tuple:
        return _list_of(_value(arguments[0], bounds), bounds.get("min_length", 0))
    if origin is dict and arguments[1] is Extractor:
        return _at("features")
    if origin is dict:
        return {
            "type": ["object", "null"],
            "additionalProperties": {"anyOf": [_value(arguments[1], {}), _NULL]},
        }
    if origin is Literal:
        return {"enum": list(arguments)}
    if hint in _SCALARS:
        return {"type": _SCALARS[hint]} | {_BOUNDS[key]: it for key, it in bounds.items() if key in _BOUNDS}
    if isinstance(hint, type) and issubclass(hint, Plugin):
        return _at(hint.role)
    return _section(hint) if isinstance(hint, type) and dataclasses.is_dataclass(hint) else {}


def _list_of(item: Schema, fewest: int = 0) -> Schema:
    """A single value stands for a list of one, and null for an empty list."""
    if fewest:
        return {"anyOf": [{"type": "array", "items": item, "minItems": fewest}, item]}
    return {"anyOf": [{"type": "array", "items": item}, item, _NULL]}


def _at(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}
