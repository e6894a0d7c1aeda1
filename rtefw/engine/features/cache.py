"""Reading a state that may be missing or damaged."""

from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.state import State, load_state


def state_if_whole(file: Path) -> State | None:
    try:
        return load_state(file)
    except RtefwError:
        return None
