"""Results on disk, each under a digest of everything that went into it."""

from collections.abc import Callable
from pathlib import Path

from rtefw.engine.features.code import digest_code
from rtefw.engine.requirements import library_versions
from rtefw.errors import RtefwError
from rtefw.files.digest import digest_value
from rtefw.files.locations import cache_folder
from rtefw.files.state import State, load_state, save_state
from rtefw.plugin import Plugin, digest_path


class Cache:
    """Entries appear by an atomic rename and carry checksums, so a kill or a second run spoils none."""

    def __init__(self) -> None:
        self._folder = cache_folder() / "computed"
        self._identities: dict[object, str] = {}

    def __reduce__(self) -> tuple[type["Cache"], tuple[()]]:
        """Sent to a worker, it becomes that worker's own."""
        return Cache, ()

    def get(self, key: object) -> State | None:
        return state_if_whole(self._path(key))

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
        key = repr(plugin), *map(type, plugin.parts())
        if key not in self._identities:
            parts = [
                (
                    part.spec(),
                    part.version,
                    digest_code(type(part)),
                    library_versions([part]),
                    [digest_path(source.locate()) for source in part.sources()],
                )
                for part in plugin.parts()
            ]
            self._identities[key] = digest_value(parts)
        return self._identities[key]

    def _path(self, key: object) -> Path:
        return self._folder / f"{digest_value(key)}.npz"


def state_if_whole(file: Path) -> State | None:
    try:
        return load_state(file)
    except RtefwError:
        return None
