"""Past each limit the refusal is quick, and takes little memory."""

import struct
import time
import tracemalloc
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import answer_rows, small_recipe

import rtefw
from rtefw.engine.recipe.load import load_recipe
from rtefw.files import archive
from rtefw.plugin import Resource, members
from rtefw.plugin.cleaning import clean
from rtefw.plugin.pair import MOST_CHARACTERS, MOST_REFERENCES
from rtefw_plugins.readers.pascal import PascalXml


@contextmanager
def refused(message):
    """Within 32 MiB of Python's memory, and seconds of CPU time even with every allocation traced."""
    load_recipe("quickstart")  # Importing the plugins is not what is measured.
    start = time.process_time()
    tracemalloc.start()
    try:
        with pytest.raises(rtefw.RtefwError, match=message):
            yield
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 32 * 2**20
    assert time.process_time() - start < 10


def test_texts_and_references_are_limited_in_files_and_in_calls():
    model = rtefw.run(small_recipe(features=["strings"])).models["mine-3way"]
    longest = "a gap " * (MOST_CHARACTERS // 6)
    start = time.process_time()
    assert len(model.predict([longest, "gap"], [longest[::-2], ["gap"] * MOST_REFERENCES])) == 2
    assert time.process_time() - start < 10

    with refused("item 0: the answer has 99,996 characters, and the limit is 50,000"):
        model.predict([longest * 2], "gap")
    with refused("item 0: a reference has 99,996 characters"):
        model.predict(["gap"], longest * 2)
    with refused("item 0: there are 101 references"):
        model.predict(["gap"], [["gap"] * (MOST_REFERENCES + 1)])
    rows = answer_rows()
    rows[2]["question"] = longest * 2
    with refused(r"answers.csv, \w+ 4: the question has"):
        rtefw.run(small_recipe(rows))


@pytest.mark.parametrize(
    "halves", [("\u0301", "\u0316"), ("\u0f73", "\u0f71"), ("</p><a ", " a=b"), ("&", "a")]
)
@pytest.mark.usefixtures("without_gc")
def test_cleaning_the_longest_text_is_quick(halves):
    text = "".join(half * (MOST_CHARACTERS // 2 // len(half)) for half in halves)
    start = time.process_time()
    assert clean(text)
    assert time.process_time() - start < 0.5


_ALIASES = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
_MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n},' * 9}]}}\n" for n in range(12))
RECIPES = {
    "aliases": (_ALIASES, "20,000 values, aliases included"),
    "merges": (_MERGES, "20,000 values, aliases included"),
    "circle": ("a: &a [*a]", "32 levels"),
    "nesting": ("a:\n" + "- " * 50_000, "32 levels"),
    "size": ("#" * 2**20, "at most 128 KiB"),
}


@pytest.mark.parametrize("kind", RECIPES)
def test_recipes(kind):
    text, message = RECIPES[kind]
    Path("mine.yaml").write_text(text)
    with refused(f"mine.yaml.*{message}"):
        load_recipe("mine.yaml")


_ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
XML = {
    "expansion": (f'<!DOCTYPE a [<!ENTITY e0 "ha">{_ENTITIES}]><a>&e10;</a>', "declares entities"),
    "external": ('<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a>&e;</a>', "declares entities"),
    "nesting": ("<a>" * 100_000, "nest over 100 deep"),
}


@pytest.mark.parametrize("kind", XML)
def test_xml(kind):
    text, message = XML[kind]
    Path("mine.xml").write_text(text)
    with refused(f"mine.xml.*{message}"):
        PascalXml().read(Path("mine.xml"))


def zip_claiming(size, files=1, content=b"x", method=zipfile.ZIP_DEFLATED):
    """A zip whose directory gives each file this size."""
    path = Path("mine.zip")
    with zipfile.ZipFile(path, "w", method) as file:
        for number in range(files):
            file.writestr(f"{number}.xml", content)
    head, *entries = path.read_bytes().split(b"PK\x01\x02")
    entries = [entry[:20] + struct.pack("<I", size) + entry[24:] for entry in entries]
    path.write_bytes(b"PK\x01\x02".join([head, *entries]))
    return path


def test_a_zip_is_limited_as_a_whole(monkeypatch):
    with refused("mine.zip: a zip may hold at most 100,000 files and 1 GiB"):
        next(members(zip_claiming(2**29, files=3)))
    with refused("mine.zip: .* 8 GiB"):
        Resource(name="model", description="", unpack=True).add(zip_claiming(2**31, files=5))
    monkeypatch.setattr(archive, "MOST_FILES", 2)
    with refused("at most 2 files"):
        next(members(zip_claiming(1, files=3)))


def test_a_zip_that_understates_its_size_is_not_unpacked():
    path = zip_claiming(10, content=bytes(2**26))
    with refused("the zip cannot be read"):
        next(members(path)).read_bytes()
    with refused("by Deflate"):
        next(members(zip_claiming(10, method=zipfile.ZIP_BZIP2)))
