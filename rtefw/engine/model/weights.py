"""A network's weights go in a safetensors file, which other tools read. They are a state's `tensors`."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.state import State

_KEY = "tensors"


def save_weights(states: Mapping[str, State], path: Path) -> dict[str, State]:
    """Write the features' tensors, if they have any, and give what is left of their states."""
    holders = [label for label, state in states.items() if isinstance(state.get(_KEY), Mapping)]
    if not holders or not find_spec("safetensors"):
        return dict(states)
    from safetensors.numpy import save

    tensors = {f"{label}/{name}": it for label in holders for name, it in states[label][_KEY].items()}
    path.write_bytes(save({name: it.copy(order="C") for name, it in tensors.items()}))
    return {**states, **{label: {**states[label], _KEY: list(states[label][_KEY])} for label in holders}}


def load_weights(states: Mapping[str, State], path: Path) -> dict[str, State]:
    """The states as they were before `save_weights`."""
    if not find_spec("safetensors"):
        raise RtefwError(f"{path}: reading it needs safetensors. Install it with: pip install safetensors")
    from safetensors.numpy import load_file

    tensors, restored = load_file(path), dict(states)
    for label, state in states.items():
        if any(name.startswith(f"{label}/") for name in tensors):
            restored[label] = {**state, _KEY: {name: tensors[f"{label}/{name}"] for name in state[_KEY]}}
    return restored
