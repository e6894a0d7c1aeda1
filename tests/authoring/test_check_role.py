"""A check may be listed under `checks` or `features`, and an extractor that makes remarks under `checks`."""

import json

import pytest
from support import command, small_recipe

import rtefw
from rtefw import PairFeatures, RtefwError
from rtefw.engine.recipe.load import load_recipe
from rtefw.plugin import Check, Extractor, LearnsFrom, Pair, Remarks, option
from rtefw.testing import check_plugin

DOUBT = "It is longer than any training answer."
ANSWERS = ["a gap", "a gap " * 200]


def remarks_on_length(plugin, batch):
    limit = plugin.state["longest"] * plugin.times
    return [Remarks(doubts=(DOUBT,) * (len(batch.answers[span.start]) > limit)) for span in batch.spans]


class TooLong(Check):
    """Doubts an answer that is longer than any in training."""

    name = "too-long"
    learns_from = LearnsFrom.TEXTS
    times: int = option(1, "A multiple of the longest.", ge=1)
    remarks = remarks_on_length

    def fit(self, batch):
        return {"longest": max(map(len, batch.answers))}


class TooLongExtractor(Extractor):
    """The same remarks from an extractor."""

    name = "too-long"
    learns_from = LearnsFrom.TEXTS
    times: int = option(1, "A multiple of the longest.", ge=1)
    remarks = remarks_on_length
    fit = TooLong.fit

    def extract(self, batch):
        return [0] * len(batch)


@pytest.mark.parametrize("key", ["checks", "features"])
@pytest.mark.parametrize("plugin", [TooLong, TooLongExtractor])
def test_either_role_remarks_from_either_key_after_saving(plugin, key):
    rtefw.register(plugin)
    folder = rtefw.run(small_recipe(), settings={f"{key}.too-long.times": 2}).folder / "models" / "mine-3way"
    manifest = json.loads((folder / "model.json").read_bytes())
    assert manifest[key]["too-long"] == {"name": "too-long", "times": 2}
    assert ("too-long" in manifest["columns"]) == (key == "features")
    explained = rtefw.load(folder).explain([Pair(text=text, references=("a gap",)) for text in ANSWERS])
    assert [remarks.doubts for remarks in explained.remarks] == [(), (DOUBT,)]


def test_among_features_a_check_gives_1_where_it_objects():
    rows = [(answer, ["a gap", "no path"]) for answer in ANSWERS]
    features = PairFeatures(TooLong)
    assert features.fit(rows[:1]).transform(rows).tolist() == [[0], [1]]
    assert features.get_params()["too-long__times"] == 1
    features.set_params(**{"too-long__times": 1000})
    assert features.fit(rows[:1]).transform(rows).tolist() == [[0], [0]]


def test_the_built_in_checks_have_the_role():
    checks = load_recipe("grader-light").checks.values()
    assert checks
    assert all(isinstance(check, Check) and not isinstance(check, Extractor) for check in checks)
    assert command("plugins", "language").stdout.startswith("language (check from rtefw")


def test_another_role_is_refused_as_a_check():
    with pytest.raises(RtefwError, match=r"checks\.svm: 'svm' has the role learner"):
        load_recipe(small_recipe(checks=["svm"]))


def test_the_kit_takes_a_check():
    class Counting(TooLong):
        """Depends on the other answers."""

        def remarks(self, batch):
            return [Remarks(doubts=(str(len(batch.spans)),))] * len(batch.spans)

    check_plugin(TooLong)
    with pytest.raises(AssertionError, match="on its own"):
        check_plugin(Counting)
