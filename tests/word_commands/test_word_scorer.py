from itertools import product
from pathlib import Path

import numpy as np
import pytest
from support import read_rows, small_recipe

import rtefw
from rtefw import RtefwError, WordScorer
from rtefw.plugin import Source
from rtefw_plugins.words.cilin.measures import CilinDepth, CilinPeng


@pytest.fixture
def trained(demo):
    """The run of a user's own recipe, on the demonstration data."""

    def train(learner, *more):
        thesaurus = str(demo / "demo-thesaurus.txt")
        features = [
            {"name": "cilin-characters", "thesaurus": thesaurus},
            {"name": "embedding-cosine", "vectors": str(demo / "demo-vectors.txt")},
            *more,
        ]
        listed = set(Path(thesaurus).read_text("utf-8").split())
        lines = (demo / "demo-word-pairs.tsv").read_text("utf-8").splitlines()
        Path("rated.tsv").write_text(
            "\n".join(line for line in lines if {*line.split()[:2]} <= listed), "utf-8"
        )
        data = {"rated": {"reader": "word-pairs", "source": "rated.tsv", "validate": "in-sample"}}
        return rtefw.run({"task": "words", "data": data, "features": features, "learner": learner})

    return train


def scored_again(run):
    rows = read_rows(run.folder / "predictions.csv")
    scores = WordScorer(run.folder).score([row["word1"] for row in rows], [row["word2"] for row in rows])
    return scores, np.array([float(row["predicted"]) for row in rows])


@pytest.mark.parametrize("learner", ["similarity-blend", "ridge"])
def test_scores_are_similarities_whatever_the_features_and_the_learner(trained, learner):
    extra = ["word-overlap", "length-ratio"] if learner == "ridge" else []
    scorer = WordScorer(trained(learner, *extra).folder)
    words = ["狗", "犬", "猫", "医生", "马铃薯", "高兴"]
    scores = scorer.score(*zip(*product(words, words), strict=True)).reshape(6, 6)
    assert (scores == scores.T).all()
    assert (scores.diagonal() == 1).all()
    assert 0 <= scores.min() <= scores[0, 2] < scores[0, 1] <= 1
    assert np.isnan(scorer.score(["狗", "狗", "哞哞", ""], ["哞哞", "", "哞哞", ""])).all()


def test_a_saved_model_scores_as_its_run_did(trained):
    scores, predicted = scored_again(trained("similarity-blend"))
    assert scores == pytest.approx(predicted, abs=1e-6)


def test_predictions_on_the_scale_of_the_ratings_are_scaled_down_and_not_cut_off(trained):
    scores, predicted = scored_again(trained("ridge"))
    assert predicted.max() > 3
    assert np.corrcoef(scores, predicted)[0, 1] > 0.999


def test_a_word_and_itself_are_measured_in_the_script_that_was_trained_on():
    Path("rated.tsv").write_text("医生 医生 4\n老师 老师 4\n医生 医师 0\n老师 老人 0\n" * 3, "utf-8")
    data = {"rated": {"reader": "word-pairs", "source": "rated.tsv", "validate": "in-sample"}}
    run = rtefw.run({"task": "words", "data": data, "features": ["match-count"], "learner": "ridge"})
    assert (
        WordScorer(run.folder).similarity("学生", "学校")
        < 0.1
        < WordScorer(run.folder).similarity("学生", "生学")
    )


def test_an_explanation_adds_up_and_finds_the_senses_in_the_models_own_thesaurus(trained):
    scorer = WordScorer(trained("similarity-blend").folder)
    lines = scorer.explain("狗", "猫")
    assert "  Common ancestor: Mb01A, at depth 4" in lines
    *parts, total = (float(line.split()[0]) for line in lines[lines.index("similarity-blend") + 1 :])
    assert len(parts) == 3
    assert sum(parts) == pytest.approx(total, abs=0.002)
    assert 1 / (1 + np.exp(-total)) == pytest.approx(scorer.similarity("狗", "猫"), abs=0.001)


@pytest.mark.usefixtures("small_cilin")
def test_models_and_backends_are_found_by_name():
    Path("cilin").mkdir()
    expected = CilinPeng().score(["狗"], ["猫"])
    assert rtefw.load("cilin").predict(["狗"], ["猫"]) == expected.tolist()
    assert WordScorer("cilin").similarity(" 狗\u200b", "貓") == expected[0]
    assert WordScorer("cilin-depth").similarity("狗", "猫") == pytest.approx(np.sin(np.pi / 5))


@pytest.mark.usefixtures("small_cilin")
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: WordScorer("clin"), "Did you mean 'cilin'"),
        (lambda: WordScorer("rl-hybrid"), "must be trained"),
        (lambda: WordScorer(rtefw.run(small_recipe()).folder), "task: words"),
        (lambda: WordScorer("cilin").score(["狗"], ["犬", "猫"]), "whole pairs"),
        (lambda: WordScorer("cilin").score(["狗"], [None]), "not a word"),
        (lambda: WordScorer("cilin").neighbors("哞哞"), "'哞哞' is unknown"),
        (lambda: WordScorer("cilin").neighbors("狗", 0), "at least one"),
        (lambda: WordScorer("character-overlap").neighbors("狗"), "no list of words"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(RtefwError, match=message):
        call()


def test_a_slow_backend_reranks_a_shortlist_of_the_nearest_words(install):
    lines = (f"A{'ab'[n // 500]}{n // 10 % 50 + 1:02}A{n % 10 + 1:02}= 词{n}" for n in reversed(range(1000)))
    Path("long.txt").write_text("\n".join(lines), encoding="utf-8")
    seen = set()

    class Slow(CilinDepth):
        name = "slow"
        requires = ("numpy",)
        thesaurus: Source = Source("long.txt")

        def score(self, first, second):
            seen.update(first, second)
            return np.array(
                [1 / (1 + abs(int(a[1:]) - int(b[1:]))) for a, b in zip(first, second, strict=True)]
            )

    install(Slow)
    assert dict(WordScorer("slow").neighbors("词905", 2)) == {"词904": 0.5, "词906": 0.5}
    assert len(seen) == 101
