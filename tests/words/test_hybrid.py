import numpy as np
import pytest

from rtefw.files.state import load_state, save_state
from rtefw.plugin import Analysis, Batch, Pair, RtefwError, Similarity
from rtefw_plugins.words.cilin.measures import CilinDepth
from rtefw_plugins.words.encoder import MINILM
from rtefw_plugins.words.hybrid import RlHybrid
from rtefw_plugins.words.vectors.embedding import EmbeddingCosine


class Written(Similarity):
    """Reads its score from one of the two words."""

    name = "written"
    side: int

    def score(self, first, second):
        return np.array([float(word[1:]) for word in (first, second)[self.side]])


def fitted(hybrid, first, second, gold):
    pairs = [Pair(text=a, references=(b,), gold=it) for a, b, it in zip(first, second, gold, strict=True)]
    return hybrid.with_state(hybrid.fit(Batch(pairs, Analysis(list), Analysis(list))))


def written(states):
    return [f"a{it}" for it in states[:, 0]], [f"b{it}" for it in states[:, 1]]


def on_states(states, gold, **options):
    return fitted(RlHybrid(first=Written(side=0), second=Written(side=1), **options), *written(states), gold)


def least_squares(states, gold):
    cases = np.where(np.isnan(states).any(axis=1), 0, np.where(states[:, 0] == 1, 1, 2))
    values = np.zeros(len(gold))
    for rows in (cases == case for case in set(cases)):
        known = np.nan_to_num(states[rows])
        values[rows] = known @ np.linalg.lstsq(known, gold[rows])[0]
    return np.clip(values, 0, 1)


def sample(seed, size=60):
    random = np.random.default_rng(seed)
    states = random.uniform(0, 1, (size, 2))
    gold = np.clip(states @ [0.2, 0.7] + random.normal(0, 0.1, size), 0, 1)
    states[:8] = np.column_stack([np.ones(8), random.uniform(0.85, 0.9, 8)])
    states[8:12, 0] = states[12:16, 1] = np.nan
    return states, gold


@pytest.mark.parametrize("seed", range(8))
def test_it_reaches_least_squares_in_each_case(seed):
    states, gold = sample(seed)
    scores = on_states(states, gold, seed=seed).score(*written(states))
    assert scores == pytest.approx(least_squares(states, gold), abs=0.003)


def test_the_seed_decides_and_the_golds_scale_does_not():
    states, gold = sample(0)
    gold /= gold.max()
    assert on_states(states, gold).state == on_states(states, 4 * gold).state
    assert on_states(states, gold).state != on_states(states, gold, seed=1).state


def test_what_training_does_not_show_stays_the_mean_of_the_known_backends():
    hybrid = on_states(np.array([[np.nan, 0.8], [np.nan, 0.4]]), [0.4, 0.2])
    asked = np.array([[1, 0.5], [0.2, 0.4], [0.6, np.nan], [np.nan, 0.6], [np.nan, np.nan]])
    assert hybrid.score(*written(asked)) == pytest.approx(
        [0.75, 0.3, 0.6, 0.3, np.nan], abs=1e-3, nan_ok=True
    )


def test_a_negative_value_is_clipped():
    hybrid = on_states(np.array([[1, 0.2], [1, 0.4]]), [0.9, 0.1])
    assert hybrid.score(*written(np.array([[1, 0.9], [1, 0.0]]))).tolist() == [0, 1]


def test_exhibits_survive_saving(tmp_path):
    hybrid = on_states(*sample(0))
    save_state(hybrid.state, tmp_path / "state.npz")
    policy, rewards = hybrid.with_state(load_state(tmp_path / "state.npz")).exhibits()
    assert [policy, rewards] == hybrid.exhibits()
    assert [row[1] for row in policy.rows] == [8, 8, 44]
    steps, means = zip(*rewards.lines["different codes"], strict=True)
    assert steps[-1] == hybrid.steps
    assert means[0] < np.mean(means[-10:])


def test_on_real_backends_and_nested_in_itself(thesaurus, vectors, words):
    inner = RlHybrid(
        first=CilinDepth(thesaurus=thesaurus), second=EmbeddingCosine(vectors=vectors), steps=500
    )
    others, gold = words[1:] + words[:1], np.linspace(0, 5, len(words)).tolist()
    for hybrid in (inner, RlHybrid(first=inner.first, second=inner, steps=500)):
        hybrid = fitted(hybrid, words, others, gold)
        assert np.array_equal(hybrid.score(words, others), hybrid.score(others, words))
        assert hybrid.score(["貓", "豚", "电脑", "鲸"], ["猫", "豚", "电脑", "鲸"]) == pytest.approx(
            [1, 1, 1, np.nan], nan_ok=True
        )
        assert hybrid.explain("狗", "犬")[0] == "Case: same code"
        assert "  电脑 is not in Cilin." in hybrid.explain("狗", "电脑")
        assert hybrid.vocabulary() == [*words, "电脑"]


def test_labels_are_refused():
    with pytest.raises(RtefwError, match="learns from scores"):
        on_states(np.array([[1, 0.2]]), ["correct"])


def test_on_mc30_it_matches_least_squares_and_beats_both_parts(real, rated, real_encoder):
    real("cilin")
    first, second, gold = rated("zh-mc30")
    hybrid = fitted(RlHybrid(second=real_encoder(MINILM)), first, second, gold)
    states = np.column_stack([hybrid.first.score(first, second), hybrid.second.score(first, second)])
    rows = [gold, hybrid.score(first, second), least_squares(states, gold), *states.T]
    learned, optimum, *parts = np.corrcoef(rows)[0, 1:]
    assert learned == pytest.approx(optimum, abs=0.005)
    assert parts == pytest.approx([0.854, 0.833], abs=0.005)
    assert learned > max(parts)
