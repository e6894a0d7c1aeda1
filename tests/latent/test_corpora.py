import gzip
import json
import shutil
from pathlib import Path

import pytest
from support import batch_of

from rtefw.plugin import RtefwError, Source
from rtefw_plugins.latent import corpora
from rtefw_plugins.latent.corpora import read_brown, read_wiktionary, read_wordnet
from rtefw_plugins.latent.extractors import LatentWmf

NO_PAIRS = batch_of([], [])
ENTRIES = [
    {
        "word": "café",
        "lang_code": "en",
        "senses": [
            {"glosses": ["A coffee shop."], "examples": [{"text": "We met at one."}, {"ref": "1900"}]},
            {"tags": ["no-gloss"]},
            {"glosses": ["A canteen."]},
        ],
    },
    {
        "word": "cats",
        "lang_code": "en",
        "senses": [{"glosses": ["plural of cat"], "form_of": [{"word": "cat"}]}],
    },
    {"word": "chat", "lang_code": "fr", "senses": [{"glosses": ["cat"]}]},
    {"title": "Cafe", "redirect": "café"},
]
EXTRACT = "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in ENTRIES).encode()
SENSES = ["café A coffee shop. We met at one.", "café A canteen."]


def written(name, content):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


def zipped(folder):
    return Path(shutil.make_archive(folder, "zip", base_dir=folder))


def only(**corpora):
    return LatentWmf(**{"wordnet": None, "brown": None} | corpora)


@pytest.fixture
def dictionary():
    written("dict/data.adj", b"  1 A licence line\n00000010 00 s 02 alight(p) 0 lit 0 000 | giving light  \n")
    written("dict/data.adv", b"  1 A licence line\n")
    written(
        "dict/data.noun", b'00000010 06 n 01 light_bulb 0 001 @ 00000099 n 0000 | a lamp; "it blew"  \r\n'
    )
    written("dict/data.verb", b"00000010 29 v 0a " + b"go 0 " * 10 + b"000 01 + 02 00 | move\n")
    written("dict/index.noun", b"light_bulb n 1 1 @ 1 0 00000010\n")
    return Path("dict")


def test_wordnet_gives_words_gloss_and_examples(dictionary):
    expected = ["alight lit giving light", 'light bulb a lamp; "it blew"', "go " * 10 + "move"]
    assert list(read_wordnet(dictionary)) == list(read_wordnet(zipped("dict"))) == expected


def test_a_damaged_wordnet_is_named(dictionary):
    written("dict/data.verb", b"  1 A licence line\n00000010 29 v")
    with pytest.raises(RtefwError, match=r"data\.verb, line 2"):
        list(read_wordnet(dictionary))
    (dictionary / "data.noun").unlink()
    with pytest.raises(RtefwError, match=r"there is no data\.noun"):
        list(read_wordnet(dictionary))


def test_brown_loses_its_tags():
    written("tagged/README", b"Not a sample")
    with pytest.raises(RtefwError, match="no files such as ca01"):
        list(read_brown(Path("tagged")))
    written("tagged/ca01", b"\n\n\tAdd/vb 1/2/cd cup/nn-tl ./.\n\n\tIt's/pps+bez done/vbn \n")
    assert (
        list(read_brown(Path("tagged")))
        == list(read_brown(zipped("tagged")))
        == ["Add 1/2 cup .", "It's done"]
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("en.jsonl", EXTRACT),
        ("en.jsonl.gz", gzip.compress(EXTRACT)),
        ("en.json", b"\xef\xbb\xbf" + EXTRACT.replace(b"\n", b"\r\n\r\n")),
    ],
    ids=["plain", "gzip", "windows"],
)
def test_wiktionary_gives_english_senses(name, content):
    file = written(f"extract/{name}", content)
    for path in (file, file.parent, zipped("extract")):
        assert list(read_wiktionary(path)) == SENSES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("en.jsonl", EXTRACT[:-5], r"en\.jsonl, line 4: this is no kaikki\.org entry"),
        ("en.jsonl", b"[1, 2]", "line 1"),
        ("en.jsonl.gz", gzip.compress(EXTRACT)[:-20], "cannot be unpacked"),
        ("en.jsonl.gz", EXTRACT, "cannot be unpacked"),
        ("fr.jsonl", EXTRACT.replace(b'"en"', b'"fr"'), "no .jsonl file with English senses"),
    ],
    ids=["cut-short", "other-json", "cut-gzip", "no-gzip", "no-english"],
)
def test_a_faulty_extract_is_named(name, content, message):
    with pytest.raises(RtefwError, match=message):
        list(read_wiktionary(written(name, content)))


def test_wiktionary_is_used_once_it_is_supplied():
    assert only().sources() == list(only().corpus(NO_PAIRS)) == []
    corpora.WIKTIONARY.add(written("en.jsonl", EXTRACT))
    assert only().sources() == [Source("wiktionary")]
    assert list(only().corpus(NO_PAIRS)) == SENSES
    assert only(wiktionary=None).sources() == list(only(wiktionary=None).corpus(NO_PAIRS)) == []


def test_a_missing_wiktionary_path_is_an_error():
    plugin = only(wiktionary=Source("absent.jsonl"))
    assert plugin.sources() == [Source("absent.jsonl")]
    with pytest.raises(RtefwError, match=r"absent\.jsonl: no such file"):
        plugin.fit(NO_PAIRS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_files_give_a_text_a_line(encoding):
    written("notes/a.txt", "The café is open.\r\n\r\nIt is warm.\r\n".encode(encoding))
    written("more.txt", b"It rains.")
    plugin = only(texts=(Source("notes"), Source("more.txt")))
    assert list(plugin.corpus(NO_PAIRS)) == ["The café is open.", "It is warm.", "It rains."]


def test_a_blank_text_file_is_an_error():
    written("blank.txt", b"\n \n")
    with pytest.raises(RtefwError, match=r"blank\.txt: there is no text"):
        only(texts=(Source("blank.txt"),)).fit(NO_PAIRS)


@pytest.mark.parametrize(
    ("name", "read", "texts"), [("wordnet", read_wordnet, 117_659), ("brown", read_brown, 57_340)]
)
def test_real_corpora_have_their_published_sizes(real, name, read, texts):
    assert sum(1 for _ in read(real(name))) == texts
