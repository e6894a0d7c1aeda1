"""Choosing benchmarks by name."""

from typing import NamedTuple


class Selection(NamedTuple):
    names: list[str]
    is_full: bool

    def has(self, name: str, *, by_default: bool = True) -> bool:
        """`light/http` chooses every benchmark whose name has both parts. A long one needs `--full`."""
        parts = set(name.split("/"))
        is_named = not self.names or any(parts.issuperset(it.split("/")) for it in self.names)
        return is_named and (by_default or self.is_full)
