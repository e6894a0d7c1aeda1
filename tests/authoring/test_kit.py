"""Each check fails on a plugin that is broken in its way, and no check before it does."""

import itertools
from pathlib import Path

import numpy as np
import pytest

from rtefw.plugin import (
    Analyzer,
    Arc,
    Document,
    Estimate,
    Extractor,
    Learner,
    LearnsFrom,
    Pair,
    Point,
    Reader,
    Remarks,
    RtefwError,
    Similarity,
    option,
)
from rtefw.testing import check_plugin, parametrize_with_checks

COUNTER = itertools.count()
STASH = {}


class Length(Extractor):
    """Sound, and fitted."""

    name = "length"
    learns_from = LearnsFrom.TEXTS

    def fit(self, batch):
        return {"mean": np.mean([len(text) for text in batch.texts])}

    def extract(self, batch):
        return [len(text) / self.state["mean"] for text in batch.texts]

    def remarks(self, batch):
        return [Remarks(matched=batch.documents[0][span.start].words) for span in batch.spans]


class SameStart(Similarity):
    """Sound."""

    name = "same-start"

    def score(self, first, second):
        return np.array([a[:1] == b[:1] for a, b in zip(first, second, strict=True)], float)


class Spaces(Analyzer):
    """Sound."""

    name = "spaces"

    def analyze(self, texts):
        return [Document(tuple(text.lower().split())) for text in texts]


class Lines(Reader):
    """Sound."""

    name = "lines"

    def read(self, path):
        for number, line in enumerate(path.read_text(errors="replace").splitlines()):
            if "|" not in line:
                raise RtefwError(f"{path}, line {number}: add a bar.")
            yield Pair(text=line, references=(line,), place=f"{path}, line {number}")


class Even(Learner):
    """Sound."""

    name = "even"
    predicts = ("labels",)

    def fit(self, training):
        return {"classes": training.classes}

    def predict(self, features):
        classes = self.state["classes"]
        return Estimate(np.zeros(len(features), int), np.full((len(features), classes), 1 / classes))


def lengths(batch):
    return np.array([len(text) for text in batch.texts], float)


def remarking(remark):
    return {"remarks": lambda self, batch: [remark(batch, span) for span in batch.spans]}


def estimating(change):
    return {"predict": lambda self, features: Estimate(*change(*vars(Even.predict(self, features)).values()))}


def scaled_by_spread(self, training):
    with np.errstate(divide="ignore"):
        return {"factor": 1 / training.features.std(axis=0)}


def wiping(self, training):
    training.features[:] = 0
    return Even.fit(self, training)


def stashing(self, batch):
    STASH["mean"] = lengths(batch).mean()
    return {}


