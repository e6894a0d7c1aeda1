import random
from collections import Counter

import numpy as np
import pytest
from support import batch_of, small_recipe

import rtefw
from rtefw.plugin import LearnsFrom, Similarity
from rtefw_plugins.alignment.extractor import Alignment
from rtefw_plugins.analyzers.chinese import Chinese
from rtefw_plugins.words.cilin.measures import CilinDepth
from rtefw_plugins.words.wordnet import WordNetSimilarity

asked = Counter()


class Digits(Similarity):
    """Numbers are the more alike the nearer they are, and other words are unknown."""

    name = "digits"

    def score(self, first, second):
        asked.update(zip(first, second, strict=True))
        return np.array([nearness(a, b) for a, b in zip(first, second, strict=True)])


class FittedDigits(Digits):
    """Needs its state."""

    name = "fitted-digits"
    learns_from = LearnsFrom.RESOURCES

    def fit(self, batch):
        return {"score": 0.75}

    def score(self, first, second):
        return np.full(len(first), self.state["score"])


def nearness(a, b):
    return 1 - abs(int(a) - int(b)) / 10 if a.isdigit() and b.isdigit() else np.nan


def best_scores(words, others, threshold):
    for word in set(words):
        known = [1 if word == it else nearness(word, it) for it in others]
        known = [score * (score >= threshold) for score in known if not np.isnan(score)]
        yield max(known, default=np.nan)


def test_it_equals_plain_loops_and_asks_about_each_pair_once():
    generator = random.Random(0)
    vocabulary = [*"0123456789", "ant", "bee", "cat"]
    texts = [generator.choices(vocabulary, k=generator.randint(1, 5)) for _ in range(300)]
    hypotheses = generator.choices(texts[:20], k=len(texts))
    asked.clear()
    batch = batch_of(list(map(" ".join, texts)), list(map(" ".join, hypotheses)))
    values = Alignment(similarity=Digits(), threshold=0.75).extract(batch)
    for t, h, row in zip(texts, hypotheses, values, strict=True):
        of_h, of_t = list(best_scores(h, t, 0.75)), list(best_scores(t, h, 0.75))
        expected = [np.nan_to_num(of_h).mean(), np.nan_to_num(of_t).mean(), np.isnan(of_h).mean()]
        assert row == pytest.approx(expected)
    assert set(asked.values()) == {1}


def test_unknown_words_match_only_themselves_and_are_counted():
    batch = batch_of(["ant 4", "", "..."], ["ant bee 5 9", "ant", ""])
    values = Alignment(similarity=Digits(), threshold=0.8).extract(batch)
    assert values == pytest.approx(np.array([[1.9 / 4, 1.9 / 2, 1 / 4], [0, 0, 0], [0, 0, 0]]))
    assert Alignment().extract(batch).tolist() == [[1 / 4, 1 / 2], [0, 0], [0, 0]]


def test_a_fitted_backend_travels_with_the_model(install):
    install(FittedDigits)
    recipe = small_recipe(features=[{"name": "alignment", "similarity": "fitted-digits"}])
    model = rtefw.load(rtefw.run(recipe).folder)
    assert model.extractors["alignment"].extract(batch_of(["a"], ["b"])).tolist() == [[0.75, 0.75, 0]]


def test_a_backend_that_needs_ratings_is_refused():
    with pytest.raises(rtefw.RtefwError, match=r"features.alignment: this backend learns from rated words"):
        rtefw.run(small_recipe(features=[{"name": "alignment", "similarity": "rl-hybrid"}]))


def test_synonyms_match_in_both_languages(real):
    real("cilin"), real("wordnet")
    chinese = batch_of(["迅速删除", "苹果删除"], ["快速删除"] * 2, Chinese())
    assert Alignment(similarity=CilinDepth(), threshold=0.9).extract(chinese)[:, 0].tolist() == [1, 0.5]
    english = batch_of(["cars stop", "apples stop"], ["automobile stop"] * 2)
    assert Alignment(similarity=WordNetSimilarity()).extract(english)[:, 0].tolist() == [1, 0.5]
