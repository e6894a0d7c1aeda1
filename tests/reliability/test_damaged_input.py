"""Whatever is done to a file, the result is a value or our own error."""

import gzip
import io
import json
import os
import random
import re
import shutil
import zipfile
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import yaml
from classes import EXPORTS, KEY, READERS
from support import answer_rows, small_recipe, write_rows

import rtefw
from rtefw.engine.model.storage import shipped_models
from rtefw.engine.recipe.load import load_recipe
from rtefw.engine.recipe.yaml_text import shipped_recipes
from rtefw.experiment.compare import HEADING
from rtefw.experiment.dataset import load_datasets
from rtefw.grading.classroom.marks import Change, MarkStore, texts_of
from rtefw.plugin import Source, read_cells
from rtefw.plugin.base import plain
from rtefw_plugins.latent.corpora import read_brown, read_wiktionary
from rtefw_plugins.readers.pascal import PascalXml
from rtefw_plugins.readers.semeval import SemevalXml
from rtefw_plugins.readers.sts import Sts
from rtefw_plugins.readers.table import PairTable
from rtefw_plugins.words.cilin.measures import CilinTian
from rtefw_plugins.words.pairs import WordPairs
from rtefw_plugins.words.vectors.embedding import EmbeddingCosine
from rtefw_plugins.words.wordnet import WordNetSimilarity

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
    "pairs.txt": (WordPairs(), "word1\tword2\tscore\n狗\t犬\t3.9\n猫\t狗\t1\n"),
}
VECTORS = "2 2\n狗 1 0.5\n犬 0.5 1\n".encode()
BINARY = b"2 2\n" + b"".join(f"{word} ".encode() + np.ones(2, "<f4").tobytes() for word in "狗犬")
WORD_FILES = {
    "cilin.txt": (CilinTian, "thesaurus", "Aa01A01= 人 人士\nBi07B01= 狗 犬\nBi07B02# 猫 狗\n".encode()),
    "text.vec": (EmbeddingCosine, "vectors", VECTORS),
    "binary.vec": (EmbeddingCosine, "vectors", BINARY),
    "text.gz": (EmbeddingCosine, "vectors", gzip.compress(VECTORS, mtime=0)),
}
SENSE = (
    b'{"word": "cat", "lang_code": "en", "senses": [{"glosses": ["A pet."], "examples": [{"text": "x"}]}]}'
)
CORPORA = {
    "ca01": (read_brown, b"\tAdd/vb 1/2/cd cup/nn ./.\n"),
    "en.jsonl": (read_wiktionary, SENSE),
    "en.jsonl.gz": (read_wiktionary, gzip.compress(SENSE, mtime=0)),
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


@pytest.mark.parametrize("name", WORD_FILES)
def test_thesauri_and_vectors(name):
    backend, option, data = WORD_FILES[name]
    survives(name, damaged(data), lambda _: backend(**{option: Source(name)}).explain("狗", "犬"))


@pytest.mark.parametrize("name", ["vectors", "key2row", "strings.json"])
def test_spacy_vectors(name, skip_without):
    if not find_spec("spacy"):
        skip_without("spaCy")
    import spacy

    pipeline = spacy.blank("xx")
    for word in "狗犬":
        pipeline.vocab.set_vector(word, np.ones(2))
    pipeline.to_disk("pipeline")
    path = Path("pipeline/vocab", name)
    backend = partial(EmbeddingCosine, vectors=Source("pipeline"))
    survives(path, damaged(path.read_bytes()), lambda _: backend().explain("狗", "犬"))


@pytest.mark.parametrize("name", CORPORA)
def test_corpora_of_the_latent_feature(name):
    read, data = CORPORA[name]
    survives(name, damaged(data), lambda path: list(read(path)))


def test_wordnet():
    Path("dict").mkdir()
    for part in ("noun", "verb", "adj", "adv"):
        Path("dict", f"data.{part}").touch()
        Path("dict", f"{part}.exc").touch()
    nouns = b"01 03 n 01 animal 0 000 | a creature\n02 03 n 02 dog 0 hound 0 001 @ 01 n 0000 | it barks\n"
    backend = partial(WordNetSimilarity, wordnet=Source("dict"))
    survives("dict/data.noun", damaged(nouns), lambda _: backend().explain("dog", "animal"))


def to_grades(answers, key):
    """All that `rtefw grade` does with the two files, less the model."""
    read = rtefw.read_class(answers, key, attempts="all")
    grade = rtefw.Grade("correct", 1, 1, 1, False, "")
    rtefw.write_grades("out.csv", read, ((it, grade) for it in read.answers))


@pytest.mark.parametrize("name", [name for name in READERS if name.endswith(".csv")])
def test_exports(name):
    top = b"\n".join((EXPORTS / name).read_bytes().split(b"\n")[:2])
    survives(name, islice(damaged(top), EXAMPLES // 3), lambda path: to_grades(path, KEY))


def test_a_key():
    answers = EXPORTS / "moodle_responses.csv"
    survives("key.csv", damaged(KEY.read_bytes()), lambda path: to_grades(answers, path))


@pytest.mark.parametrize("part", ["xl/worksheets/sheet1.xml", "xl/workbook.xml"])
def test_the_parts_of_a_workbook(part):
    with zipfile.ZipFile(EXPORTS / "moodle_responses.xlsx") as book:
        parts = {name: book.read(name) for name in book.namelist()}

    def with_part(data):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as book:
            for name, content in (parts | {part: data}).items():
                book.writestr(name, content)
        return packed.getvalue()

    survives("quiz.xlsx", map(with_part, damaged(parts[part])), lambda path: list(read_cells(path)))


def test_a_file_of_marks():
    question = rtefw.Question("q1", "Why is the bulb out?", ("The circuit has a gap.",), 2)
    answers = [rtefw.Answer("Student 01", question, text) for text in ("a gap", "no idea")]
    changes = [Change("a gap", 2, None), Change("no idea", 0.5, None)]
    MarkStore(Path("marks")).save(question, changes, texts_of(answers))
    data, generator = Path("marks").read_bytes(), random.Random(0)
    # Most of a database is empty space, and a change in its length shifts every page.
    used = [at for at, byte in enumerate(data) if byte]
    places = generator.choices(used[-150:] + used[::8], k=EXAMPLES)
    variants = (data[:at] + generator.randbytes(1) + data[at + 1 :] for at in places)
    survives("marks", variants, lambda path: list(map(MarkStore(path).lookup(answers).on, answers)))


def test_predictions_to_compare():
    folder = rtefw.run(small_recipe(answer_rows(3, 9), folds=2)).folder
    predictions = (folder / "predictions.csv").read_bytes()
    survives("theirs.csv", damaged(predictions), partial(rtefw.compare, folder))
    metrics = json.loads((folder / "metrics.json").read_bytes())
    [result] = metrics["results"]
    read = {"task": metrics["task"], "seed": 0, "results": [{key: result[key] for key in HEADING}]}
    variants = (json.dumps(it).encode() for it in rearranged(read))
    survives(folder / "metrics.json", variants, lambda _: rtefw.compare(folder, folder))


def test_a_corpus_from_file_to_folds():
    recipe = load_recipe(small_recipe(corpus={"validate": ["by-domain", "by-answer"]}, folds=2))
    write_rows("answers.csv", [row | {"domain": row["question_id"]} for row in answer_rows(2, 6)])
    survives("answers.csv", damaged(Path("answers.csv").read_bytes()), lambda _: load_datasets(recipe))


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


def test_a_grader_is_refused_or_grades():
    path = shutil.copytree(shipped_models()["light"], Path("mine")) / "model.json"
    variants = (json.dumps(it).encode() for it in rearranged(json.loads(path.read_bytes())))
    survives(path, variants, lambda _: rtefw.Grader("mine").grade_text("a gap", "the gap", "Why?"))
