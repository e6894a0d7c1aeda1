"""A service lives long, so what students write must not pile up in it."""

import gc
import random
import string
import tracemalloc

import pytest

from rtefw import Grader
from rtefw_plugins.language.word_cache import word_cache

LETTERS = 4000
ROUNDS = 10


@pytest.mark.parametrize("part", ["answer", "reference", "question"])
def test_grading_keeps_no_very_long_word(part):
    grader, chance = Grader("light"), random.Random(0)

    def grade_a_new_word():
        texts = {"answer": "the pitch is higher or", "reference": "The pitch is higher", "question": "Why"}
        texts[part] += " " + "".join(chance.choices(string.ascii_lowercase, k=LETTERS))
        grader.grade_text(*texts.values())

    def memory_after_more_words():
        for _ in range(ROUNDS):
            grade_a_new_word()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    grade_a_new_word()
    tracemalloc.start()
    try:
        before, after = memory_after_more_words(), memory_after_more_words()
    finally:
        tracemalloc.stop()
    assert after - before < ROUNDS * LETTERS / 2


def test_a_word_cache_is_bounded_by_the_length_of_its_words():
    computed = []
    length = word_cache(lambda word: computed.append(word) or len(word))
    assert [length("gap"), length("gap")] == [3, 3]
    assert computed == ["gap"]
    assert {length(f"{number:030}") for number in range(20_000)} == {30}
    assert length("gap") == 3
    assert computed.count("gap") == 2
