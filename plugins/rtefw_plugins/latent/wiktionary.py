"""Wiktionary's English senses as texts, from a kaikki.org extract."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rtefw.plugin import Member, Resource, RtefwError, members

_SUFFIXES = (".jsonl", ".json", ".jsonl.gz", ".json.gz")
_ADVICE = "Download the English dictionary as JSON Lines (.jsonl or .jsonl.gz) from https://kaikki.org."

RESOURCE = Resource(
    name="wiktionary",
    description="English Wiktionary as extracted by kaikki.org (Wiktionary's contributors; CC BY-SA).",
    advice=_ADVICE,
)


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
