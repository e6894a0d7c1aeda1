import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import snowballstemmer
from support import AWKWARD_TEXTS, batch_of

from rtefw.files.state import load_state, save_state
from rtefw.plugin import LearnsFrom, RtefwError
from rtefw_plugins.latent.extractors import LatentWmf, Lsa, TfidfCosine
from rtefw_plugins.latent.tfidf import Vocabulary

NO_PAIRS = batch_of([], [])
SMALL_WMF = {"dimensions": 3, "regularisation": 1.0}
TEXTS = ["battery wire", "rain rain cloud seed", "leaf", "bulb switch root soil lake storm quark"]
HYPOTHESES = ["voltage bulb", "ocean", "river leaf", "battery circuit plant"]


def fitted(plugin, batch=NO_PAIRS):
    return plugin.with_state(plugin.fit(batch))


@pytest.fixture(
    params=[(LatentWmf, SMALL_WMF), (Lsa, {"dimensions": 3}), (TfidfCosine, {})], ids=["wmf", "lsa", "tfidf"]
)
def extractor(request, small_corpus):
    kind, options = request.param
    return fitted(kind(**small_corpus, **options))


def dense_tfidf(texts, corpus):
    def count(lines):
        return [Counter(snowballstemmer.stemmer("porter").stemWords(line.split())) for line in lines]

    df = Counter(stem for counts in count(corpus) for stem in counts)
    idf = {stem: np.log(len(corpus) / (df[stem] + 1)) for stem in sorted(df)}
    return np.array([[counts[stem] * idf[stem] for stem in idf] for counts in count(texts)])


def assert_cosines(plugin, corpus, embed):
    t, h = (embed(dense_tfidf(side, corpus)) for side in (TEXTS, HYPOTHESES))
    expected = (t * h).sum(axis=1) / np.linalg.norm(t, axis=1) / np.linalg.norm(h, axis=1)
    np.testing.assert_allclose(plugin.extract(batch_of(TEXTS, HYPOTHESES)), expected, atol=1e-4)


def test_tfidf_counts_stems_and_drops_rare_ones():
    vocabulary, matrix = Vocabulary.learn(["Cats, cat!", "the dogs", "The dog ran", "bird", "the end"], 2)
    assert vocabulary.stems == ["cat", "dog", "the"]
    cat, dog, the = np.log([5 / 2, 5 / 3, 5 / 4])
    expected = [[2 * cat, 0, 0], [0, dog, the], [0, dog, the], [0, 0, 0], [0, 0, the]]
    np.testing.assert_allclose(matrix.toarray(), expected, rtol=1e-6)
    np.testing.assert_allclose(vocabulary.weigh(["a bird, THE cat"]).toarray(), [[cat, 0, the]])


def test_sublinear_tf_damps_repeats_in_the_corpus_and_in_new_texts(small_corpus, topical_texts):
    vocabulary, matrix = TfidfCosine(**small_corpus, sublinear_tf=True).weigh_corpus(NO_PAIRS)
    counts = dense_tfidf(topical_texts, topical_texts) / vocabulary.idf
    expected = np.ma.filled(1 + np.ma.log(counts), 0) * vocabulary.idf
    for weights in (matrix, Vocabulary(**vocabulary.as_state()).weigh(topical_texts)):
        np.testing.assert_allclose(weights.toarray(), expected, rtol=1e-6)


def test_a_stem_with_no_weight_still_counts_as_present():
    vocabulary, matrix = Vocabulary.learn(["cat", "cat", "dog"], 2)
    assert matrix.data.tolist() == vocabulary.weigh(["cat", "cats"]).data.tolist() == [0, 0]


def test_tfidf_cosine_matches_the_formula(small_corpus, topical_texts):
    assert_cosines(fitted(TfidfCosine(**small_corpus)), topical_texts, lambda x: x)


def test_lsa_matches_a_dense_svd(small_corpus, topical_texts):
    axes = np.linalg.svd(dense_tfidf(topical_texts, topical_texts))[2][:3]
    assert_cosines(fitted(Lsa(**small_corpus, dimensions=3)), topical_texts, lambda x: x @ axes.T)


