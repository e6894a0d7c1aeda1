"""A recipe's values before validation, each with the place where it was written."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rtefw.errors import RtefwError


@dataclass(frozen=True)
class Place:
    origin: str
    """A file, or an option of the command line."""
    line: int | None = None
    folder: Path | None = None
    """What a relative path is relative to."""

    def __str__(self) -> str:
        return f"{self.origin}, line {self.line}" if self.line else self.origin


@dataclass(frozen=True)
class Node:
    value: Any
    """A scalar, a list of nodes or a dict of nodes."""
    place: Place

    @classmethod
    def of(cls, value: object, place: Place) -> "Node":
        """Plain Python data, all from one place."""
        if isinstance(value, Mapping):
            return cls({str(key): cls.of(item, place) for key, item in value.items()}, place)
        if isinstance(value, list | tuple):
            return cls([cls.of(item, place) for item in value], place)
        if isinstance(value, np.generic | np.ndarray):
            return cls.of(value.tolist(), place)
        return cls(os.fspath(value) if isinstance(value, os.PathLike) else value, place)

    def items(self) -> list["Node"]:
        """The items of a list. A single value stands for a list of one, and null for an empty list."""
        if self.value is None:
            return []
        return self.value if isinstance(self.value, list) else [self]

    def mapping(self, key: str) -> dict[str, "Node"]:
        """A copy of the entries of a mapping. Null stands for an empty one."""
        if not isinstance(self.value, dict | None):
            raise self.mistake(key, f"expected lines of `key: value`, but found {self.describe()}.")
        return dict(self.value or {})

    def text(self, key: str) -> str:
        if not isinstance(self.value, str) or not self.value:
            raise self.mistake(key, f"expected a name, but found {self.describe()}.")
        return self.value

    def describe(self) -> str:
        kinds = {dict: "a mapping", list: "a list", type(None): "nothing"}
        return kinds.get(type(self.value), repr(self.value))

    def mistake(self, key: str, problem: object) -> RtefwError:
        return RtefwError(": ".join(str(part) for part in (self.place, key, problem) if part))


def join(key: str, name: str) -> str:
    """The dotted key of an entry, as `--set` takes it."""
    return f"{key}.{name}" if key else name
