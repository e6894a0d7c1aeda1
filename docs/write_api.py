"""Writes api.md from the docstrings of the public names. Run: python docs/write_api.py"""

import re
import textwrap
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import griffe

PAGE = Path(__file__).with_name("api.md")
MODULES = ("rtefw", "rtefw.plugin", "rtefw.testing")
# Members of public classes that only the package itself uses. Showing one would promise to keep it.
INTERNAL = {
    *("Ablation.recipe", "Grader.sheets", "Member.archive", "Member.inner"),
    *("Model.checks", "Model.extractors", "Model.predictor", "Model.preparation", "Model.target"),
}
INTRODUCTION = """# Python API

Every name that `rtefw`, `rtefw.plugin` and `rtefw.testing` export. For examples, see [Python](python.md) and
[Writing plugins](plugins.md). A class lists its own members; those that it inherits are under its base class.

Written by `python docs/write_api.py` from the docstrings. Edit those, not this file."""


def page() -> str:
    package = griffe.load("rtefw", search_paths=[PAGE.parents[1]], allow_inspection=False)
    parts = [INTRODUCTION]
    for path in MODULES:
        module = package.modules_collection[path]
        names = sorted(import_module(path).__all__, key=str.lower)
        parts += [f"## {path}", docstring(module)]
        for name in names:
            item = module[name].final_target if module[name].is_alias else module[name]
            parts += [f"### {path}.{name}", *entry(item)]
    return "\n\n".join(filter(None, parts)) + "\n"


def entry(item: griffe.Object) -> Iterator[str]:
    if not item.is_module:
        yield textwrap.fill(signature(item), 110, initial_indent=" " * 4, subsequent_indent=" " * 8)
    yield docstring(item)
    if item.is_class or item.is_module:
        members = (member for member in item.members.values() if is_listed(member))
        yield "\n".join(map(bullet, members))


def is_listed(member: griffe.Object) -> bool:
    """What has a docstring or must be implemented, and the fields of a record, whose names may say enough."""
    is_private = member.name.startswith("_") and member.name not in ("__getitem__", "__contains__")
    if member.is_alias or is_private or f"{member.parent.name}.{member.name}" in INTERNAL:
        return False
    is_field = member.is_attribute and member.annotation and "property" not in member.labels
    in_record = member.parent.is_class and is_record(member.parent)
    return bool(member.docstring or "abstractmethod" in member.labels or (is_field and in_record))


def is_record(cls: griffe.Class) -> bool:
    return "dataclass" in cls.labels or bool({"NamedTuple", "TypedDict"} & set(map(str, cls.bases)))


def bullet(member: griffe.Object) -> str:
    abstract = " (abstract)" if "abstractmethod" in member.labels else ""
    text = re.sub(r"\n(?=.)", "\n  ", docstring(member))
    return f"- `{signature(member)}`{abstract}" + (f": {text}" if text else "")


def signature(item: griffe.Object) -> str:
    if item.is_class:
        bases = [str(base) for base in item.bases if str(base) != "ABC"]
        heading = f"class {item.name}({', '.join(bases)})" if bases else f"class {item.name}"
        has_constructor = "__init__" in item.members and not is_record(item)
        return f"{item.name}({parameters(item['__init__'])})" if has_constructor else heading
    if item.is_function:
        return f"{item.name}({parameters(item)}) -> {item.returns}"
    is_set_by_constructor = item.labels == {"instance-attribute"} and not is_record(item.parent)
    default = item.value
    if isinstance(default, griffe.ExprCall) and str(default.function) == "field":
        default = next((keyword.value for keyword in default.arguments if keyword.name == "default"), None)
    value = f" = {default}" if default and not is_set_by_constructor else ""
    return item.name + (f": {item.annotation}" if item.annotation else "") + value


def parameters(function: griffe.Function) -> str:
    written = []
    for parameter in function.parameters:
        kind = parameter.kind.name
        if kind == "keyword_only" and not any(text.startswith("*") for text in written):
            written.append("*")
        stars = {"var_positional": "*", "var_keyword": "**"}.get(kind, "")
        default = f" = {parameter.default}" if parameter.default and not stars else ""
        if parameter.name not in ("self", "cls"):
            written.append(f"{stars}{parameter.name}: {parameter.annotation}{default}")
    return ", ".join(written)


def docstring(item: griffe.Object) -> str:
    return item.docstring.value if item.docstring else ""


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
