"""Keeping what is derived from a file until the file changes."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rtefw.plugin import RtefwError, State, load_state, save_state


def remembered(file: Path, revision: str, build: Callable[[], State]) -> State:
    """The state kept in `file`, built again if it is missing, damaged or of another revision."""
    with suppress(RtefwError):
        if (state := load_state(file)).get("revision") == revision:
            return state
    state = {**build(), "revision": revision}
    save_state(state, file)
    return state
