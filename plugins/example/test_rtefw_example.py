import numpy as np
from rtefw_example import RareWords, SharedPrefix

from rtefw import PairFeatures
from rtefw.testing import parametrize_with_checks


@parametrize_with_checks([RareWords(), SharedPrefix()])
def test_it_conforms(check):
    check()


def test_a_rare_word_counts_for_more():
    rows = [("the gap", "the gap"), ("the wire", "the gap")]
    the, gap = np.log(4 / 3), np.log(4 / 2)
    np.testing.assert_allclose(PairFeatures(RareWords).fit_transform(rows), [[1], [the / (the + gap)]])


def test_a_short_word_is_unknown():
    np.testing.assert_equal(SharedPrefix().score(["light", "a"], ["lighting", "a"]), [5 / 8, np.nan])
