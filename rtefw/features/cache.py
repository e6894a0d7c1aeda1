"""Results on disk, each under a digest of everything that went into it."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.digest import digest_path, digest_value
from rtefw.files.locations import cache_folder
from rtefw.files.state import State, load_state, save_state
from rtefw.plugin import Plugin
from rtefw.requirements import library_versions


class Cache:
    """Entries appear by an atomic rename and carry checksums, so a kill or a second run spoils none."""

    def __init__(self) -> None:
        self._folder = cache_folder() / "computed"
        self._identities: dict[str, str] = {}

    def get(self, key: object) -> State | None:
        try:
            return load_state(self._path(key))
        except RtefwError:
            return None

    def put(self, key: object, state: State) -> None:
        save_state(state, self._path(key))

    def get_or_compute(self, key: object, compute: Callable[[], State]) -> State:
        if (state := self.get(key)) is None:
            self.put(key, compute())
            # Read back, so that a first run and a second see exactly the same.
            state = load_state(self._path(key))
        return state

    def identity(self, plugin: Plugin) -> str:
        """A digest of a plugin's name, version, options, code, libraries and data."""
        if repr(plugin) not in self._identities:
            parts = [
                (
                    part.spec(),
                    part.version,
                    [_digest_code(package) for package in _packages_of(type(part))],
                    library_versions([part]),
                    [digest_path(source.locate()) for source in part.sources()],
                )
                for part in plugin.parts()
            ]
            self._identities[repr(plugin)] = digest_value(parts)
        return self._identities[repr(plugin)]

    def _path(self, key: object) -> Path:
        return self._folder / f"{digest_value(key)}.npz"


def _packages_of(cls: type) -> list[str]:
    """The top-level packages that define a plugin's class and its bases, rtefw among them."""
    return sorted({base.__module__.partition(".")[0] for base in cls.__mro__ if issubclass(base, Plugin)})


@cache
def _digest_code(package: str) -> str:
    # Once in a process: it describes the code that was imported, whatever has been edited since.
    module = sys.modules[package]
    paths = getattr(module, "__path__", None) or filter(None, [getattr(module, "__file__", None)])
    return digest_value([digest_path(Path(path)) for path in paths])
