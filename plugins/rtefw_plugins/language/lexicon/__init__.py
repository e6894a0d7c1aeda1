"""A lexicon of English words: their stems, frequencies, synonyms, relatives and antonyms.

The table is derived from WordNet 3.0 by `derive.py`, under the licence in `WORDNET-LICENSE`.
"""

import gzip
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rtefw_plugins.language.word_cache import word_cache

TABLE = Path(__file__).with_name("wordnet.tsv.gz")
_OPPOSITES = Path(__file__).with_name("opposites.txt")


class Lexeme(NamedTuple):
    uses: int = 0
    """How often WordNet's definitions and examples use it, in about 1.4 million words."""
    synonyms: frozenset[str] = frozenset()
    relatives: frozenset[str] = frozenset()
    """Stems of words that are a step more general or more specific, or near in sense."""
    antonyms: frozenset[str] = frozenset()


@word_cache
def stem(word: str) -> str:
    """What the forms of a lower-case word share: `lit` and `lights` give `light`, `higher` gives `high`."""
    return _table()[0].get(word) or snowball_stem(word)


def snowball_stem(word: str) -> str:
    import snowballstemmer

    # A stemmer holds its word as state, so threads must not share one.
    return snowballstemmer.stemmer("english").stemWord(word)


def is_known(word: str) -> bool:
    """Whether WordNet has a word with this one's stem."""
    return stem(word) in _table()[1]


def is_obscure(word: str) -> bool:
    """Whether it is unknown, or so rare that it is more likely a typo than meant."""
    return lookup(stem(word)).uses <= 1


@word_cache
def lookup(word_stem: str) -> Lexeme:
    """What is known of a stem. Its synonyms, relatives and antonyms are stems too."""
    uses, *lists = _table()[1].get(word_stem, "0\t\t\t").split("\t")
    synonyms, relatives, antonyms = (frozenset(field.split()) for field in lists)
    antonyms |= _opposites().get(word_stem, set())
    return Lexeme(int(uses), synonyms - antonyms, relatives - antonyms, antonyms)


@cache
def _table() -> tuple[dict[str, str], dict[str, str]]:
    """The stem of each irregular form, and the rest of the line of each stem."""
    forms, stems = gzip.decompress(TABLE.read_bytes()).decode().split("\n\n")
    return _by_first_field(forms), _by_first_field(stems)


def _by_first_field(lines: str) -> dict[str, str]:
    return dict(line.split("\t", 1) for line in lines.splitlines())


@cache
def _opposites() -> dict[str, set[str]]:
    opposites = defaultdict[str, set[str]](set)
    for line in _OPPOSITES.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            sides = [set(map(stem, side.split())) for side in line.split("/")]
            everything = set().union(*sides)
            for side in sides:
                for word_stem in side:
                    opposites[word_stem] |= everything - side
    return dict(opposites)
