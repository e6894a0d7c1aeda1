"""What every backend promises, and the backends that serve as signals for a learner."""

import pickle
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from support import AWKWARD_TEXTS, batch_of

from rtefw.plugin import RtefwError
from rtefw_plugins.words.characters import CharacterOverlap, Polarity
from rtefw_plugins.words.cilin import measures
from rtefw_plugins.words.cilin.measures import CilinCharacters
from rtefw_plugins.words.vectors.embedding import EmbeddingCosine
from rtefw_plugins.words.vectors.retrofit import RetrofittedCosine

ON_CILIN = [
    measures.CilinDepth,
    measures.CilinTian,
    measures.CilinZhu,
    measures.CilinChen,
    measures.CilinPeng,
    CilinCharacters,
]


@pytest.fixture(params=[*ON_CILIN, EmbeddingCosine, RetrofittedCosine, CharacterOverlap, Polarity])
def backend(request, thesaurus, vectors):
    options = {
        EmbeddingCosine: {"vectors": vectors},
        RetrofittedCosine: {"vectors": EmbeddingCosine(vectors=vectors), "thesaurus": thesaurus},
    }
    return request.param(
        **options.get(request.param, {"thesaurus": thesaurus} if request.param in ON_CILIN else {})
    )


def table(backend, words):
    return backend.score(*zip(*product(words, repeat=2), strict=True)).reshape(len(words), -1)


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_scores_are_symmetric_bounded_and_one_for_a_word_and_itself(backend, words):
    scores = table(backend, [word for word in words if word != "豚"])
    assert np.array_equal(scores, scores.T)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert (scores.diagonal() == 1).all()
    assert backend.score(["貓"], ["猫"]) == 1


def test_a_score_does_not_depend_on_its_batch(backend, words):
    alone = [backend.score([word], ["狗"])[0] for word in words]
    assert backend.score(words, ["狗"] * len(words)) == pytest.approx(alone, abs=1e-6, nan_ok=True)
    assert backend.score([], []).shape == (0,)


def test_an_unknown_word_is_unknown(backend):
    odd = ["", "  "] if isinstance(backend, CharacterOverlap | Polarity) else [*AWKWARD_TEXTS, "\0", "\ud800"]
    dogs = ["狗"] * len(odd)
    assert np.isnan(backend.score([*odd, *dogs, *odd], [*dogs, *odd, *odd])).all()
    assert np.isnan(backend.extract(batch_of([""], ["狗"]))).all()
    assert all(isinstance(line, str) for word in odd for line in backend.explain(word, "狗"))


def test_a_used_backend_can_be_sent_to_a_worker(backend):
    score = backend.score(["狗"], ["猫"])
    assert pickle.loads(pickle.dumps(backend)).score(["狗"], ["猫"]) == score


def test_character_overlap():
    scores = CharacterOverlap().score(["汽车", "汽車", "狗", "GDP"], ["轿车", "汽车站", "犬", "gdp"])
    assert scores.tolist() == [0.5, 0.8, 0, 1]
    assert CharacterOverlap().explain("汽車", "轿车") == ["Shared characters: 车"]


def test_polarity():
    assert Polarity().score(["上升", "合法", "寬"], ["下跌", "非法", "窄"]).tolist() == [0, 0, 0]
    assert Polarity().score(["降低", "大小", "非常", "不安"], ["减少", "大", "很", "不宁"]).all()
    assert Polarity().explain("降低", "提高") == ["Written like antonyms: 低 against 高"]


def test_character_profiles_follow_their_definition(thesaurus):
    groups = [line.split()[1:] for line in Path(thesaurus.location).read_text("utf-8").splitlines()]

    def profile(word):
        rows = [np.array([sum(it.count(c) / len(it) ** 2 for it in group) for group in groups]) for c in word]
        return sum(row / np.linalg.norm(row) for row in rows if row.any())

    words = ["狗", "猎犬", "小狗狗", "老猫儿", "全人类"]
    expected = [[cosine(profile(a), profile(b)) for b in words] for a in words]
    assert table(CilinCharacters(thesaurus=thesaurus), words) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("rows_at_once", [3, 512])
def test_retrofitting_follows_its_definition(rows_at_once, thesaurus, vectors, words, monkeypatch):
    monkeypatch.setattr("rtefw_plugins.words.vectors.retrofit._ROWS_AT_ONCE", rows_at_once)
    plain = EmbeddingCosine(vectors=vectors)
    known = [word for word in words if word != "豚"]
    sample = plain.embed(known)
    _, spreads, directions = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)
    evened = (
        (plain.embed([*known, "电脑"]) - sample.mean(axis=0)) @ directions.T / np.maximum(spreads, spreads[2])
    )
    own = dict(zip([*known, "电脑"], evened / np.linalg.norm(evened, axis=1, keepdims=True), strict=True))
    groups = [line.split()[1:] for line in Path(thesaurus.location).read_text("utf-8").splitlines()]

    def retrofitted(word):
        pull = sum(
            np.mean([own[it] for it in group if it in own], axis=0) for group in groups if word in group
        )
        return own.get(word, 0) + (0.7 * pull / np.linalg.norm(pull) if word in words else 0)

    asked = [*words, "电脑"]
    expected = [[max(cosine(retrofitted(a), retrofitted(b)), 0) for b in asked] for a in asked]
    backend = RetrofittedCosine(vectors=plain, thesaurus=thesaurus, flatten=2, pull=0.7)
    assert table(backend, asked) == pytest.approx(np.array(expected), abs=1e-5)
    assert Counter(backend.vocabulary()) == Counter(asked)


def test_retrofitting_vectors_of_another_language_is_refused(thesaurus, write):
    english = EmbeddingCosine(vectors=write("en.vec", "dog 1 0\ncat 0 1\n"))
    with pytest.raises(RtefwError, match="knows next to none"):
        RetrofittedCosine(vectors=english, thesaurus=thesaurus).score(["dog"], ["cat"])


def test_latin_letters_have_no_profile(write):
    characters = CilinCharacters(thesaurus=write("t.txt", "Aa01A01= x光 射线 xray"))
    assert characters.score(["xyz", "y光"], ["光", "光"]) == pytest.approx([np.nan, 1], nan_ok=True)
