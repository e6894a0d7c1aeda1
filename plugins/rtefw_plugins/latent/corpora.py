"""Readers that give a corpus as texts: WordNet, Brown, a kaikki.org extract of Wiktionary, or plain files."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rtefw.plugin import Member, Resource, RtefwError, decode_lines, members
from rtefw_plugins.language.nltk_data import nltk_corpus
from rtefw_plugins.language.wordnet import read_senses

_SAMPLE_NAME = re.compile(r"c[a-r]\d\d")
_TAG = re.compile(r"/[^/\s]*(?!\S)")

BROWN = Resource(
    name="brown",
    description="The tagged Brown corpus (Francis and Kučera; for non-commercial use).",
    downloads=(nltk_corpus("brown.zip", "9b275f9b3b95d7bd66ccfb7cd259f445a13bbe5d1f4107aba09fd3e8364bafa6"),),
)
_SUFFIXES = (".jsonl", ".json", ".jsonl.gz", ".json.gz")
_ADVICE = "Download the English dictionary as JSON Lines (.jsonl or .jsonl.gz) from https://kaikki.org."

WIKTIONARY = Resource(
    name="wiktionary",
    description="English Wiktionary as extracted by kaikki.org (Wiktionary's contributors; CC BY-SA).",
    advice=_ADVICE,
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


def read_wiktionary(path: Path) -> Iterator[str]:
    """A text for each English sense: its word, glosses and examples."""
    found = False
    for file in members(path):
        if file.path.name.lower().endswith(_SUFFIXES):
            for text in _read_senses(file):
                found = True
                yield text
    if not found:
        raise RtefwError(f"{path}: there is no .jsonl file with English senses here. {_ADVICE}")


def _read_senses(file: Member) -> Iterator[str]:
    for number, line in enumerate(_lines(file), 1):
        try:
            yield from _senses(json.loads(line)) if line.strip() else ()
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise RtefwError(f"{file}, line {number}: this is no kaikki.org entry. {_ADVICE}") from error


def _lines(file: Member) -> Iterator[bytes]:
    # An extract runs to gigabytes, so it is streamed.
    with io.BytesIO(file.read_bytes()) if file.inner else file.file.open("rb") as stream:
        try:
            yield from gzip.GzipFile(fileobj=stream) if file.path.suffix.lower() == ".gz" else stream
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise RtefwError(f"{file}: the file cannot be unpacked ({error}). Download it again.") from error


def _senses(entry: dict[str, Any]) -> Iterator[str]:
    if entry.get("lang_code") != "en":
        return
    for sense in entry.get("senses", ()):
        # "Plural of cat" tells nothing that the stem does not.
        if sense.get("glosses") and "form_of" not in sense:
            examples = (example["text"] for example in sense.get("examples", ()) if "text" in example)
            yield " ".join([entry["word"], *sense["glosses"], *examples])


def read_wordnet(path: Path) -> Iterator[str]:
    """A text for each sense: its words, gloss and examples."""
    return (" ".join([*sense.words, sense.gloss]) for sense in read_senses(path))


def read_lines(path: Path) -> Iterator[str]:
    found = False
    for file in members(path):
        for line in filter(str.strip, decode_lines(file.read_bytes(), file)):
            found = True
            yield line
    if not found:
        raise RtefwError(f"{path}: there is no text here. Give a file with a text on each line.")
