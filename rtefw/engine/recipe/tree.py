"""A recipe's values before validation, each with the place where it was written."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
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
    """The folder at which a relative path starts."""

    def __str__(self) -> str:
        return f"{self.origin}, line {self.line}" if self.line else self.origin


@dataclass(frozen=True)
class Node:
    value: Any
    """A scalar, a list of nodes or a dict of nodes."""
    place: Place
    key: str = ""
    """The dotted key for messages, such as `learner.search`. `items` and `mapping` set their nodes' keys."""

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

    def with_key(self, key: str) -> "Node":
        return Node(self.value, self.place, key)

    def with_value(self, value: Any) -> "Node":
        return Node(value, self.place, self.key)

    def items(self) -> list["Node"]:
        """The items of a list. A single value stands for a list of one, and null for an empty list."""
        if isinstance(self.value, list):
            return [item.with_key(self.key) for item in self.value]
        return [] if self.value is None else [self]

    def mapping(self) -> dict[str, "Node"]:
        """A copy of the entries of a mapping. Null stands for an empty one."""
        if not isinstance(self.value, dict | None):
            raise self.error(f"expected lines of `key: value`, but found {self.describe()}.")
        return {name: self.get(name) for name in self.value or {}}

    def get(self, name: str) -> "Node":
        """An entry of a mapping, or null at the mapping's place if there is none."""
        entry = (self.value or {}).get(name) or Node(None, self.place)
        return entry.with_key(f"{self.key}.{name}" if self.key else name)

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value:
            raise self.error(f"expected a name, but found {self.describe()}.")
        return self.value

    def describe(self) -> str:
        kinds = {dict: "a mapping", list: "a list", type(None): "nothing"}
        return kinds.get(type(self.value), repr(self.value))

    def error(self, problem: object) -> RtefwError:
        return RtefwError(": ".join(str(part) for part in (self.place, self.key, problem) if part))

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """Put this node's place and key before the message of an `RtefwError`."""
        try:
            yield
        except RtefwError as error:
            raise self.error(error) from error
