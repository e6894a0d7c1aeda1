from collections import Counter

import pytest

from rtefw.plugin import Pair, RtefwError
from rtefw_plugins.readers.sts import Sts

INPUT = '"Hi," he said.\tHe spoke.\nA dog runs.\tA cat sleeps.\n'


def test_a_split_for_each_set(source):
    files = {"STS.input.surprise.OnWN.txt": INPUT, "STS.gs.surprise.OnWN.txt": "4.250\n0\n"}
    pairs = Sts().read(source(files | {"STS.gs.ALL.txt": "1\n", "STS.input.new.txt": "a\tb\n"}))
    assert pairs == [
        Pair(text="a", references=("b",), split="new"),
        Pair(text='"Hi," he said.', references=("He spoke.",), gold=4.25, split="OnWN"),
        Pair(text="A dog runs.", references=("A cat sleeps.",), gold=0.0, split="OnWN"),
    ]


@pytest.mark.parametrize(
    ("scores", "golds"), [("4,5\r\n1\r\n\r\n", [4.5, 1]), ("\n1\n", [None, 1]), ("4\n\n", [4, None])]
)
def test_one_input_file_finds_its_scores(folder, scores, golds):
    path = folder({"STS.input.X.txt": INPUT, "STS.gs.X.txt": scores}) / "STS.input.X.txt"
    assert [pair.gold for pair in Sts().read(path)] == golds


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"readme.txt": ""}, "there is no STS.input"),
        ({"STS.input.X.txt": "\n"}, "the file is empty"),
        ({"STS.input.X.txt": INPUT + "no tab\n"}, "line 3: this is not two sentences"),
        ({"STS.input.X.txt": INPUT, "STS.gs.X.txt": "1\n"}, "1 scores for 2 pairs"),
        ({"STS.input.X.txt": INPUT, "STS.gs.X.txt": "1\n2\n3\n"}, "3 scores for 2 pairs"),
        ({"STS.input.X.txt": INPUT, "STS.gs.X.txt": "1\nhigh\n"}, r"gs\.X\.txt, line 2: 'high' is not a"),
        ({"test/STS.input.X.txt": INPUT, "train/STS.input.X.txt": "a\tb"}, "another set named X"),
    ],
)
def test_faults_are_named(folder, files, message):
    with pytest.raises(RtefwError, match=message):
        Sts().read(folder(files))


def test_the_sets_of_2012(real):
    pairs = Sts().read(real("sts-2012"))
    counts = {"MSRpar": 750, "MSRvid": 750, "OnWN": 750, "SMTeuroparl": 459, "SMTnews": 399}
    assert Counter(pair.split for pair in pairs) == counts
    assert all(0 <= pair.gold <= 5 for pair in pairs)
