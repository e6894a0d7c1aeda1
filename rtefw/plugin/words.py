"""The reader of `rtefw similarity --pairs`."""

from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path

from rtefw.plugin.roles import Reader


class WordReader(Reader):
    """A reader that can also give its words bare, since a `Pair` takes longer to make than to score."""

    @abstractmethod
    def words(self, path: Path) -> Iterable[tuple[str, str]]:
        """The two words of each pair that `read` gives."""
