"""The JSON Schema of a recipe file: the keys of `Recipe`, and which plugins may stand where."""

from collections.abc import Mapping

from rtefw.engine.recipe.layers import FEATURE_KEYS
from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.recipe.yaml_text import shipped_recipes
from rtefw.engine.reference import NULL, Schema, json_schema, list_of, ref
from rtefw.plugin import Check, Extractor, Plugin
from rtefw.plugin.base import description, summary
from rtefw.plugin.registry import ROLES, roles_accepted_as

Plugins = Mapping[str, type[Plugin]]

_TEXT = {"type": "string"}


def recipe_schema(plugins: Plugins) -> Schema:
    """It checks each key on its own. A rule that joins several keys is left to `rtefw run`."""
    # A key names scorers, and no recipe does.
    plugins = {name: plugin for name, plugin in plugins.items() if plugin.role != "scorer"}
    groups = sorted({group for plugin in plugins.values() for group in plugin.groups})
    by_role = {
        role: {name: plugin for name, plugin in plugins.items() if plugin.role in roles_accepted_as(role)}
        for role in ROLES
        if role != "scorer"
    }
    selection = list_of({"anyOf": [*_names(by_role[Extractor.role]), {"enum": groups}, _TEXT]})
    recipe = json_schema(Recipe)
    recipe["properties"] |= dict.fromkeys(FEATURE_KEYS, ref("features")) | {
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
            **{role: _one_of(members) for role, members in by_role.items() if role != Check.role},
            Check.role: ref(Extractor.role),
            "features": _features(by_role[Extractor.role], groups),
            **{f"options.{name}": _options(plugin) for name, plugin in plugins.items()},
        },
    }


def _one_of(plugins: Plugins) -> Schema:
    """A plugin's name, or its options. Options without a name change a default plugin, or the parent's."""
    by_name = [
        {
            "if": {"properties": {"name": {"const": name}}, "required": ["name"]},
            "then": ref(f"options.{name}"),
        }
        for name in plugins
    ]
    mapping = {"type": "object", "properties": {"name": {"enum": list(plugins)}}, "allOf": by_name}
    return {"anyOf": [*_names(plugins), mapping]}


def _names(plugins: Plugins) -> list[Schema]:
    return [{"const": name, "description": summary(plugin)} for name, plugin in plugins.items()]


def _features(extractors: Plugins, groups: list[str]) -> Schema:
    """A list of plugins and groups, one such name, or a mapping from labels to plugins."""
    named = {"allOf": [ref(Extractor.role), {"required": ["name"]}]}
    by_label = {
        "type": "object",
        "properties": {name: {"anyOf": [NULL, ref(f"options.{name}"), named]} for name in extractors},
        "additionalProperties": {"anyOf": [NULL, ref(Extractor.role)]},
    }
    item = {"anyOf": [named, {"enum": groups}]}
    return {"anyOf": [{"type": "array", "items": item}, _TEXT | item, by_label, NULL]}


def _options(plugin: type[Plugin]) -> Schema:
    options = json_schema(plugin)
    options["properties"]["name"] = {"const": plugin.name}
    return {"description": description(plugin), **options}
