import shutil
import tracemalloc
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from support import AWKWARD_TEXTS

from rtefw.plugin import RtefwError, Source, cache_folder, members
from rtefw_plugins.words import wordnet as backend
from rtefw_plugins.words.wordnet import WordNetSimilarity

FILES = {
    "data.noun": """\
  1 A licence line
01 03 n 01 entity 0 000 | what there is
02 03 n 01 animal 0 001 @ 01 n 0000 | a creature
03 03 n 02 dog 0 Canis_familiaris 0 002 @ 02 n 0000 + 01 v 0101 | it barks
04 03 n 01 mouse 0 001 @ 02 n 0000 | it squeaks
05 03 n 01 device 0 001 @ 01 n 0000 | a tool
06 03 n 01 mouse 1 001 @ 05 n 0000 | it clicks
07 03 n 01 Laika 0 001 @i 03 n 0000 | she flew
08 03 n 01 Bos 0 001 @ 02 n 0000 | cattle
""",
    "data.verb": """\
01 38 v 02 chase 0 dog 0 000 01 + 02 00 | go after
02 38 v 01 restrain 0 001 @ 03 v 0000 01 + 02 00 | hold back
03 38 v 01 inhibit 0 001 @ 02 v 0000 01 + 02 00 | hold in
""",
    "data.adj": """\
01 00 a 01 large 0 002 & 02 a 0000 & 03 a 0000 | big
02 00 s 01 huge(a) 0 001 & 01 a 0000 | very big
03 00 s 01 vast 0 001 & 01 a 0000 | very wide
""",
    "data.adv": "01 02 r 01 fast 0 000 | quickly\n",
    "noun.exc": "mice mouse\r\n\r\n",
    "verb.exc": "dogged dog\n",
    "adj.exc": "",
    "adv.exc": "",
}


@pytest.fixture
def small():
    Path("dict").mkdir()
    for name, text in FILES.items():
        Path("dict", name).write_bytes(text.encode())
    return lambda path="dict", **options: WordNetSimilarity(wordnet=Source(path), **options)


@pytest.mark.parametrize(
    ("first", "second", "path", "wu_palmer"),
    [
        ("dog", "mouse", 1 / 3, 4 / 6),
        ("device", "mouse", 1 / 2, 4 / 5),
        ("Laika", "device", 1 / 5, 2 / 6),
        ("huge", "vast", 1 / 3, 2 / 4),
        ("restrain", "inhibit", 1 / 2, 2 / 3),
        ("DOGS", "canis  familiaris", 1, 1),
        ("mice", "mouse", 1, 1),
        ("dogged", "chasing", 1, 1),
        ("largest", "large", 1, 1),
        ("dog", "fast", 0, 0),
        ("boss", "dog", np.nan, np.nan),
    ],
)
def test_scores_worked_by_hand(small, first, second, path, wu_palmer):
    for measure, expected in {"path": path, "wu-palmer": wu_palmer}.items():
        scores = small(measure=measure).score([first, second], [second, first])
        assert scores == pytest.approx([expected] * 2, nan_ok=True)


def test_strange_words_are_unknown(small):
    assert np.isnan(small().score(AWKWARD_TEXTS, AWKWARD_TEXTS)).all()
    assert small().score([], []).shape == (0,)


def test_a_zip_and_a_long_batch_give_the_same_scores(small):
    words = small().vocabulary()
    assert {"canis familiaris", "huge", "fast"} < set(words)
    first, second = zip(*product(words, repeat=2), strict=True)
    zipped = small(shutil.make_archive("wordnet", "zip", base_dir="dict"))
    assert np.array_equal(zipped.score(first * 100, second * 100), np.tile(small().score(first, second), 100))


