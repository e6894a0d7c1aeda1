"""Writing the reference page and the schema, from the plugins themselves."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rtefw.authoring.schema import recipe_schema
from rtefw.engine.reference import option_rows
from rtefw.errors import RtefwError, suggest
from rtefw.files.atomic import staged
from rtefw.plugin import Plugin, registry
from rtefw.plugin.base import description, summary

PAGE = "reference.md"
SCHEMA = "recipe.schema.json"
_MARK = "Written by `rtefw reference` from the plugins' docstrings and options. Edit those, not this file."
_HEADINGS = {
    "reader": "Readers",
    "analyzer": "Analyzers",
    "extractor": "Extractors",
    "similarity": "Similarity backends",
    "check": "Checks",
    "learner": "Learners",
    "scorer": "Scorers",
}


def write_manual(folder: Path, packages: Sequence[str] = ()) -> list[Path]:
    """Write both files, for the plugins of these distributions or of all. The schema always has rtefw's."""
    entries = registry.installed().entries(*registry.ROLES)
    known = {entry.distribution for entry in entries.values()} - {""}
    if unknown := sorted(set(packages) - known):
        raise RtefwError(f"--package {unknown[0]}: it provides no plugin here. {suggest(unknown[0], known)}")

    def plugins_of(*wanted: str) -> dict[str, type[Plugin]]:
        return {
            name: entry.component
            for name, entry in entries.items()
            if entry.distribution in wanted or not packages
        }

    schema = {"$comment": _MARK} | recipe_schema(plugins_of("rtefw", *packages))
    texts = {
        folder / PAGE: "\n\n".join(_page(plugins_of(*packages))),
        folder / SCHEMA: json.dumps(schema, ensure_ascii=False, indent=2, default=str),
    }
    for path in texts:
        if path.exists() and _MARK.encode() not in path.read_bytes():
            raise RtefwError(f"{path} would be overwritten. Choose another folder with --out.")
    for path, text in texts.items():
        with staged(path) as stage:
            stage.write_text(text + "\n", encoding="utf-8", newline="\n")
    return list(texts)


def _page(plugins: Mapping[str, type[Plugin]]) -> Iterator[str]:
    yield from (
        "# Plugin reference",
        _MARK,
        "T is the answer or first word, and H the reference or second word.",
    )
    for role, heading in _HEADINGS.items():
        if members := [plugin for plugin in plugins.values() if plugin.role == role]:
            yield f"## {heading}"
            rows = [
                [f"[{plugin.name}](#{plugin.name})", ", ".join(plugin.groups), summary(plugin)]
                for plugin in members
            ]
            yield _table(["Name", "Groups", "Summary"], rows)
            for plugin in members:
                yield from _entry(plugin)


def _entry(plugin: type[Plugin]) -> Iterator[str]:
    yield from (f"### {plugin.name}", _escaped(description(plugin)))
    if plugin.extra:
        yield f"It needs the extra `{plugin.extra}`."
    if options := option_rows(plugin):
        rows = [[f"`{name}`", kind, default, meaning] for name, kind, default, meaning in options]
        yield _table(["Option", "Type", "Default", "Meaning"], rows)


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([_escaped(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def _escaped(text: str) -> str:
    """Outside code, the `*` and `<` of a formula would be taken for markup."""
    return re.sub(
        r"(`[^`]*`|^ {4}.*)|[*<]", lambda found: found[1] or f"\\{found[0]}", text, flags=re.MULTILINE
    )
