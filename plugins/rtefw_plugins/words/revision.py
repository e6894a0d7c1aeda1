"""A cheap test of whether a file has changed, and keeping what is derived from it until then."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rtefw.plugin import RtefwError, State, load_state, save_state


def revision(*files: Path) -> str:
    """A text that differs once any of the files has been written to or replaced."""
    statuses = (file.stat() for file in files)
    return " ".join(f"{it.st_ino}:{it.st_size}:{it.st_mtime_ns}:{it.st_ctime_ns}" for it in statuses)


def remembered(file: Path, revision: str, build: Callable[[], State]) -> State:
    """The state kept in `file`, built again if it is missing, damaged or of another revision."""
    with suppress(RtefwError):
        if (state := load_state(file)).get("revision") == revision:
            return state
    state = {**build(), "revision": revision}
    save_state(state, file)
    return state
