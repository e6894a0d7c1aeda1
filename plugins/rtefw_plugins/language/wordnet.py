"""WordNet: where to find it, and the format of its files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rtefw.plugin import Member, Resource, RtefwError, decode, members
from rtefw_plugins.language.nltk_data import nltk_corpus

PARTS_OF_SPEECH = {"a": "adj", "r": "adv", "n": "noun", "v": "verb"}
"""The letter by which pointers name each one, and its name in the names of files."""

_DEBIAN_FOLDER = Path("/usr/share/wordnet")
_ADJECTIVE_POSITION = re.compile(r"\((?:a|p|ip)\)$")

WORDNET = Resource(
    name="wordnet",
    description="WordNet 3.0 (Princeton University; WordNet licence).",
    downloads=(
        nltk_corpus("wordnet.zip", "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59"),
    ),
    installed=lambda: _DEBIAN_FOLDER if (_DEBIAN_FOLDER / "data.noun").is_file() else None,
    advice="On Debian or Ubuntu, installing the package wordnet-base is enough.",
)


class Sense(NamedTuple):
    """A set of synonyms."""

    part_of_speech: str
    offset: str
    is_satellite: bool
    """Whether it is an adjective that is filed under a more general one."""
    words: list[str]
    pointers: list[str]
    """Four fields for each: its symbol, the target's offset and part of speech, and the words it links."""
    gloss: str
    """With the examples."""

    def targets(self, *symbols: str) -> list[tuple[str, str]]:
        """The part of speech and offset of each sense that it points to with one of these symbols."""
        fields = self.pointers
        return [
            (fields[index + 2], fields[index + 1])
            for index in range(0, len(fields), 4)
            if fields[index] in symbols
        ]


def read_senses(path: Path) -> Iterator[Sense]:
    """Every sense, from WordNet's folder or NLTK's zip."""
    for part_of_speech, file in _files(path, "data.{}").items():
        for number, line in enumerate(decode(file.read_bytes(), file).splitlines(), 1):
            # The licence at the top is indented.
            if not line or line.startswith(" "):
                continue
            try:
                yield _sense(part_of_speech, line)
            except ValueError as error:
                raise RtefwError(
                    f"{file}, line {number}: this is no WordNet sense. Get the file again."
                ) from error


def read_irregular_forms(path: Path) -> dict[str, dict[str, list[str]]]:
    """By part of speech, the base forms of each word in the exception lists."""
    bases: dict[str, dict[str, list[str]]] = {part_of_speech: {} for part_of_speech in PARTS_OF_SPEECH}
    for part_of_speech, file in _files(path, "{}.exc").items():
        for line in decode(file.read_bytes(), file).splitlines():
            if words := [word.replace("_", " ") for word in line.split()]:
                bases[part_of_speech].setdefault(words[0], []).extend(words[1:])
    return bases


def _files(path: Path, pattern: str) -> dict[str, Member]:
    files = {member.path.name: member for member in members(path)}
    names = {letter: pattern.format(name) for letter, name in PARTS_OF_SPEECH.items()}
    if missing := [name for name in names.values() if name not in files]:
        raise RtefwError(
            f"{path}: there is no {missing[0]} here. Give WordNet's folder, or NLTK's wordnet.zip."
        )
    return {letter: files[name] for letter, name in names.items()}


def _sense(part_of_speech: str, line: str) -> Sense:
    head, gloss = line.split("|", 1)
    offset, _topic, kind, size, *fields = head.split()
    end_of_words = 2 * int(size, 16)
    count, *pointers = fields[end_of_words:]
    if len(pointers) < 4 * int(count):
        raise ValueError("too few pointers")
    words = [_ADJECTIVE_POSITION.sub("", word).replace("_", " ") for word in fields[:end_of_words:2]]
    return Sense(part_of_speech, offset, kind == "s", words, pointers[: 4 * int(count)], gloss.strip())
