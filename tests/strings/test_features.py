from difflib import SequenceMatcher

import jellyfish
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from peers.plain_strings import string_features
from support import AWKWARD_TEXTS, batch_of

from rtefw.plugin import registry
from rtefw_plugins.strings import characters
from rtefw_plugins.strings.counts import NgramOverlap

EXTRACTORS = [
    registry.installed().find(name, "extractor").component()
    for name in registry.installed().groups()["strings"]
]
TEXTS = st.lists(
    st.sampled_from(["a", "ab", "aba", "bulb", "bulbs", "not", "no", "1.5", "h₂o", "电"]), max_size=14
).map(" ".join)


def values(texts, hypotheses):
    batch = batch_of(texts, hypotheses)
    columns = {}
    for extractor in EXTRACTORS:
        block = np.asarray(extractor.extract(batch), float).reshape(len(batch), -1)
        columns |= dict(zip(extractor.columns, block.T, strict=True))
    return [{name: column[row] for name, column in columns.items()} for row in range(len(batch))]


def test_the_paper_has_sixteen():
    assert len(EXTRACTORS) == 16


def test_a_pair_worked_by_hand():
    [found] = values(["the bulb is not on the path"], ["the bulb is on"])
    expected = {
        "word-overlap": 1,
        "2gram-overlap": 2 / 3,
        "3gram-overlap": 1 / 2,
        "cosine": 5 / (3 * 2),
        "match-count": 4,
        "length-ratio": 7 / 4,
        "length-difference": 1 / 3,
        "dice": 8 / 10,
        "longest-common-substring": 12 / 14,
        "levenshtein": 1 / 13,
        "euclidean": 3**-0.5,
        "manhattan": 1 / 3,
        "chebyshev": 1,
        "negation": 1,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=4), st.lists(TEXTS, min_size=1, max_size=2))
def test_a_batch_has_the_values_of_a_plain_loop_on_jellyfish(opening, answers, references):
    pairs = [(f"{opening} {answer}", reference) for answer in answers for reference in references]
    for found, (t, h) in zip(values(*zip(*pairs, strict=True)), pairs, strict=True):
        words = [list(side[0].words) for side in batch_of([t], [h]).documents]
        assert found == pytest.approx(string_features(*words))


def test_awkward_text_gives_finite_values_alone_and_together():
    pairs = [(t, h) for t in AWKWARD_TEXTS for h in AWKWARD_TEXTS]
    together = values(*zip(*pairs, strict=True))
    assert together == [values([t], [h])[0] for t, h in pairs]
    assert np.isfinite([list(row.values()) for row in together]).all()


def test_windows_in_several_blocks_change_nothing(monkeypatch):
    pair = ["a gap in the path stops the current from reaching the bulb"], ["the current stops"]
    whole = values(*pair)
    monkeypatch.setattr(characters, "_CHARACTERS_AT_ONCE", 40)
    assert values(*pair) == whole


def test_wide_windows_are_spaced_out_alike_in_any_batch(monkeypatch):
    monkeypatch.setattr(characters, "_WIDTH_UNIT", 5)
    h = "the current stops"
    texts = [
        f"a gap in the path of the wire stops {end}"
        for end in ("the current", "it", "the bulb from lighting")
    ]
    for text, found in zip(texts, values(texts, [h] * 3), strict=True):
        starts = range(0, len(text) - len(h) + 1, 9)
        scores = [jellyfish.jaro_winkler_similarity(h, text[at : at + len(h)]) for at in starts]
        assert [found["min-substring"], found["max-substring"]] == pytest.approx([min(scores), max(scores)])


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text("ab电", max_size=30), st.text("abc电", max_size=40))
def test_doubling_for_long_texts_finds_what_difflib_does(first, second):
    expected = SequenceMatcher(None, first, second, autojunk=False).find_longest_match().size
    assert characters._run_by_doubling(first, second) == expected


def test_ngram_sizes_are_an_option():
    extractor = NgramOverlap(sizes=(1, 4, 9))
    assert extractor.columns == ("1gram-overlap", "4gram-overlap", "9gram-overlap")
    assert extractor.extract(batch_of(["a b c d"], ["a b c d e"])).tolist() == [[0.8, 0.5, 0]]
