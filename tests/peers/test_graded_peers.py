import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct
from support import AWKWARD_TEXTS, answer_rows, batch, small_recipe

import rtefw
from rtefw.files.state import save_state
from rtefw.plugin import Grams, KernelRidge, Pair, RtefwError
from rtefw_plugins.peers.extractors import GradedPeers


def fitted(pairs, **options):
    peers = GradedPeers(**options)
    return peers.with_state(peers.fit(batch(pairs)))


def why(text, references, gold=None, group="", question="Why?"):
    return Pair(text=text, references=tuple(references), question=question, gold=gold, group=group)


TWO_WHYS = [
    why("there is a gap", "ab", "correct", "open"),
    why("the battery is flat", "ab", "irrelevant", "open"),
    why("there is a gap", "bc", "irrelevant", "flat"),
    why("the battery is flat", "bc", "correct", "flat"),
]


def test_likeness_follows_its_formula_on_plain_sets():
    texts = [*AWKWARD_TEXTS, "The bulb is lit!", "x < -5", "aaaaaaa"]
    spaced = [" " + " ".join(re.findall(r"\w+|[-<]", text.lower())) + " " for text in texts]
    sets = [{it[i : i + n] for n in range(1, 6) for i in range(len(it) - n + 1)} for it in spaced]
    expected = np.array(
        [
            [
                len(a & b) / ((len(a) + 200) * (len(b) + 200)) ** 0.5 + len(a & b) / len(a | b) / 2
                for b in sets
            ]
            for a in sets
        ]
    )
    grams = Grams.of(texts)
    assert grams.likeness(grams[7:10]) == pytest.approx(expected[:, 7:10])
    assert grams.own_likeness() == pytest.approx(np.diag(expected))


def test_kernel_ridge_agrees_with_scikit_learn():
    generator = np.random.default_rng(0)
    x, y, noise = generator.normal(size=(9, 4)), generator.normal(size=9), generator.uniform(0.1, 1, 9)
    oracle = GaussianProcessRegressor(DotProduct(0, "fixed"), alpha=noise[:8]).fit(x[:8], y[:8])
    [mean], [deviation] = oracle.predict(x[8:], return_std=True)
    ridge, cross = KernelRidge(x[:8] @ x[:8].T, y[:8], noise[:8]), x[8] @ x[:8].T
    variance = x[8] @ x[8] - np.square(ridge.explained(cross)).sum()
    assert (ridge.mean(cross), variance) == pytest.approx((mean, deviation**2))
    assert np.array(KernelRidge(x @ x.T, y, noise).left_out())[:, 8] == pytest.approx([mean, deviation**2])


@pytest.mark.parametrize(
    ("asked", "sign"),
    [
        (why("a gap", "ab"), 1),
        (why("a gap", "cb"), -1),
        (why("a gap", "a"), 1),
        (why("a gap", "ab", question=""), 1),
        (why("a gap", "b"), 0),
        (why("a gap", "abd"), 0),
        (why("a gap", "ab", question="How?"), 0),
    ],
)
def test_a_question_is_its_text_and_references(asked, sign):
    values = fitted(TWO_WHYS).extract(batch([asked]))
    assert (np.sign(values[:, 0]) == sign).all()
    assert values.any() == bool(sign)


def test_one_question_under_two_ids_or_one_reference_at_a_time_is_still_one():
    asked = batch([why("a gap", "ab")])
    whole = fitted(TWO_WHYS[:2]).extract(asked)
    assert fitted([TWO_WHYS[0], replace(TWO_WHYS[1], group="other")]).extract(asked) == pytest.approx(whole)
    closest = [replace(pair, references=(it,)) for pair, it in zip(TWO_WHYS, "ab", strict=False)]
    assert fitted(closest).extract(asked) == pytest.approx(whole)


def test_scores_are_learned_on_any_scale():
    asked = batch([why("a gap", "ab"), why("flat battery", "ab")])
    values = [
        fitted([replace(it, gold=top * (it.gold == "correct")) for it in TWO_WHYS], labels=()).extract(asked)
        for top in (1.0, 100.0)
    ]
    assert values[0] == pytest.approx(values[1])
    assert values[0][0, 0] > 0 > values[0][-1, 0]
    assert ((values[0][:, 1] > 0) & (values[0][:, 1] < 1)).all()


def test_the_state_is_bounded_holds_no_text_and_ignores_row_order(tmp_path):
    pairs = [why(f"secret {n}", ["secret"], float(n % 3), question="secret?") for n in range(40)]
    peers, reverse = (fitted(it, most_peers=10) for it in (pairs, pairs[::-1]))
    save_state(peers.state, tmp_path / "state.npz")
    assert b"secret" not in (tmp_path / "state.npz").read_bytes()
    assert len(peers.state["targets"]) == 10
    assert peers.extract(batch(pairs)) == pytest.approx(reverse.extract(batch(pairs)))


def test_other_labels_must_be_listed():
    pairs = [why("a", "a", "yes"), why("b", "a", "no")]
    with pytest.raises(RtefwError, match=r"labels: \[no, yes\]"):
        fitted(pairs)
    assert fitted(pairs, labels=("yes", "no")).extract(batch(pairs))[:, :2].argmax(axis=1).tolist() == [0, 1]


def test_a_saved_model_learns_what_only_peers_can_tell():
    rows = answer_rows(questions=4, answers=20)
    for number, row in enumerate(rows):
        row["answer"] = f"{['upward', 'falling'][number % 2]} {number}"
        row["label"] = ["correct", "irrelevant"][(number + number // 20) % 2]
    rtefw.run(small_recipe(rows, ways=[2], features=["graded-peers"]), out="run")
    asked = [rows[0], rows[20]]
    predicted = rtefw.load("run").predict(
        ["upward", "upward"], [row["reference"] for row in asked], [row["question"] for row in asked]
    )
    assert predicted == ["correct", "incorrect"]
