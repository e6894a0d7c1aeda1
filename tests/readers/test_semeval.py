from collections import Counter
from dataclasses import replace

import pytest

from rtefw.plugin import Pair, RtefwError
from rtefw_plugins.readers.semeval import SemevalXml


def question(name="Q1", label="irrelevant", attributes=""):
    return f"""<?xml version="1.0"?>
<question id="{name}" {attributes}>
  <questionText>Why is it dark?</questionText>
  <referenceAnswers>
    <referenceAnswer category="BEST" id="r1">There is a gap</referenceAnswer>
    <referenceAnswer category="KEYWORD" id="r2">gap</referenceAnswer>
  </referenceAnswers>
  <studentAnswers>
    <studentAnswer id="{name}.1" accuracy="{label}" answerMatch="r2">it’s night &amp; cold</studentAnswer>
  </studentAnswers>
</question>"""


def summary(path, **options):
    return [(pair.group, pair.split, pair.gold) for pair in SemevalXml(**options).read(path)]


def test_a_single_file(folder):
    (pair,) = SemevalXml().read(folder({"q.xml": question()}) / "q.xml")
    assert pair.place == "data/q.xml, line 9"
    assert pair == Pair(
        text="it’s night & cold",
        references=("There is a gap", "gap"),
        question="Why is it dark?",
        id="Q1.1",
        group="Q1",
        gold="irrelevant",
    )


def test_the_five_way_layout(source):
    aside = ["train/Extra", "train/Dependency", "train/Drafts", "reliability/round1"]
    path = source(
        {f"all/beetle/{name}/x.xml": "<parses/>" for name in aside}
        | {
            "all/beetle/train/Core/a.xml": question("A"),
            "all/beetle/test-unseen-answers/Core/a.xml": question("A", "correct"),
            "all/sciEntsBank/test-unseen-domains/Core/b.xml": question("B"),
        }
    )
    beetle = [("A", "train", "irrelevant"), ("A", "unseen-answers", "correct")]
    assert summary(path, corpus="beetle") == beetle
    assert summary(path, corpus="scientsbank") == [("B", "unseen-domains", "irrelevant")]
    with pytest.raises(RtefwError, match="both beetle and scientsbank"):
        summary(path)


def test_the_two_and_three_way_layout(source):
    files = {}
    for ways, label in [("2way", "incorrect"), ("3way", "contradictory")]:
        files[f"training/{ways}/beetle/a.xml"] = question("A", label)
        files[f"test/{ways}/beetle/test-unseen-questions/b.xml"] = question("B", label)
    expected = [("A", "train", "contradictory"), ("B", "unseen-questions", "contradictory")]
    assert summary(source(files)) == expected


def test_the_finest_copy_is_read_once_whatever_its_folder_is_called(source):
    labels = {"a": "incorrect", "b": "irrelevant", "c": "irrelevant"}
    path = source({f"{name}/q.xml": question(label=label) for name, label in labels.items()})
    assert summary(path) == [("Q1", "train", "irrelevant")]


def test_copies_that_disagree_are_refused(folder):
    with pytest.raises(RtefwError, match=r"b\.xml, line 9: these answers are also at data/a\.xml"):
        summary(folder({"a.xml": question(), "b.xml": question(label="correct")}))


def test_in_a_flat_folder_the_files_say_what_they_are(folder):
    beetle = question("A", "", 'qtype="Q_EXPLAIN" testSet="unseen-answers"')
    path = folder({"a.xml": beetle, "b.XML": question("B"), "README": "notes"})
    assert summary(path, corpus="beetle") == [("A", "unseen-answers", None)]
    assert summary(path, corpus="scientsbank") == [("B", "train", "irrelevant")]


def test_reference_categories(folder):
    uncategorised = question("B").replace("category=", "note=")
    pairs = SemevalXml(categories=("best",)).read(folder({"a.xml": question("A"), "b.xml": uncategorised}))
    assert [pair.references for pair in pairs] == [("There is a gap",), ("There is a gap", "gap")]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (question().replace("&amp;", "&"), {}, r"q\.xml, line 9, column \d+: broken XML"),
        (question()[:-5], {}, "line 11, column 1: broken XML"),
        (question().replace("questionText", "text"), {}, "line 2: <question> has no <questionText>"),
        (question().replace("referenceAnswer", "key"), {}, "has no <referenceAnswer>"),
        (question().replace("studentAnswer", "reply"), {}, "has no <studentAnswer>"),
        (question(attributes='testSet="unseen-answer"'), {}, "Did you mean 'unseen-answers'"),
        (question(), {"categories": ("good",)}, "no reference is in the chosen `categories`"),
        (question(), {"corpus": "beetle"}, "holds scientsbank, not beetle"),
        ("<entailment-corpus/>", {}, "root element is <entailment-corpus>, not <question>"),
        ('<!DOCTYPE q [<!ENTITY a "b">]><question>&a;</question>', {}, "declares entities"),
        ('<?xml version="1.0" encoding="GBK"?><question/>', {}, "encoding cannot be read"),
    ],
)
def test_faults_are_named(folder, text, options, message):
    with pytest.raises(RtefwError, match=message):
        summary(folder({"q.xml": text}), **options)


@pytest.mark.parametrize(("name", "message"), [("q.txt", "no XML file"), ("Extra/q.xml", "supplementary")])
def test_a_source_with_nothing_to_read(source, name, message):
    with pytest.raises(RtefwError, match=message):
        summary(source({name: question()}))


@pytest.mark.parametrize(
    ("corpus", "counts"), [("beetle", [3941, 439, 819]), ("scientsbank", [4969, 540, 733, 4562])]
)
def test_the_published_counts(real, corpus, counts):
    pairs = SemevalXml(corpus=corpus).read(real("semeval-2013"))
    splits = ["train", "unseen-answers", "unseen-questions", "unseen-domains"]
    assert Counter(pair.split for pair in pairs) == dict(zip(splits, counts, strict=False))
    assert len({pair.gold for pair in pairs}) == 5


def test_both_official_layouts_hold_the_same_answers(real, skip_without):
    path = real("semeval-2013")
    if not (path / "semeval-3way.zip").exists():
        skip_without("semeval-3way.zip beside the five-way data")
    reader = SemevalXml(corpus="beetle")
    folded = [
        pair if pair.gold in ("correct", "contradictory") else replace(pair, gold="incorrect")
        for pair in reader.read(path)
    ]
    assert folded == reader.read(path / "semeval-3way.zip")
