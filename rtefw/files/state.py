"""Fitted state on disk: one `.npz` of arrays and JSON, which can hold no code."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rtefw.errors import RtefwError
from rtefw.files.atomic import staged

State = Mapping[str, Any]
"""What a plugin learned: NumPy arrays of numbers, values that JSON can hold, and mappings of these."""

_OUTLINE = "outline"
_ARRAY = "$array"
# MemoryError, because NumPy allocates whatever shape a damaged header claims.
_FAULTS = (OSError, ValueError, KeyError, EOFError, TypeError, RuntimeError, MemoryError, zipfile.BadZipFile)


def save_state(state: State, path: Path) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.hasobject:
            raise _unsaveable(f"a {type(value).__name__}")
        arrays[key := str(len(arrays))] = value
        return {_ARRAY: key}

    _check_keys(state)
    outline = json.dumps(dict(state), default=set_aside).encode()
    arrays[_OUTLINE] = np.frombuffer(outline, np.uint8)
    with staged(path) as stage, stage.open("wb") as file:
        np.savez(file, **arrays)


def _check_keys(value: object) -> None:
    """JSON would turn the key 1 into '1', and the plugin would no longer find it."""
    if isinstance(value, Mapping):
        for key in value:
            if not isinstance(key, str):
                raise _unsaveable(f"the key {key!r}")
        value = list(value.values())
    if isinstance(value, list | tuple):
        for part in value:
            if isinstance(part, dict | list | tuple):
                _check_keys(part)


def _unsaveable(what: str) -> RtefwError:
    return RtefwError(
        f"A plugin's state has {what}. Let `fit` return arrays of numbers and JSON values, with string keys."
    )


def load_state(path: Path) -> State:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return json.loads(
                arrays[_OUTLINE].tobytes(),
                object_hook=lambda mapping: arrays[mapping[_ARRAY]] if _ARRAY in mapping else mapping,
            )
    except _FAULTS as error:
        raise RtefwError(f"{path}: the file is missing or damaged ({error}). Copy it again.") from error