def test_the_explanation_names_the_senses_and_their_ancestor(small):
    assert small().explain("mice", "dog") == [
        "mice: mouse (noun)",
        "dog: dog (noun), dog (verb)",
        "Senses chosen: mouse (noun) and dog, Canis familiaris (noun)",
        "Common ancestor: animal (noun), at depth 2",
        "Links between the senses: 2",
    ]
    assert small().explain("dog", "chase")[-1] == "Sense chosen: chase, dog (verb)"
    assert small().explain("dog", "fast")[-1] == "No two of their senses have a common ancestor."
    assert small().explain("dog", "cat")[-1] == "cat is not in WordNet."


def test_the_index_is_kept_until_it_is_damaged_or_wordnet_changes(small, monkeypatch):
    builds, index = [], backend._index
    monkeypatch.setattr(backend, "_index", lambda path: builds.append(path) or index(path))

    def knows(word):
        backend._load.cache_clear()
        return small().score([word], [word])[0] == 1

    assert (knows("dog"), knows("quickly"), len(builds)) == (True, False, 1)
    next(cache_folder().rglob("*.npz")).write_bytes(b"cut short")
    assert knows("dog")
    Path("dict/data.adv").write_text("01 02 r 01 quickly 0 000 | fast\n")
    assert knows("quickly")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("01 02 r 01 fast 0 002 @ 01 r 0000 | quickly", r"data\.adv, line 1"),
        ("01 02 r 01 fast 0 001 @ 99 n 0000 | quickly", r"data\.noun lacks the sense 99"),
    ],
)
def test_a_damaged_wordnet_is_named(small, line, message):
    Path("dict/data.adv").write_text(line)
    with pytest.raises(RtefwError, match=message):
        small().score(["dog"], ["dog"])


def test_the_exception_lists_are_needed(small):
    Path("dict/verb.exc").unlink()
    with pytest.raises(RtefwError, match=r"there is no verb\.exc"):
        small().score(["dog"], ["dog"])


@pytest.mark.filterwarnings("ignore:The multilingual functions")
def test_it_agrees_with_nltk(real, rated, monkeypatch, tmp_path):
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    folder = tmp_path / "nltk"
    folder.mkdir()
    for member in members(real("wordnet")):
        (folder / member.path.name).write_bytes(member.read_bytes())
    # NLTK wants the names of topics, which Debian leaves out, and a second WordNet to map senses to.
    (folder / "lexnames").write_text("".join(f"{number} topic 0\n" for number in range(45)))
    monkeypatch.setattr(WordNetCorpusReader, "map_wn", lambda self: None)
    monkeypatch.setattr(nltk.data, "path", [str(folder)])
    oracle = WordNetCorpusReader(str(folder), None)

    inflected = [("geese", "churches"), ("went", "flies"), ("axes", "women"), ("Einstein", "hoping")]
    pairs = [*inflected, *list(zip(*rated("en-simlex999")[:2], strict=True))[::5]]
    # NLTK does not link satellites to their heads.
    pairs = [pair for pair in pairs if not all(oracle.synsets(word, "a") for word in pair)]
    assert len(pairs) > 150

    def best(measure):
        senses = (product(*map(oracle.synsets, pair)) for pair in pairs)
        return np.array([max(measure(a, b, simulate_root=False) or 0 for a, b in it) for it in senses])

    first, second = zip(*pairs, strict=True)
    assert WordNetSimilarity().score(first, second) == pytest.approx(best(oracle.path_similarity))
    # Where a sense has several ways up, NLTK does not always take the ancestor that scores highest.
    is_tree = np.array(
        [all(len(it.hypernym_paths()) == 1 for word in pair for it in oracle.synsets(word)) for pair in pairs]
    )
    assert is_tree.sum() > 50
    scores = WordNetSimilarity(measure="wu-palmer").score(first, second)
    assert scores[is_tree] == pytest.approx(best(oracle.wup_similarity)[is_tree])


def test_very_long_words_are_not_kept_in_memory(small):
    wordnet = small()
    wordnet.score(["dog"], ["dog"])
    tracemalloc.start()
    for number in range(50):
        wordnet.score([f"{number}" + "x" * 40_000], ["dog"])
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 400_000
