import math
import random
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from rtefw.plugin import RtefwError, Source
from rtefw_plugins.words.cilin.measures import CilinChen, CilinDepth, CilinPeng, CilinTian, CilinZhu

MEASURES = [CilinDepth, CilinTian, CilinZhu, CilinChen, CilinPeng]
CUTS = (0, 1, 2, 4, 5, 7)


def one(backend, first, second):
    return backend.score([first], [second])[0]


def by_the_formula(measure, a, b, groups):
    """The score of two codes, from their strings alone."""
    d = max(level for level, cut in enumerate(CUTS) if a[:cut] == b[:cut])
    below = [code for code in groups if code.startswith(a[: CUTS[d]])]
    related = 0.5 if d == 5 and a.endswith("#") else 1
    if measure is CilinDepth:
        return math.sin(math.pi * d / 10)
    if measure is CilinPeng:
        entries = sum(len(groups[code]) for code in below)
        return related * max(1 - math.log(entries + 1) / math.log(sum(map(len, groups.values()))), 0)
    if d == 5:
        return related
    children = sorted({code[: CUTS[d + 1]] for code in below})
    n, k = len(children), abs(children.index(a[: CUTS[d + 1]]) - children.index(b[: CUTS[d + 1]]))
    if measure is CilinTian:
        return [0.65, 0.8, 0.9, 0.96][d - 1] * math.cos(n * math.pi / 180) * (n - k + 1) / n if d else 0.1
    if measure is CilinZhu:
        return (1.05 - 0.05 * [18, 13, 8, 3, 1][d]) * math.sqrt(math.exp(-k / (2 * n)))
    w = [8, 6, 4, 1.5, 0.5]
    return (sum(w[:d]) + 0.9) / (sum(w[:d]) + 0.9 + 2 * sum(w[d:]) + w[d] * k / n)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("seed", range(3))
def test_scores_follow_the_formulas_on_a_shuffled_random_tree(measure, seed, write):
    generator = random.Random(seed)
    codes = generator.sample(list(product("ABD", "ac", ["01", "02", "07"], "ABC", ["01", "03", "04"])), 60)
    words = [f"w{number}" for number in range(40)]
    groups = {"".join(code) + generator.choice("=#"): generator.sample(words, 2) for code in codes}
    file = write("tree.txt", "\n".join(" ".join([code, *group]) for code, group in groups.items()))
    senses = {word: [code for code in groups if word in groups[code]] for word in words}
    pairs = list(product([word for word in words if senses[word]], repeat=2))[::5]
    expected = [
        1 if a == b else max(by_the_formula(measure, *two, groups) for two in product(senses[a], senses[b]))
        for a, b in pairs
    ]
    assert measure(thesaurus=file).score(*zip(*pairs, strict=True)) == pytest.approx(expected)


@pytest.mark.parametrize("measure", MEASURES)
def test_related_words_score_below_synonyms_except_by_depth(measure, thesaurus):
    related, synonyms = measure(thesaurus=thesaurus).score(["美元", "狗"], ["日元", "犬"])
    assert related == synonyms == 1 if measure is CilinDepth else related < synonyms


def test_traditional_script_is_tried_only_after_the_word_as_typed(thesaurus):
    depth = CilinDepth(thesaurus=thesaurus)
    assert one(depth, "貓", "獵犬") == one(depth, "猫", "猎犬")
    assert one(CilinPeng(thesaurus=thesaurus), "貓", "猫") == 1
    assert one(depth, "后", "皇后") == 1
    assert one(depth, "後", "皇后") == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\u3000\n\n"])
def test_a_thesaurus_is_read_however_it_was_saved(encoding, ending, thesaurus, words, write, caplog):
    text = Path(thesaurus.location).read_text("utf-8").replace("狗 犬", "狗\u3000犬").replace("\n", ending)
    saved = CilinChen(thesaurus=write("saved.txt", text.encode(encoding)))
    assert saved.vocabulary() == words
    assert not caplog.records
    assert np.array_equal(
        saved.score(words, words[::-1]), CilinChen(thesaurus=thesaurus).score(words, words[::-1])
    )


