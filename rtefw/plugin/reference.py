"""A plugin's documentation, taken from its docstring and its fields."""

import dataclasses
import inspect
import json
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from rtefw.plugin.base import Plugin, plain
from rtefw.plugin.resources.source import Source

NAME = r"[a-z][a-z0-9]*(-[a-z0-9]+)*"
"""The form of a plugin's name."""

_TYPE_NAMES = {
    int: "integer",
    float: "number",
    str: "text",
    bool: "true or false",
    NoneType: "null",
    Source: "resource or path",
}


def description(plugin: type[Plugin]) -> str:
    text = inspect.cleandoc(plugin.__doc__ or "")
    # A dataclass without a docstring is given its signature as one.
    return "" if text.startswith(f"{plugin.__name__}(") else text


def summary(plugin: type[Plugin]) -> str:
    return description(plugin).partition("\n")[0]


def options(plugin: type[Plugin]) -> list[list[str]]:
    """The name, type, default and meaning of each option."""
    hints = get_type_hints(plugin)
    return [
        [field.name, _type_name(hints[field.name]), _default(field), field.metadata.get("description", "")]
        for field in dataclasses.fields(plugin)
    ]


def _default(field: dataclasses.Field[Any]) -> str:
    if field.default is dataclasses.MISSING:
        return "(required)" if field.default_factory is dataclasses.MISSING else ""
    if isinstance(field.default, Plugin):
        return field.default.name
    return json.dumps(plain(field.default), ensure_ascii=False, default=str).replace('"', "")


def _type_name(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return ", ".join(map(str, arguments))
    if origin in (Union, UnionType):
        return ", or ".join(map(_type_name, arguments))
    if origin is tuple:
        return f"list of {_type_name(arguments[0])}"
    return _TYPE_NAMES.get(hint) or getattr(hint, "role", str(hint))
