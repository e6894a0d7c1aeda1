"""The Brown corpus's sentences as texts."""

import re
from collections.abc import Iterator
from pathlib import Path

from rtefw.plugin import Resource, RtefwError, decode_lines, members
from rtefw_plugins.language.nltk_data import nltk_corpus

_SAMPLE_NAME = re.compile(r"c[a-r]\d\d")
_TAG = re.compile(r"/[^/\s]*(?!\S)")

RESOURCE = Resource(
    name="brown",
    description="The tagged Brown corpus (Francis and Kučera; for non-commercial use).",
    downloads=(nltk_corpus("brown.zip", "9b275f9b3b95d7bd66ccfb7cd259f445a13bbe5d1f4107aba09fd3e8364bafa6"),),
)


def read_brown(path: Path) -> Iterator[str]:
    """Each sentence, without its part-of-speech tags."""
    samples = {
        member.path.name: member for member in members(path) if _SAMPLE_NAME.fullmatch(member.path.name)
    }
    if not samples:
        raise RtefwError(
            f"{path}: there are no files such as ca01 here. Give NLTK's brown.zip, or its folder."
        )
    for sample in samples.values():
        lines = decode_lines(sample.read_bytes(), sample)
        yield from filter(None, (_TAG.sub("", line).strip() for line in lines))
