"""Cilin's file format: a line for each group of words, headed by a code such as `Bi07B01=`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rtefw.plugin import RtefwError, decode_lines

RELATED = "#"
KINDS = {"=": "synonyms", RELATED: "related words", "@": "a word alone"}
PREFIX_LENGTHS = (1, 2, 4, 5, 7)
"""How much of a code names a node at each of the five levels."""

_GROUP = re.compile(r"[A-Z][a-z][0-9]{2}[A-Z][0-9]{2}[=#@]")
# Some revisions also list the inner nodes, and not always in the right case.
_INNER_NODE = re.compile(r"[A-Za-z](?:[a-z](?:[0-9]{2}[A-Z]?)?)?")


class Group(NamedTuple):
    code: str
    """With its mark: `=`, `#` or `@`."""
    words: tuple[str, ...]
    repeats: int = 0
    """How many earlier classes of the third level have the same code as this group's."""

    @property
    def path(self) -> tuple[str, str, tuple[str, int], str, str]:
        """The branch taken at each level."""
        return self.code[0], self.code[1], (self.code[2:4], self.repeats), self.code[4], self.code[5:7]


def read_groups(thesaurus: Path, additions: Iterable[Path] = ()) -> list[Group]:
    """The groups in the order of the tree. An addition joins the group with its code, or makes a new one."""
    groups: dict[tuple[str, int], Group] = {}
    repeats: Counter[str] = Counter()
    for code, words in _lines(thesaurus):
        # Three classes of the published file carry the code of the class before them, and count
        # their groups from A01 again. Setting them apart gives the 1,428 classes that its authors report.
        small_class = code[:4]
        if (code[:-1], repeats[small_class]) in groups:
            repeats[small_class] += 1
        groups[code[:-1], repeats[small_class]] = Group(code, words, repeats[small_class])
    if not groups:
        raise RtefwError(f"{thesaurus}: the thesaurus has no groups. Write lines such as 'Bi07B01= 狗 犬'.")
    for file in additions:
        for code, words in _lines(file):
            known = groups.get((code[:-1], 0))
            groups[code[:-1], 0] = Group(code, known.words + words if known else words)
    return sorted(groups.values(), key=lambda group: group.path)


def _lines(file: Path) -> Iterator[tuple[str, tuple[str, ...]]]:
    for number, line in enumerate(decode_lines(file.read_bytes(), file), start=1):
        fields = line.split()
        if len(fields) > 1 and _GROUP.fullmatch(fields[0]):
            yield fields[0], tuple(fields[1:])
        elif fields and not _INNER_NODE.fullmatch(fields[0]):
            raise RtefwError(
                f"{file}, line {number}: '{line[:30]}' is not a Cilin group. "
                "Write a code that ends in =, # or @, then the words, as in 'Bi07B01= 狗 犬'."
            )