def test_additions_join_groups_and_make_new_ones(thesaurus, write):
    additions = write("mine.txt", "Bi08A01= 猫咪\nBi08A02# 橘猫 狸花猫\nBi07B01= 汪星人\n")
    zhu = CilinZhu(thesaurus=thesaurus, additions=(additions,))
    assert zhu.score(["猫", "橘猫", "汪星人"], ["猫咪", "狸花猫", "犬"]).tolist() == [1, 0.5, 1]
    assert one(zhu, "橘猫", "猫") == pytest.approx(math.exp(-1 / 8))
    assert math.isnan(one(CilinZhu(thesaurus=thesaurus), "猫", "猫咪"))


def test_an_edited_thesaurus_is_read_again(write):
    assert one(CilinDepth(thesaurus=write("t.txt", "Aa01A01= a b")), "a", "b") == 1
    assert one(CilinDepth(thesaurus=write("t.txt", "Aa01A01@ a\nBa01A01@ b")), "a", "b") == 0


def test_a_folder_means_its_cilin_txt(write, tmp_path):
    write("other.txt", "Aa01A01= c d")
    write("another.txt", "Aa01A01= e f")
    with pytest.raises(RtefwError, match=r"holds no cilin\.txt"):
        CilinDepth(thesaurus=Source(str(tmp_path))).vocabulary()
    write("cilin.txt", "Aa01A01= a b")
    assert CilinDepth(thesaurus=Source(str(tmp_path))).vocabulary() == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no groups"), ("Aa01A01= a\n狗 犬", "line 2"), ("Aa01A01 a b", "line 1"), ("Aa01A01=", "line 1")],
)
def test_a_faulty_thesaurus_is_refused(text, message, write):
    with pytest.raises(RtefwError, match=message):
        one(CilinDepth(thesaurus=write("bad.txt", text)), "a", "b")


def test_explain_gives_the_senses_and_their_ancestor(thesaurus):
    chen = CilinChen(thesaurus=thesaurus)
    assert chen.explain("狗", "貓") == [
        "狗: Aa02A01= Bi07B01=",
        "貓 (as 猫): Bi08A01@",
        "Senses chosen: Bi07B01= (synonyms: 狗 犬) and Bi08A01@ (a word alone: 猫)",
        "Common ancestor: Bi, at depth 2",
    ]
    assert chen.explain("美元", "猫")[-1] == "Common ancestor: the root, at depth 0"
    assert chen.explain("狗", "电脑")[-1] == "电脑 is not in Cilin."


def test_scoring_imports_nothing_heavy(thesaurus):
    program = f"""
import sys
from rtefw.plugin import Source
from rtefw_plugins.words.cilin.measures import CilinChen
CilinChen(thesaurus=Source({thesaurus.location!r})).score(["a"], ["b"])
assert not {{"numba", "scipy", "torch", "spacy"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("measure", "pearson"), list(zip(MEASURES, [0.854, 0.530, 0.839, 0.856, 0.840], strict=True))
)
def test_mc30(measure, pearson, real, rated):
    real("cilin")
    first, second, gold = rated("zh-mc30")
    assert np.corrcoef(measure().score(first, second), gold)[0, 1] == pytest.approx(pearson, abs=0.005)


@pytest.mark.parametrize("name", ["cilin.txt", "cilin-utf8-crlf.txt", "cilin-revised.txt"])
def test_published_copies(name, real, skip_without):
    if not (file := real("cilin") / name).exists():
        skip_without(name)
    depth = CilinDepth(thesaurus=Source(str(file)))
    assert (depth.cilin.nodes.max(axis=1) + 1)[[1, 2, 3, 5]].tolist() == [12, 95, 1428, 17817]
    assert len(depth.vocabulary()) == pytest.approx(77456, abs=0 if "revised" not in name else 50)
    # These two head unrelated lines with the same code.
    assert one(depth, "灰心", "计划") < one(depth, "灰心", "扫兴") < one(depth, "灰心", "泄气") == 1
    assert one(depth, "明矾", "白矾") == 1
