from collections import Counter

import pytest

from rtefw.plugin import Pair, RtefwError
from rtefw_plugins.readers.pascal import PascalXml


def corpus(*labels, attribute="entailment"):
    pairs = [
        f'<pair id="{number}" {attribute}="{label}"><t>Rex barks.</t><h>A dog barks.</h></pair>'
        for number, label in enumerate(labels, 1)
    ]
    head = ['<!DOCTYPE entailment-corpus SYSTEM "rte.dtd">', "<entailment-corpus>"]
    return "\n".join([*head, *pairs, "</entailment-corpus>"])


def test_a_single_file(folder):
    (pair,) = PascalXml().read(folder({"latest.xml": corpus("YES")}) / "latest.xml")
    assert pair == Pair(text="Rex barks.", references=("A dog barks.",), id="1", gold="entailment")
    assert pair.place == "data/latest.xml, line 3"


@pytest.mark.parametrize(
    ("text", "golds"),
    [
        (corpus("TRUE", "false", attribute="value"), ["entailment", "no-entailment"]),
        (corpus("YES", "NO", ""), ["entailment", "no-entailment", None]),
        (corpus("YES", "NO", "UNKNOWN"), ["entailment", "contradiction", "unknown"]),
        (corpus("ENTAILMENT", "CONTRADICTION"), ["entailment", "contradiction"]),
    ],
)
def test_labels(folder, text, golds):
    assert [pair.gold for pair in PascalXml().read(folder({"dev.xml": text}))] == golds


def test_challenges_splits_and_copies(source):
    names = ["copy/rte1_dev.xml", "rte1_dev.xml", "rte1_test.xml", "RTE2/annotated_test.xml"]
    path = source(dict.fromkeys(names, corpus("YES")))
    everything = sorted((pair.id, pair.split) for pair in PascalXml().read(path))
    assert everything == [("rte1-1", "test"), ("rte1-1", "train"), ("rte2-1", "test")]
    assert [(pair.id, pair.split) for pair in PascalXml(challenge=2).read(path)] == [("1", "test")]
    with pytest.raises(RtefwError, match=r"challenge 3 is not here.*it has 1, 2"):
        PascalXml(challenge=3).read(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (corpus(), "line 2: <entailment-corpus> has no <pair>"),
        (corpus("YES", "YESS"), "line 4: there is no label 'YESS'. Did you mean 'YES'"),
        (corpus("YES").replace("<t>Rex barks.</t>", ""), "line 3: <pair> has no <t>"),
        (corpus("YES").replace("</h>", "</h><h>Two.</h>"), "line 3: <pair> has a second <h>"),
        (corpus("YES").replace("A dog barks.", " "), "line 3: <h> is blank"),
        (corpus("YES").replace("Rex", "&nbsp;"), r"line 3, column \d+: broken XML: undefined entity"),
    ],
)
def test_faults_are_named(folder, text, message):
    with pytest.raises(RtefwError, match=message):
        PascalXml().read(folder({"dev.xml": text}))


@pytest.mark.parametrize(("challenge", "train", "entailed"), [(1, 567, 683), (2, 400, 610), (3, 800, 822)])
def test_the_three_challenges(real, challenge, train, entailed):
    pairs = PascalXml(challenge=challenge).read(real("rte"))
    assert Counter(pair.split for pair in pairs) == {"train": train, "test": 800}
    assert sum(pair.gold == "entailment" for pair in pairs) == entailed
