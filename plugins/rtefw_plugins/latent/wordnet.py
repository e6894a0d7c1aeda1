"""WordNet's senses as texts."""

import re
from collections.abc import Iterator
from pathlib import Path

from rtefw.plugin import Member, Resource, RtefwError, decode, members
from rtefw_plugins.latent.nltk_data import nltk_corpus

_DEBIAN_FOLDER = Path("/usr/share/wordnet")
_DATA_FILES = ("data.adj", "data.adv", "data.noun", "data.verb")
_ADJECTIVE_POSITION = re.compile(r"\((?:a|p|ip)\)$")

RESOURCE = Resource(
    name="wordnet",
    description="WordNet 3.0 (Princeton University; WordNet licence).",
    downloads=(
        nltk_corpus("wordnet.zip", "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59"),
    ),
    installed=lambda: _DEBIAN_FOLDER if (_DEBIAN_FOLDER / "data.noun").is_file() else None,
    advice="On Debian or Ubuntu, installing the package wordnet-base is enough.",
)


def read_wordnet(path: Path) -> Iterator[str]:
    """A text for each sense: its words, gloss and examples."""
    files = {member.path.name: member for member in members(path)}
    if missing := [name for name in _DATA_FILES if name not in files]:
        raise RtefwError(
            f"{path}: there is no {missing[0]} here. Give WordNet's folder, or NLTK's wordnet.zip."
        )
    for name in _DATA_FILES:
        yield from _read_senses(files[name])


def _read_senses(file: Member) -> Iterator[str]:
    for number, line in enumerate(decode(file.read_bytes(), file).splitlines(), 1):
        # The licence at the top is indented.
        if not line or line.startswith(" "):
            continue
        try:
            head, gloss = line.split("|", 1)
            _offset, _topic, _part_of_speech, size, *fields = head.split()
            words = fields[: 2 * int(size, 16) : 2]
        except ValueError as error:
            raise RtefwError(
                f"{file}, line {number}: this is no WordNet sense. Get the file again."
            ) from error
        yield " ".join(
            [*(_ADJECTIVE_POSITION.sub("", word).replace("_", " ") for word in words), gloss.strip()]
        )
