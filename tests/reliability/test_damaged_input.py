"""Whatever is done to a file, the result is a value or our own error."""

import json
import os
import random
import re
import zipfile
from pathlib import Path

import pytest
import yaml
from support import answer_rows, small_recipe, write_rows

import rtefw
from rtefw.experiment.study import plan_studies
from rtefw.plugin.base import plain
from rtefw.recipe.load import load_recipe
from rtefw.recipe.shipped import shipped_recipes
from rtefw_plugins.readers.pascal import PascalXml
from rtefw_plugins.readers.semeval import SemevalXml
from rtefw_plugins.readers.sts import Sts
from rtefw_plugins.readers.table import PairTable

EXAMPLES = int(os.environ.get("RTEFW_TEST_EXAMPLES", "150"))
SCRAPS = [b"", b"\0", b"\xff\xfe", b"1e999", b"nan", b"-1", b"&x;", "电".encode("gbk"), "电".encode()]
SCRAPS += [bytes([it]) for it in b"\"'<>&,;:\t\r\n[]{}*!%/\\ "]
VALUES = [
    None,
    True,
    -1,
    0,
    3,
    2**70,
    1.5,
    "",
    ".",
    "~nobody-here",
    "a\0b",
    "x" * 300,
    "\ud800",
    "dice",
    "svm",
]
VALUES += [[], [None], [[1]], ["a", "a"], {}, {"name": None}, {"name": ["a"]}, {"name": "dice"}, {"": {}}]

FILES = {
    "q.xml": (
        SemevalXml(),
        '<?xml version="1.0" encoding="UTF-8"?><question id="q" module="M" testSet="unseen-answers">'
        '<questionText>Why?</questionText><referenceAnswer category="BEST">A gap</referenceAnswer>'
        '<studentAnswer id="1" accuracy="correct">gap &amp; wire</studentAnswer></question>',
    ),
    "rte1_dev.xml": (
        PascalXml(),
        '<entailment-corpus challenge="1"><pair id="1" value="TRUE"><t>A gap</t><h>gap</h></pair>'
        "</entailment-corpus>",
    ),
    "STS.input.a.txt": (Sts(), "one\ttwo\nthree\tfour\n"),
    "t.csv": (PairTable(), 'question,reference,answer,label,split\nWhy?,"A gap, here",gap,correct,train\n'),
    "t.jsonl": (PairTable(), '{"id": 1, "reference": "A gap", "answer": "gap", "label": 1.5}\n'),
}


def damaged(data):
    """Seeded variants of the bytes, each with up to three cuts, repeats or insertions."""
    generator = random.Random(len(data))
    for _ in range(EXAMPLES):
        variant = data
        for _ in range(generator.randint(1, 3)):
            start = generator.randint(0, len(variant))
            end = start + generator.choice([0, 1, 1, 5, 40])
            scrap = generator.choice([*SCRAPS, variant[start:end] * 2, generator.randbytes(end - start)])
            variant = variant[:start] + scrap + variant[end:]
        yield variant


def rearranged(tree):
    """Seeded variants of JSON data, each with one value replaced or removed."""
    generator = random.Random(0)

    def slots(node):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from slots(node[key])

    for _ in range(EXAMPLES):
        variant = json.loads(json.dumps(tree))
        node, key = generator.choice(list(slots(variant)))
        node[key] = generator.choice(VALUES)
        if generator.random() < 0.1:
            del node[key]
        yield variant


def survives(path, variants, read):
    refusals = 0
    for variant in variants:
        Path(path).write_bytes(variant)
        try:
            read(Path(path))
        except rtefw.RtefwError:
            refusals += 1
    assert refusals


@pytest.mark.parametrize("name", FILES)
def test_readers(name):
    reader, text = FILES[name]
    Path("STS.gs.a.txt").write_text("1\n2.5\n")
    Path(name).write_text(text)
    assert list(reader.read(Path(name)))
    survives(name, damaged(text.encode()), lambda path: list(reader.read(path)))


def test_zips():
    reader, text = FILES["rte1_dev.xml"]
    with zipfile.ZipFile("rte.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo("rte1_dev.xml"), text, zipfile.ZIP_DEFLATED)
    survives("rte.zip", damaged(Path("rte.zip").read_bytes()), reader.read)


def test_a_corpus_from_file_to_folds():
    recipe = load_recipe(small_recipe(corpus={"validate": ["by-domain", "by-answer"]}, folds=2))
    write_rows("answers.csv", [row | {"domain": row["question_id"]} for row in answer_rows(2, 6)])
    survives("answers.csv", damaged(Path("answers.csv").read_bytes()), lambda _: plan_studies(recipe))


def test_the_text_of_a_recipe():
    text = re.sub(rb"description: .*\n", b"", shipped_recipes()["rte8-cv"].read_bytes())
    survives("mine.yaml", damaged(text), load_recipe)


def test_the_values_of_a_recipe():
    recipe = plain(load_recipe(small_recipe(features=["ngram-overlap", "latent-wmf"]))) | {"with": ["dice"]}
    survives("mine.yaml", (yaml.safe_dump(it).encode() for it in rearranged(recipe)), load_recipe)


@pytest.mark.parametrize("kind", ["manifest's text", "manifest's values", "state"])
def test_a_model_is_refused_or_predicts(kind):
    folder = rtefw.run(small_recipe()).folder / "models" / "mine-3way"
    path = folder / ("state.npz" if kind == "state" else "model.json")
    variants = damaged(path.read_bytes())
    if kind == "manifest's values":
        variants = (json.dumps(it).encode() for it in rearranged(json.loads(path.read_bytes())))
    survives(path, variants, lambda _: rtefw.load(folder).predict(["a gap"], "the gap", "Why?"))