def test_folding_in_matches_the_formula(small_corpus, topical_texts):
    plugin = LatentWmf(**small_corpus, dimensions=5, regularisation=1.0)
    factors = plugin.start(plugin.weigh_corpus(NO_PAIRS)[1], exact=True)
    for _ in range(plugin.alternations):
        factors.alternate(1)
    p = factors.words.vectors().astype(float)

    def fold_in(rows):
        return np.array([np.linalg.solve(p.T * np.where(x, 1, 0.01) @ p + np.eye(5), p.T @ x) for x in rows])

    assert_cosines(fitted(plugin), topical_texts, fold_in)


def test_texts_that_share_only_a_topic_are_close(small_corpus):
    plugin = fitted(LatentWmf(**small_corpus, **SMALL_WMF))
    same, other = plugin.extract(batch_of(["battery wire"] * 2, ["voltage bulb", "rain cloud"]))
    assert same > 0.9
    assert abs(other) < 0.3


def test_a_text_with_no_known_word_scores_zero(extractor):
    for hypotheses in (AWKWARD_TEXTS[:-1], ["bulb"] * (len(AWKWARD_TEXTS) - 1)):
        assert not extractor.extract(batch_of(AWKWARD_TEXTS[:-1], hypotheses)).any()
    assert extractor.extract(NO_PAIRS).shape == (0,)


def test_a_row_has_the_same_bytes_alone_and_among_others(extractor, topical_texts):
    texts, hypotheses = topical_texts[:20], topical_texts[20:40]
    alone = [extractor.extract(batch_of([t], [h]))[0] for t, h in zip(texts, hypotheses, strict=True)]
    assert extractor.extract(batch_of(texts * 500, hypotheses * 500)).tolist() == alone * 500


def test_a_saved_state_needs_no_corpus(extractor, tmp_path):
    save_state(extractor.state, tmp_path / "state.npz")
    (tmp_path / "topics.txt").unlink()
    batch = batch_of(TEXTS, HYPOTHESES)
    loaded = extractor.with_state(load_state(tmp_path / "state.npz"))
    assert loaded.extract(batch).tolist() == extractor.extract(batch).tolist()


def test_training_texts_count_once_in_any_order(topical_texts):
    plugin = LatentWmf(wordnet=None, brown=None, training_texts=True, **SMALL_WMF)
    assert plugin.learns_from is LearnsFrom.TEXTS
    assert LatentWmf().learns_from is LearnsFrom.RESOURCES
    first, second = (
        plugin.fit(batch_of(texts, ["leaf"] * len(texts)))
        for texts in (topical_texts, topical_texts[::-1] * 2)
    )
    assert first["whitened_words"].tobytes() == second["whitened_words"].tobytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"texts": None}, "has no corpus"),
        ({"min_count": 1000}, "found no word 1000 times"),
        ({"regularisation": 500.0}, "regularisation 500 is too strong for 150 texts"),
    ],
)
def test_settings_that_can_learn_nothing_are_refused(small_corpus, options, message):
    with pytest.raises(RtefwError, match=message):
        LatentWmf(**small_corpus | options).fit(NO_PAIRS)


def test_a_small_corpus_needs_no_compiler_and_ignores_the_hash_seed(small_corpus):
    script = """
import sys
from rtefw.plugin import Source
from rtefw_plugins.latent.extractors import LatentWmf
plugin = LatentWmf(wordnet=None, brown=None, texts=(Source("topics.txt"),), dimensions=3, regularisation=1.0)
print(plugin.fit(None)["whitened_words"].tolist())
assert "numba" not in sys.modules
"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


def test_kept_unknown_stems_are_dimensions_of_their_own(small_corpus):
    plain, keeping = (fitted(LatentWmf(**small_corpus, **SMALL_WMF, keep_unknown=it)) for it in (False, True))
    batch = batch_of(
        ["battery", "quark", "quark", "battery quark", ""], ["wire", "quark", "gluon", "quark", ""]
    )
    vocabulary = Vocabulary(**keeping.state["vocabulary"])
    rarest, battery = vocabulary.idf.max(), vocabulary.weigh(["battery"]).sum()
    expected = [plain.extract(batch)[0], 1, 0, rarest / np.hypot(rarest, battery), 0]
    np.testing.assert_allclose(keeping.extract(batch), expected)
