"""What both parsers must do, each on a real model."""

import dataclasses
import socket
import unicodedata
from functools import cache

import numpy as np
import pytest
from support import AWKWARD_TEXTS, batch_of

from rtefw.plugin import Source
from rtefw_plugins.syntax import LabelledSubtreeOverlap, Spacy, Stanza, SubtreeOverlap


@cache
def loaded(kind, folder):
    return kind(model=Source(str(folder)))


@pytest.fixture(params=[Spacy, Stanza], ids=["spacy", "stanza"])
def parser(request):
    return loaded(request.param, request.getfixturevalue(f"{request.param.name}_model"))


@pytest.fixture
def texts(real):
    """Web text of one sentence, of two, and of more characters than stanza tokenizes at a time."""
    lines = (real("ud") / "en_ewt-ud-test.conllu").read_text(encoding="utf-8").splitlines()
    sentences = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    plain = [sentence for sentence in sentences if sentence.isascii() and "`" not in sentence][::30]
    return [*plain, " ".join(plain[:2]), " ".join(plain[:25])]


def spacy_dependencies(folder, texts):
    import spacy

    for document in map(spacy.load(folder), texts):
        named = [{"text": token.text, "lemma": token.lemma_} for token in document]
        yield [(named[token.head.i], token.dep_.lower(), named[token.i]) for token in document]


def stanza_dependencies(folder, texts):
    import stanza

    for document in map(stanza.Pipeline("en", dir=str(folder), download_method=None, use_gpu=False), texts):
        triples = [triple for sentence in document.sentences for triple in sentence.dependencies]
        yield [(head.to_dict(), relation, word.to_dict()) for head, relation, word in triples]


def is_word(token):
    return not all(unicodedata.category(character).startswith("P") for character in token["text"])


@pytest.mark.parametrize("field", ["lemma", "text"])
def test_documents_hold_the_librarys_own_parse(parser, texts, field):
    oracle = {"spacy": spacy_dependencies, "stanza": stanza_dependencies}[parser.name]
    documents = list(dataclasses.replace(parser, lemmas=field == "lemma").analyze(texts))
    for document, triples in zip(documents, oracle(parser.model.locate(), texts), strict=True):
        words = [word for _, _, word in triples if is_word(word)]
        assert list(document.tokens) == [word["text"].lower() for word in words]
        assert list(document.words) == [word[field].lower() for word in words]
        assert list(document.arcs) == [
            (head[field].lower(), word[field].lower(), relation)
            for head, relation, word in triples
            if relation not in ("root", "punct") and is_word(head) and is_word(word)
        ]
    assert sum(len(document.arcs) for document in documents) > 500


def test_a_parse_does_not_depend_on_the_other_texts(parser, texts, monkeypatch):
    monkeypatch.setattr("rtefw_plugins.syntax.stanza_parser._TEXTS_PER_CALL", 50)
    alone = [document for text in texts for document in parser.analyze([text])]
    assert list(dataclasses.replace(parser).analyze(texts[::-1]))[::-1] == alone


def test_awkward_texts_give_shares(parser):
    awkward = [*AWKWARD_TEXTS, "_", "\x01", "x" * 1500]
    rows = [(t, h) for t in awkward for h in awkward]
    batch = batch_of(*zip(*rows, strict=True), parser=parser)
    for extractor in SubtreeOverlap(), LabelledSubtreeOverlap():
        values = np.array(extractor.extract(batch))
        assert ((values >= 0) & (values <= 1)).all()
        assert values[rows.index(("the bulb is not lit",) * 2)] == 1
        assert values[rows.index(("...", "the bulb is not lit"))] == 0


def test_no_texts_give_no_documents(parser):
    assert list(parser.analyze([])) == []


@pytest.mark.parametrize("negated", ["can't", "can’t", "cant", "cannot", "DON'T", "doesnt", "will never"])
def test_each_spelling_negates_once(parser, negated):
    plain, negative = parser.analyze(["The ant can want it.", f"The ant {negated} want it."])
    assert (len(plain.negations), len(negative.negations)) == (0, 1)


def test_the_negation_words_can_be_changed(parser):
    (document,) = dataclasses.replace(parser, negation_words=("Hardly",)).analyze(["No, it hardly can't."])
    assert [document.tokens[position] for position in document.negations] == ["hardly"]


def test_the_kind_of_apostrophe_makes_no_difference(parser):
    straight, curly = parser.analyze(["The bulb's wire isn't hot.", "The bulb’s wire isn’t hot."])
    assert straight == curly


def test_loading_is_offline_and_quiet(parser, monkeypatch, capfd, caplog):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    (document,) = dataclasses.replace(parser).analyze(["the bulb is lit"])
    assert document.arcs
    assert not attempts
    assert capfd.readouterr() == ("", "")
    assert {record.name for record in caplog.records} <= {"rtefw"}
