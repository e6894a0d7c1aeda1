from pathlib import Path

import pytest

from rtefw.plugin import Download, RtefwError, Source
from rtefw_plugins.words.pairs import RATED_SETS, WordPairs

EXPECTED = [("狗", "犬", 4.0), ("NA", "美元", 0.5)]
LAYOUTS = {
    "plain": "狗\t犬\t4\nNA\t美元\t0.5\n",
    "commas": "\ufeff狗,犬,4\r\n\r\nNA, 美元, .5",
    "full-width commas": "狗，犬，4\nNA，美元，0.5\n",
    "decimal commas": "狗;犬;4\nNA;美元;0,5\n",
    "spaces": "狗  犬 4\nNA\u3000美元 0.5\n",
    "any header": "one\tother\tHuman (mean)\n狗\t犬\t4\nNA\t美元\t0.5\n",
    "named columns": "Score,Word 2,Word 1\n4,犬,狗\n0.5,美元,NA\n",
    "titles": "My word list,,\n实验一,,\nword1,word2,score\n狗,犬,4\nNA,美元,0.5\n",
    "a title over any header": "实验一\none\tother\trating\n狗\t犬\t4\nNA\t美元\t0.5\n",
    "spaces and decimal commas": "狗 犬 4,0\nNA 美元 0,5\n",
    "an id before the rating": "word1,word2,id,rating\n狗,犬,7,4\nNA,美元,8,0.5\n",
    "one other column": "id,people,word1,word2\n7,4,狗,犬\n8,0.5,NA,美元\n",
    "numbered rows": "1,狗,犬,4\n2,NA,美元,0.5\n",
    "numbered rows and any header": "nr,one,other,mean\n1,狗,犬,4\n2,NA,美元,0.5\n",
    "a repeated header": "word1,word2,score\n狗,犬,4\nword1,word2,score\nNA,美元,0.5\n",
    "WordSim-353": "Word 1,Word 2,Human (mean),1,2\n狗,犬,4,4,4\nNA,美元,0.5,0,1\n",
    "SimLex-999": "word1\tword2\tPOS\tSimLex999\n狗\t犬\tN\t4\nNA\t美元\tN\t0.5\n",
    "PKU-500": "ID\tword1\tword2\tscore\n3322\t狗\t犬\t4\n6773\tNA\t美元\t0.5\n",
    "COS960": "狗 犬 4.0 4 4 4\nNA 美元 0.5 0 1 0.5\n",
    "Multi-SimLex": "ID\tSIMLEX_IDS\tENGLISH\tCHINESE_IN_SOURCE\tCHINESE_SCORE\n"
    "a\t10:2 9:1\tdog\t美元 狗\t0.5 4.0\nb\t9:2\thound\t犬\t4.0\nc\t10:1\tnot known\tNA\t0.5\n",
}


def read(source):
    return [(pair.text, *pair.references, pair.gold) for pair in WordPairs().read(source.locate())]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_pairs(layout, write):
    source = write("pairs.tsv", LAYOUTS[layout])
    assert read(source) == EXPECTED
    assert list(WordPairs(scores=False).words(source.locate())) == [pair[:2] for pair in EXPECTED]


@pytest.mark.parametrize("header", ["", "word1\tword2\n", "词语1\t词语2\n"])
def test_scores_may_be_absent(header, write):
    source = write("pairs.tsv", header + "狗\t犬\nice cream\tcake\n")
    assert read(source) == [("狗", "犬", None), ("ice cream", "cake", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("word1,word2,judge1,judge2\n狗,犬,4,1\n", "line 1: several columns could be the rating"),
        ("狗\t犬\t4\n猫\n", "line 2: there are not two words"),
        ("狗\t犬\t4\n猫\t\t3\n", "line 2: there are not two words"),
        ("狗\t犬\t4x\n", "line 1: '4x' is not a number"),
        ("狗\t犬\t4\n猫\t狗\tnan\n", "line 2: 'nan' is not a number"),
        ("狗\t犬\tn/a\n猫\t狗\t4\n", "line 1: 'n/a' is not a number"),
        (LAYOUTS["Multi-SimLex"].replace("美元 狗", "美元"), "line 2: the lists"),
        (LAYOUTS["Multi-SimLex"].replace("9:2", "8:2"), "pair 8 lacks"),
    ],
)
def test_a_faulty_table_is_refused(text, message, write):
    with pytest.raises(RtefwError, match=message):
        read(write("pairs.tsv", text))


def test_the_rated_sets_are_downloaded_unless_they_are_supplied(monkeypatch, write):
    published = dict(zip(RATED_SETS.values(), ["PKU-500", "COS960", "Multi-SimLex"], strict=True))

    def save_in(download, folder):
        return write(folder / download.url.rpartition("/")[2], LAYOUTS[published[download]]).locate()

    monkeypatch.setattr(Download, "save_in", save_in)
    for stem in ("zh-pku500", "zh-cos960", "zh-multisimlex"):
        assert read(Source(f"word-pairs/{stem}.tsv")) == EXPECTED

    Path("data/word-pairs").mkdir(parents=True)
    write("data/word-pairs/zh-pku500.tsv", "猫\t狗\t3\n")
    monkeypatch.setenv("RTEFW_DATA", "data")
    assert read(Source("word-pairs/zh-pku500.tsv")) == [("猫", "狗", 3)]


@pytest.mark.parametrize(("stem", "size"), [("zh-pku500", 500), ("zh-cos960", 960), ("zh-multisimlex", 1888)])
def test_real_sets(stem, size, rated):
    assert len(rated(stem)[2]) == size


def test_a_given_encoding_is_used_without_a_guess(tmp_path, caplog):
    file = tmp_path / "pairs.csv"
    file.write_bytes("café,thé,3\n".encode("mac-roman"))
    assert list(WordPairs(encoding="mac-roman").words(file)) == [("café", "thé")]
    assert not caplog.records
