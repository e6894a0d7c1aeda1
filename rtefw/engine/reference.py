"""A plugin's options as JSON Schema, and as the rows of a table for people."""

import dataclasses
import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from rtefw.engine.recipe.convert import fields_schema
from rtefw.plugin import Plugin, Source
from rtefw.plugin.base import plain

Schema = dict[str, Any]

NULL = {"type": "null"}


def json_schema(cls: type) -> Schema:
    """The schema of the fields of a dataclass or plugin. It refers to the definitions in `recipe_schema`."""
    return _RecipeSyntax().generate_inner(fields_schema(cls))


def option_rows(plugin: type[Plugin]) -> list[list[str]]:
    """The name, type, default and meaning of each option."""
    schemas = json_schema(plugin)["properties"]
    return [
        [field.name, _type_name(schemas[field.name]), _default(field), field.metadata.get("description", "")]
        for field in dataclasses.fields(plugin)
    ]


def ref(definition: str) -> Schema:
    return {"$ref": f"#/definitions/{definition}"}


def list_of(item: Schema, fewest: int = 0) -> Schema:
    """A single value stands for a list of one, and null for an empty list."""
    if fewest:
        return {"anyOf": [{"type": "array", "items": item, "minItems": fewest}, item]}
    return {"anyOf": [{"type": "array", "items": item}, item, NULL]}


class _RecipeSyntax(GenerateJsonSchema):
    """pydantic's JSON Schema, with the short forms of a recipe. A `title` names the type for people."""

    def tuple_schema(self, schema: Any) -> Schema:
        item = self.generate_inner(schema["items_schema"][0])
        return list_of(item, schema.get("min_length", 0)) | {"title": f"list of {_type_name(item)}"}

    def dict_schema(self, schema: Any) -> Schema:
        value = self.generate_inner(schema["values_schema"])
        return {
            "type": ["object", "null"],
            "additionalProperties": {"anyOf": [value, NULL]},
            "title": "mapping",
        }

    def str_schema(self, schema: Any) -> Schema:
        return super().str_schema(schema) | {"type": ["string", "integer"], "title": "text"}

    def function_plain_schema(self, schema: Any) -> Schema:
        cls = schema["metadata"]["class"]
        if cls is Source:
            return {"type": "string", "title": "resource or path"}
        # Draft 7 ignores any keyword beside a $ref.
        return {"allOf": [ref(cls.role)], "title": cls.role}

    def typed_dict_field_schema(self, schema: Any) -> Schema:
        field, generated = schema["metadata"]["field"], self.generate_inner(schema["schema"])
        if "description" in field.metadata:
            generated["description"] = field.metadata["description"]
        if field.default is not dataclasses.MISSING:
            generated["default"] = _written(field.default)
        return generated

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _type_name(schema: Schema) -> str:
    match schema:
        case {"title": title}:
            return title
        case {"enum": choices}:
            return ", ".join(map(str, choices))
        case {"const": choice}:
            return str(choice)
        case {"anyOf": alternatives}:
            return ", or ".join(map(_type_name, alternatives))
        case {"type": "boolean"}:
            return "true or false"
        case _:
            return schema.get("type", "any")


def _written(default: object) -> Any:
    return default.name if isinstance(default, Plugin) else plain(default)


def _default(field: dataclasses.Field[Any]) -> str:
    if field.default is dataclasses.MISSING:
        return "(required)" if field.default_factory is dataclasses.MISSING else ""
    return json.dumps(_written(field.default), ensure_ascii=False, default=str).replace('"', "")
