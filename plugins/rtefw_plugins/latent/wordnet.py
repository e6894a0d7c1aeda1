"""WordNet's senses as texts."""

from collections.abc import Iterator
from pathlib import Path

from rtefw_plugins.language.wordnet import read_senses


def read_wordnet(path: Path) -> Iterator[str]:
    """A text for each sense: its words, gloss and examples."""
    return (" ".join([*sense.words, sense.gloss]) for sense in read_senses(path))
