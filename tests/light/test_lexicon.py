import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.lexicon.derive import table
from rtefw_plugins.language.numbers import quantities
from rtefw_plugins.language.spelling import misspells


def test_the_shipped_table_is_what_wordnet_gives(real):
    shipped = gzip.decompress(lexicon.TABLE.read_bytes()).decode().splitlines()
    derived = table(real("wordnet")).splitlines()
    # Releases of the stemmer and Debian's patches to WordNet differ in a few words.
    assert len(set(shipped) ^ set(derived)) < 0.02 * len(shipped)


@pytest.mark.parametrize("forms", ["light lit lights", "high higher highest", "nucleus nuclei", "big bigger"])
def test_forms_share_a_stem(forms):
    assert len(set(map(lexicon.stem, forms.split()))) == 1


@pytest.mark.parametrize("words", ["number numb", "ground grind", "rubber rub"])
def test_a_word_in_its_own_right_keeps_its_stem(words):
    assert len(set(map(lexicon.stem, words.split()))) == 2


@pytest.mark.parametrize("words", ["hypotonic hypertonic", "series parallel", "faster slowly", "yes no"])
def test_opposites_hold_both_ways_and_are_no_kin(words):
    first, second = map(lexicon.stem, words.split())
    for one, other in [(first, second), (second, first)]:
        known = lexicon.lookup(one)
        assert other in known.antonyms - known.synonyms - known.relatives


@pytest.mark.parametrize(
    ("written", "word", "expected"),
    [
        ("circut", "circuit", True),
        ("becuase", "because", True),
        ("fotosinthesis", "photosynthesis", True),
        ("blub", "bulb", True),
        ("bull", "bulb", False),
        ("meiosis", "mitosis", False),
        ("hypotonic", "hypertonic", False),
        ("1789", "1798", False),
        ("вода", "беда", False),
    ],
)
def test_misspellings(written, word, expected):
    assert misspells(written, word) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.5v", [(1.5, "v")]),
        ("1,5 volts", [(1.5, "v")]),
        ("1,000 and -3 °", [(1000, ""), (-3, "°")]),
        ("two hundred and five metres", [(205, "m")]),
        ("one million two hundred thousand", [(1_200_000, "")]),
        ("one two", [(1, ""), (2, "")]),
        ("3 / 4 of 2 million", [(0.75, ""), (2e6, "")]),
        ("1 / 0", [(1, ""), (0, "")]),
        ("h2o - 1.2.3", []),
    ],
)
def test_quantities(text, expected):
    assert [(it.value, it.unit) for it in quantities(text.split())] == expected


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["one", "twenty", "hundred", "and", "/"]) | st.text("0129.,-km٣²", min_size=1))
)
def test_quantities_never_overlap_and_equal_themselves(tokens):
    end = 0
    for quantity in quantities(tokens):
        assert end <= quantity.start < quantity.end <= len(tokens)
        assert quantity.equals(quantity)
        end = quantity.end
