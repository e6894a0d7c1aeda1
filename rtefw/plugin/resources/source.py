"""An option that names data: a resource, or a path."""

from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from rtefw.errors import RtefwError, suggest
from rtefw.plugin import registry
from rtefw.plugin.resources.resource import Resource


@dataclass(frozen=True)
class Source:
    """A resource's name (`brown`), a file within one (`rte/rte.zip`), or a path.

    Give a plugin an option of this type, and the engine finds the data before any work starts,
    records its checksum, and computes cached features again when it changes.
    """

    location: str

    def __str__(self) -> str:
        return self.location

    @property
    def resource(self) -> Resource | None:
        """The resource that this names, or None for a path."""
        name = self.location.partition("/")[0]
        known = registry.installed()
        if name not in known.entries(registry.RESOURCE):
            return None
        return known.find(name, registry.RESOURCE).component

    def is_available(self) -> bool:
        """Whether the data is on this machine already."""
        if other := finder.get():
            return other.is_available(self)
        return self.resource.find() is not None if self.resource else Path(self.location).exists()

    def locate(self) -> Path:
        """The file or folder, downloaded first if need be."""
        if other := finder.get():
            return other.locate(self)
        resource = self.resource
        path = resource.locate() / self.location.partition("/")[2] if resource else Path(self.location)
        if not path.exists():
            raise RtefwError(describe_missing(path))
        return path


class Finder(Protocol):
    """Locates every source, instead of the search of this machine's files."""

    def is_available(self, source: Source) -> bool: ...

    def locate(self, source: Source) -> Path: ...


finder: ContextVar[Finder | None] = ContextVar("finder", default=None)
"""Set on a cluster's worker, whose work must read the client's data."""


def written_path(text: str, folder: Path) -> Path:
    """A user's path, relative to `folder`. It need not exist, but one that is too long, say, is refused."""
    try:
        path = folder / Path(text).expanduser()
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise RtefwError(f"{text[:200]!r} cannot be used as a path ({cause}). Correct it.") from error
    return path


def describe_missing(path: Path, other_names: Iterable[str] = ()) -> str:
    neighbours = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
    remedy = suggest(path.name, [*neighbours, *other_names], otherwise="Check the path.")
    return f"{path}: no such file or folder. {remedy}"
