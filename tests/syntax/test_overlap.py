import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rtefw.plugin import Arc, Document
from rtefw_plugins.syntax.overlap import LabelledSubtreeOverlap, SubtreeOverlap

WORDS = st.sampled_from("abc")
ARCS = st.lists(st.tuples(WORDS, WORDS, st.sampled_from(["nsubj", "obj"])), max_size=8)


def overlaps(t, h):
    t, h = (Document(arcs=tuple(Arc(*arc) for arc in arcs)) for arcs in (t, h))
    return SubtreeOverlap().compare(t, h), LabelledSubtreeOverlap().compare(t, h)


def test_only_the_labelled_overlap_sees_who_did_what():
    t = [("bite", "dog", "nsubj"), ("bite", "man", "obj"), ("dog", "the", "det"), ("dog", "big", "amod")]
    h = [("bite", "man", "nsubj"), ("bite", "dog", "obj"), ("dog", "the", "det"), ("man", "the", "det")]
    assert overlaps(t, h) == (3 / 4, 1 / 4)


def test_an_arc_has_a_direction():
    assert overlaps([("a", "b", "conj")], [("b", "a", "conj")]) == (0, 0)


@pytest.mark.parametrize("t", [[], [("a", "b", "obj")]])
def test_zero_where_h_has_no_arcs(t):
    assert overlaps(t, []) == (0, 0)


@settings(derandomize=True, deadline=None)
@given(ARCS, ARCS.filter(bool))
def test_overlaps_equal_a_count_of_distinct_arcs(t, h):
    def share(width):
        wanted = dict.fromkeys(arc[:width] for arc in h)
        return sum(any(arc[:width] == other for arc in t) for other in wanted) / len(wanted)

    assert overlaps(t, h) == (share(2), share(3))
    assert overlaps(t + h, h + h) == (1, 1)