BROKEN = {
    "check_description": [
        (Length, {"name": "Length Ratio"}, "lower-case words"),
        (Length, {"__doc__": None}, "no docstring"),
        (Length, {"__annotations__": {"size": int}, "size": 1}, "does not describe 'size'"),
    ],
    "check_options": [
        (Length, {"__annotations__": {"size": int}, "size": option(0.5, "Size.")}, "a valid integer"),
        (Length, {"__annotations__": {"file": Path}, "file": option(Path("a"), "File.")}, "cannot hold"),
    ],
    "check_results": [
        (Length, {"columns": ("a", "b")}, r"shape \(20, 1\).* make \(20, 2\)"),
        (Length, {"columns": ("a", "a")}, "distinct names"),
        (Length, {"columns": "a"}, "distinct names"),
        (Length, {"extract": lambda self, batch: [1.0] * len(batch.spans)}, r"shape \(15, 1\)"),
        (Length, {"extract": lambda self, batch: batch.parses}, "uses_parser"),
        (Length, {"uses_parser": True}, "Pass one to the checks"),
        (Length, {"remarks": lambda self, batch: [Remarks()] * len(batch)}, "20 remarks for 15 pairs"),
        (Length, remarking(lambda *_: Remarks(doubts="Too short.")), "tuples of strings"),
        (Length, remarking(lambda *_: Remarks(matched=("Gap",))), "lower case"),
        (Length, remarking(lambda *_: Remarks(points=(Point("a gap", "good"),))), "verdicts"),
        (SameStart, {"score": lambda self, first, second: [0.5] * len(first)}, "NumPy array"),
        (SameStart, {"score": lambda self, first, _: np.full(len(first), np.nan)}, "can judge no pair"),
        (SameStart, {"explain": lambda self, first, second: "Because."}, "`explain`"),
        (Spaces, {"analyze": lambda self, texts: [Document()]}, "one `Document` for each"),
        (Spaces, {"analyze": lambda self, texts: [Document((it,)) for it in texts]}, "lower case"),
        (Spaces, {"analyze": lambda self, texts: [Document(["a"]) for _ in texts]}, "tuples"),
        (Spaces, {"analyze": lambda self, texts: [Document(negations=(0,)) for _ in texts]}, "positions"),
        (Spaces, {"analyze": lambda self, texts: [Document(arcs=(Arc(*"abc"),)) for _ in texts]}, "parses"),
        (Lines, {"read": lambda self, path: []}, "no pair"),
        (Lines, {"read": lambda self, path: [Pair(text="a", references="b", place="c")]}, "a tuple"),
        (Lines, {"read": lambda self, path: [Pair(text="a", references=("b",))]}, "`place`"),
        (Even, estimating(lambda values, shares: (values + 2, shares)), "integers from 0 to 1"),
        (Even, estimating(lambda values, shares: (values, 2 * shares)), "sum to 1"),
        (Even, estimating(lambda values, shares: (values, None)), "probabilities"),
        (Even, {"fit": wiping}, "changed the features"),
    ],
    "check_awkward_input": [
        (Length, {"extract": lambda self, batch: np.log(lengths(batch))}, r"gave \[-inf\] for ''"),
        (Length, {"extract": lambda self, batch: lengths(batch) / lengths(batch)}, "may_be_unknown"),
        (Length, remarking(lambda batch, span: Remarks(unreadable=batch.texts[span][0][0])), "out of range"),
        (
            Spaces,
            {"analyze": lambda self, texts: [Document((it.lower().strip("."),)) for it in texts]},
            "empty",
        ),
        (
            Lines,
            {"read": lambda self, path: [Pair(text=path.read_text()[0], references=("b",), place="c")]},
            "IndexError.* for a file that is empty",
        ),
        (
            Even,
            {
                "predicts": ("scores",),
                "fit": scaled_by_spread,
                "predict": lambda self, features: Estimate(features @ self.state["factor"]),
            },
            "finite scores",
        ),
    ],
    "check_determinism": [
        (Length, {"fit": lambda self, batch: {"mean": np.random.default_rng().random()}}, "second time"),
        (Length, {"extract": lambda self, batch: [hash(it) % 1000 for it in batch.texts]}, "crc32"),
        (Length, remarking(lambda *_: Remarks(doubts=(str(next(COUNTER)),))), "second time"),
        (
            Lines,
            {"read": lambda self, path: [Pair(text=str(next(COUNTER)), references=("b",), place="c")]},
            "second time",
        ),
    ],
    "check_batch_equals_rows": [
        (Length, {"extract": lambda self, batch: lengths(batch) - lengths(batch).mean()}, "on its own"),
        (Length, {"extract": lambda self, batch: lengths(batch) + 1e-6 * (len(batch) < 3)}, "`tolerance`"),
        (Length, remarking(lambda batch, span: Remarks(doubts=(str(span.start),))), "on its own"),
        (Spaces, {"analyze": lambda self, texts: [Document((str(len(texts)),)) for _ in texts]}, "its own"),
        (Even, estimating(lambda values, shares: (np.arange(len(values)) % 2, shares)), "on its own"),
    ],
    "check_gold_is_not_read": [
        (Length, {"extract": lambda self, batch: [it.gold == "correct" for it in batch.pairs]}, "had gold"),
        (Length, remarking(lambda batch, span: Remarks(unreadable=batch.pairs[0].gold or "")), "had gold"),
        (Length, {"fit": lambda self, batch: {"mean": len({it.gold for it in batch.pairs})}}, "with gold"),
    ],
    "check_saving_and_loading": [
        (Length, {"fit": lambda self, batch: {"mean": 2, "seen": set(batch.texts)}}, "has a set"),
        (
            Length,
            {
                "fit": lambda self, batch: {"known": dict.fromkeys(map(len, batch.texts), 1)},
                "extract": lambda self, batch: [self.state["known"].get(len(it), 0) for it in batch.texts],
            },
            "has the key",
        ),
        (Length, {"fit": stashing, "extract": lambda self, batch: lengths(batch) / STASH["mean"]}, "loaded"),
    ],
}


def variant(sound, **changes):
    return type("Variant", (sound,), {"__module__": __name__, "__doc__": "Changed."} | changes)


@pytest.fixture(autouse=True)
def _sample():
    Path("pairs.txt").write_text("a | b\nc | d\n")


@parametrize_with_checks([Length, SameStart(), Spaces, Lines, Even], path="pairs.txt")
def test_the_sound_plugins_pass(check):
    check()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("check", "sound", "changes", "message"),
    [(check, *case) for check, cases in BROKEN.items() for case in cases],
)
def test_a_check_catches_its_fault(check, sound, changes, message):
    with pytest.raises((AssertionError, IndexError), match=message) as failure:
        check_plugin(variant(sound, **changes), path="pairs.txt")
    assert failure.value.__notes__[0].endswith(f":{check}.")


def test_every_check_is_shown_to_fail():
    cases = parametrize_with_checks([Length]).args[1]
    assert [case.id for case in cases] == [f"length:{check}" for check in BROKEN]


def test_a_stated_tolerance_allows_that_much_and_no_more():
    def drifting(self, batch):
        return lengths(batch) + 1e-6 * (len(batch) < 3)

    check_plugin(variant(Length, extract=drifting, tolerance=2e-6))
    with pytest.raises(AssertionError, match="on its own"):
        check_plugin(variant(Length, extract=drifting, tolerance=5e-7))


@pytest.mark.parametrize(
    ("plugin", "inputs", "message"),
    [(Lines, {}, "as `path`"), (Length, {"pair": []}, r"not \['pair'\]"), (object(), {}, "has no role")],
)
def test_a_wrong_call_says_what_to_pass(plugin, inputs, message):
    with pytest.raises((AssertionError, TypeError), match=message):
        check_plugin(plugin, **inputs)
