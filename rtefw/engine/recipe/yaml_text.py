"""Recipe files: finding one by its name or path, and YAML text to nodes and back.

PyYAML only composes the nodes. Its own loaders lose line numbers, let a repeated key win silently, and follow
YAML 1.1, where `no` is false and `1e-3` is text.
"""

import re
from dataclasses import replace
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from rtefw.engine.recipe.tree import Node, Place
from rtefw.errors import RtefwError, suggest
from rtefw.files.text import decode
from rtefw.plugin.resources.source import describe_missing, written_path

MOST_BYTES = 2**17
MOST_VALUES = 20_000
MOST_LEVELS = 32

_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
# Digits after a leading zero are an id, not a number.
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,30})")
_DECIMAL = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")


def shipped_recipes() -> dict[str, Path]:
    paths = Path(str(files("rtefw.recipes"))).glob("*.yaml")
    return dict(sorted((path.stem, path) for path in paths))


def find_recipe(name: str, folder: Path) -> Path:
    path = written_path(name, folder)
    if path.is_file():
        return path
    shipped = shipped_recipes()
    if name in shipped:
        return shipped[name]
    if path.is_dir():
        raise RtefwError(f"{path} is a folder. Name a YAML file, or a recipe from `rtefw recipes`.")
    if path.suffix in (".yaml", ".yml") or len(Path(name).parts) > 1:
        raise RtefwError(describe_missing(path))
    raise RtefwError(f"no recipe or file is named '{name}'. {suggest(name, shipped)}")


def read_recipe(path: Path) -> Node:
    if path.stat().st_size > MOST_BYTES:
        raise RtefwError(
            f"{path}: a recipe is a YAML file of at most 128 KiB. Check that this is the right file."
        )
    return parse(decode(path.read_bytes(), path), Place(str(path), folder=path.parent))


def parse(text: str, place: Place, *, numbered: bool = True) -> Node:
    """The document in `text`, with line numbers if `numbered`. No tag in it can run code."""
    visited = count()

    def place_of(mark: yaml.Mark | None) -> Place:
        return replace(place, line=mark.line + 1) if mark and numbered else place

    def build(node: yaml.Node, here: Place, level: int) -> Node:
        if level > MOST_LEVELS or next(visited) > MOST_VALUES:
            raise _too_large(here)
        if not node.tag.startswith("tag:yaml.org,2002:") or "python" in node.tag:
            raise RtefwError(f"{here}: a recipe takes no YAML tags. Remove {node.tag}.")
        if isinstance(node, yaml.ScalarNode):
            return Node(node.value if node.style else _scalar(node.value), here)
        if isinstance(node, yaml.SequenceNode):
            return Node([build(item, place_of(item.start_mark), level + 1) for item in node.value], here)
        inherited: dict[str, Node] = {}
        entries: dict[str, Node] = {}
        for key, item in node.value:
            entry = build(item, place_of(key.start_mark), level + 1)
            if not isinstance(key, yaml.ScalarNode):
                raise entry.error("a key must be a plain name.")
            entry = entry.with_key(key.value)
            if key.value == "<<":
                for merged in reversed(entry.items()):
                    inherited |= merged.mapping()
            elif key.value in entries:
                raise entry.error(f"this key is also at {entries[key.value].place}. Keep one.")
            else:
                entries[key.value] = entry
        return Node(inherited | entries, here)

    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, [error.context, error.problem]))
        remedy = "Check the indentation, brackets and quotes."
        raise RtefwError(
            f"{place_of(error.problem_mark)}: this is not valid YAML: {cause}. {remedy}"
        ) from error
    except (yaml.YAMLError, ValueError) as error:
        raise RtefwError(f"{place}: this is not valid YAML: {str(error).splitlines()[0]}.") from error
    except RecursionError:
        raise _too_large(place) from None
    return build(root, place, 0) if root else Node(None, place)


def dump(value: object) -> str:
    """YAML that `parse` reads back as `value`."""
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None)


class _Dumper(yaml.SafeDumper):
    def quote_if_mistakable(self, text: str) -> yaml.ScalarNode:
        style = None if isinstance(_scalar(text), str) else "'"
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.quote_if_mistakable)


def _scalar(text: str) -> Any:
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else text


def _too_large(place: Place) -> RtefwError:
    limits = f"{MOST_LEVELS} levels and {MOST_VALUES:,} values, aliases included"
    return RtefwError(f"{place}: a recipe holds at most {limits}. Simplify it.")
