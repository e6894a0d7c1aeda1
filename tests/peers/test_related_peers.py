import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from support import answer_rows, batch

from rtefw.files.state import save_state
from rtefw.plugin import Grams, Pair
from rtefw_plugins.peers import extractors
from rtefw_plugins.peers.extractors import RelatedPeers

PAIRS = [
    Pair(text=it["answer"], references=(it["reference"],), question=it["question"], gold=it["label"])
    for it in answer_rows(6)
]


def fitted(pairs, **options):
    peers = RelatedPeers(**options)
    return peers.with_state(peers.fit(batch(pairs)))


def about(bulb, text, gold=None):
    reference = f"bulb {bulb} is still in a closed path with the battery"
    return Pair(text=text, references=(reference,), question=f"Why is bulb {bulb} lit?", gold=gold)


def test_it_is_kernel_ridge_on_its_formula_with_repeats_and_in_blocks(monkeypatch):
    monkeypatch.setattr(extractors, "_ANSWERS_AT_ONCE", 7)
    pairs = PAIRS + PAIRS[:5]

    def likeness(texts):
        return Grams.of(texts).likeness(Grams.of(texts))

    a = likeness([it.text for it in pairs])
    r, q = likeness([it.references[0] for it in pairs]), likeness([it.question for it in pairs])
    r, q = (it / np.sqrt(np.outer(np.diag(it), np.diag(it))) for it in (r, q))
    kernel = (0.1 + r + r * q) * (0.5 + a + a**2)
    correct = np.array([it.gold == "correct" for it in pairs], float)
    oracle = KernelRidge(alpha=0.4, kernel="precomputed").fit(kernel, correct - correct.mean())
    assert fitted(pairs).extract(batch(pairs))[:, 0] == pytest.approx(oracle.predict(kernel))


def test_grades_carry_over_to_a_variant_of_the_question_more_than_to_another_one():
    peers = fitted([about("A", "it has its own loop", "correct"), about("A", "it is new", "irrelevant")])
    other = Pair(text="it has its own loop", references=("fungi rot wood",), question="What do moulds do?")
    variant, unrelated = peers.extract(batch([about("C", "it has its own loop"), other]))[:, 0]
    assert variant > 0.3
    assert abs(unrelated) < variant / 3


def test_a_sample_of_too_many_peers_ignores_their_order_and_holds_no_text(tmp_path):
    one, other = fitted(PAIRS, most_peers=9), fitted(PAIRS[::-1], most_peers=9)
    assert len(one.state["weights"]) == 9
    assert one.extract(batch(PAIRS)) == pytest.approx(other.extract(batch(PAIRS)))
    save_state(one.state, tmp_path / "state.npz")
    with np.load(tmp_path / "state.npz") as arrays:
        stored = b"".join(it.tobytes() for it in arrays.values())
    assert not any(it.text.encode() in stored for it in PAIRS if len(it.text) > 8)
