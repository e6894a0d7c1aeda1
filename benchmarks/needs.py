"""What a benchmark cannot run without."""

from importlib.util import find_spec
from typing import NamedTuple

from rtefw.plugin import Source


class Needs(NamedTuple):
    modules: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()

    def unmet(self) -> str:
        """What is lacking and how to get it, or nothing."""
        if absent := [module for module in self.modules if not find_spec(module)]:
            return f"needs {', '.join(absent)}: see the top of docs/benchmarks.md"
        if absent := [name for name in self.resources if not Source(name).is_available()]:
            return f"needs data: `rtefw resources fetch {' '.join(absent)}`"
        return ""
