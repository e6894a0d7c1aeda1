"""Where a saved model's plugins came from, so that a machine without one can be told what to install."""

import json
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import unquote

from rtefw.plugin import Plugin, registry


@dataclass(frozen=True, kw_only=True)
class Provider:
    kind: Literal["index", "url", "local", "file", "code"]
    name: str = ""
    """Of the package or file."""
    version: str = ""
    location: str = ""
    """A URL for pip, or the name of the local folder or wheel. Never a path, which may name a person."""

    def advice(self) -> str:
        package = f"is in the package {self.name} {self.version}"
        match self.kind:
            case "index":
                return f"{package}. Install it with: {_pip(f'{self.name}=={self.version}')}"
            case "url":
                return f"{package}. Install it with: {_pip(f'{self.name} @ {self.location}')}"
            case "local":
                # A package of that name on an index would be a stranger's.
                command = _pip(f"./{self.location}")
                return f"{package}. Get {self.location} from the model's author, and run: {command}"
            case "file":
                call = f"rtefw.register_file({self.name!r})"
                return f"is in the file {self.name}. Add --plugin {shlex.quote(self.name)}, or call {call}."
            case "code":
                return (
                    "was registered from Python. Call rtefw.register on its class first, "
                    "or save the class in a file and add --plugin FILE.py."
                )


def providers_of(plugins: Iterable[Plugin]) -> dict[str, Provider]:
    """By the name of each plugin that does not come with rtefw."""
    entries = {plugin.name: registry.installed().entry_of(type(plugin)) for plugin in plugins}
    return {name: _provider(entry) for name, entry in entries.items() if entry.distribution != "rtefw"}


def describe_unmet(versions: Mapping[str, int], providers: Mapping[str, Provider], rtefw: str) -> list[str]:
    """A line for each plugin that is missing or of another version. `rtefw` is the version that saved it."""
    known = registry.installed()
    entries, lines = known.entries(*registry.ROLES), []
    for name, saved in versions.items():
        advice = providers[name].advice() if name in providers else f"comes with rtefw {rtefw}. Install that."
        if name not in entries:
            lines.append(f"The plugin '{name}' {advice}")
        elif (found := entries[name].component.version) != saved:
            lines.append(
                f"The model was trained with version {saved} of '{name}', but version {found} is here. "
                f"Train it again, or go back: version {saved} {advice}"
            )
    return lines and lines + known.failures


def _provider(entry: registry.Entry) -> Provider:
    if not entry.distribution:
        return Provider(kind="file", name=entry.file.name) if entry.file else Provider(kind="code")
    origin = json.loads(entry.direct_url or "{}")
    name, version, url = entry.distribution, entry.version, origin.get("url")
    if not url:
        return Provider(kind="index", name=name, version=version)
    folder = origin.get("subdirectory")
    if url.startswith("file:"):
        path = PurePosixPath(PurePosixPath(unquote(url)).name, folder or "")
        return Provider(kind="local", name=name, version=version, location=str(path))
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    location = f"{url}#subdirectory={folder}" if folder else url
    return Provider(kind="url", name=name, version=version, location=location)


def _pip(requirement: str) -> str:
    return f"pip install {shlex.quote(requirement)}"
