from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import command

from rtefw import RtefwError
from rtefw.engine.features import extraction
from rtefw.engine.features.extraction import COMPUTED, Extraction
from rtefw.engine.features.preparation import Preparation
from rtefw.plugin import Extractor, Pair, PairMetric, Similarity, Source
from rtefw_plugins.analyzers.english import English
from rtefw_plugins.strings.counts import Dice, MatchCount, WordOverlap

PLAIN = Preparation(English(), None, "answer", "max")
PAIRS = [
    Pair(
        text="the gap",
        references=("a gap in the path", "no", "gap"),
        question="Why no light?",
        gold="correct",
    ),
    Pair(
        text="no idea",
        references=("the gap",),
        question="Why no light?",
        gold="non_domain",
        place="a.csv, line 3",
    ),
]
CALLS = []


class Counted(Extractor):
    name = "counted"
    factor: int = 1
    lexicon: Source | None = None

    def extract(self, batch):
        CALLS.append([pair.gold for pair in batch.pairs])
        return [len(t.words) * self.factor for t in batch.documents[0]]


@pytest.fixture(autouse=True)
def _counted(install):
    install(Counted)
    CALLS.clear()


def extract(extractor, pairs=PAIRS, preparation=PLAIN, cached=False):
    return (
        Extraction(preparation, COMPUTED if cached else None)
        .extract({"it": extractor}, pairs)["it"][:, 0]
        .tolist()
    )


@pytest.mark.parametrize(
    ("rule", "count"), [("max", 2), ("min", 0), ("mean", 1), ("first", 2), ("closest", 1)]
)
def test_several_references_are_combined_by_the_rule(rule, count):
    assert extract(MatchCount(), preparation=replace(PLAIN, references=rule)) == [count, 0]


@pytest.mark.parametrize("rule", ["max", "min", "mean"])
def test_an_unknown_value_is_passed_over_and_never_becomes_zero(rule):
    class OneWord(Similarity):
        name = "one-word"

        def score(self, first, second):
            return np.array([0.5 if word == "gap" else np.nan for word in second])

    np.testing.assert_equal(extract(OneWord(), preparation=replace(PLAIN, references=rule)), [0.5, np.nan])


def test_the_question_may_come_before_the_answer():
    assert extract(Counted(), preparation=replace(PLAIN, text="question+answer")) == [5, 5]


def test_each_distinct_text_is_analysed_once_for_all_extractors():
    seen = []

    class Watched(English):
        def analyze(self, texts):
            seen.extend(texts)
            return super().analyze(texts)

    Extraction(replace(PLAIN, analyzer=Watched())).extract({"a": Dice(), "b": WordOverlap()}, PAIRS)
    assert sorted(seen) == ["a gap in the path", "gap", "no", "no idea", "the gap"]


def test_extractors_never_see_the_gold():
    extract(Counted())
    assert CALLS == [[None] * 4]


def test_batch_boundaries_change_nothing(monkeypatch):
    whole = extract(Dice(), PAIRS * 3)
    monkeypatch.setattr(extraction, "_PAIRS_PER_BATCH", 4)
    assert extract(Dice(), PAIRS * 3, cached=True) == whole


@pytest.mark.parametrize(
    ("values", "message"),
    [([1, 2], r"shape \(2, 1\), where \(4, 1\)"), ([1, 1, 1, np.nan], r"a.csv, line 3: .* gave \[nan\]")],
)
def test_wrong_values_name_the_extractor(values, message):
    class Faulty(Extractor):
        name = "faulty"

        def extract(self, batch):
            return values

    with pytest.raises(RtefwError, match=message):
        extract(Faulty())


def test_the_parser_is_out_of_reach_unless_declared():
    class Sly(PairMetric):
        name = "sly"
        compare = None

        def extract(self, batch):
            return batch.parses

    with pytest.raises(RtefwError, match="uses_parser"):
        extract(Sly(), preparation=replace(PLAIN, parser=English()))


def test_a_second_extraction_comes_from_the_cache():
    assert extract(Counted(), cached=True) == extract(Counted(), cached=True) == [2, 2]
    assert len(CALLS) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"extractor": Counted(factor=2)},
        {"pairs": [replace(PAIRS[0], text="gap"), PAIRS[1]]},
        {"pairs": [replace(PAIRS[0], references=("gap",)), PAIRS[1]]},
        {"pairs": [replace(PAIRS[0], domain="physics"), PAIRS[1]]},
        {"preparation": replace(PLAIN, analyzer=English(drop_stop_words=True))},
        {"preparation": replace(PLAIN, text="question+answer")},
        {"preparation": replace(PLAIN, references="min")},
    ],
)
def test_a_change_to_any_input_misses_the_cache(change):
    extract(Counted(), cached=True)
    extract(**{"extractor": Counted()} | change, cached=True)
    assert len(CALLS) == 2


def test_a_change_to_a_resource_or_the_version_misses_the_cache(monkeypatch):
    extractor = Counted(lexicon=Source("lexicon.txt"))
    for content in ("old", "old", "newer"):
        Path("lexicon.txt").write_text(content)
        extract(extractor, cached=True)
    monkeypatch.setattr(Counted, "version", 2)
    extract(extractor, cached=True)
    assert len(CALLS) == 3


def test_an_edit_to_a_plugins_helper_module_misses_the_cache():
    Path("edited").mkdir()
    Path("edited/__init__.py").write_text(
        "from rtefw.plugin import *\nfrom edited.helper import VALUE\n"
        "class Constant(PairMetric):\n    name = 'constant'\n    def compare(self, t, h): return VALUE\n"
        "@hookimpl\ndef rtefw_register(register): register(Constant)\n"
    )
    info = Path("edited-1.0.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: edited\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[rtefw]\nedited = edited\n")
    options = ["--set", "features=constant", "--set", "learner=logistic", "--set", "export_features=csv"]
    for value in ("7.0", "1234.0"):
        Path("edited/helper.py").write_text(f"VALUE = {value}")
        assert command("run", "quickstart", *options, "--set", "ways=2", "--out", "out").returncode == 0
        assert Path("out/features/science-train.csv").read_text().splitlines()[1].endswith(value)


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-40], lambda data: b"", lambda data: data[:180] + b"x" + data[181:]]
)
def test_a_damaged_entry_is_computed_again(damage):
    extract(Counted(), cached=True)
    [entry] = Path("cache/computed").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert extract(Counted(), cached=True) == [2, 2]
    assert len(CALLS) == 2


def test_an_interrupted_write_leaves_no_entry(monkeypatch):
    def die(file, **arrays):
        file.write(b"PK")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(np, "savez", die)
        with pytest.raises(KeyboardInterrupt):
            extract(Counted(), cached=True)
    assert list(Path("cache/computed").iterdir()) == []


def test_two_runs_at_once_share_a_cache():
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: command("run", "quickstart", "--set", "learner=logistic"), range(2)))
    assert [run.returncode for run in runs] == [0, 0]
    first, second = (path.read_bytes() for path in Path("runs").glob("*/predictions.csv"))
    assert first == second
