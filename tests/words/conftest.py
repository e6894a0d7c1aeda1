import numpy as np
import pytest

from rtefw.plugin import Source
from rtefw_plugins.words.encoder import EncoderCosine
from rtefw_plugins.words.pairs import WordPairs

SMALL_THESAURUS = """\
Aa01A01= 人 人士
Aa01A02= 人类 全人类
Aa01B01# 老人 小孩
Aa02A01= 我 咱 狗
Ab01A01@ 男人
Bi07A01= 猪 豚
Bi07B01= 狗 犬
Bi07B02= 猎狗 猎犬
Bi07B05@ 母狗
Bi08A01@ 猫
Bp01A01= 后 後
Dj05A14# 美元 日元
Dj05A15= 皇后 后
"""


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes under a name, and gives its `Source`."""

    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Source(str(tmp_path / name))

    return write


@pytest.fixture
def thesaurus(write):
    return write("small.txt", SMALL_THESAURUS)


@pytest.fixture
def words():
    """The words of the small thesaurus."""
    return list(dict.fromkeys(word for line in SMALL_THESAURUS.splitlines() for word in line.split()[1:]))


@pytest.fixture
def vectors(write, words):
    """A vector for each word of the small thesaurus but 豚, and for 电脑."""
    known = [word for word in [*words, "电脑"] if word != "豚"]
    rows = np.random.default_rng(0).normal(0.4, 1, (len(known), 8))
    return write(
        "small.vec", "".join(f"{w} {' '.join(map(str, r))}\n" for w, r in zip(known, rows, strict=True))
    )


@pytest.fixture
def rated(real):
    """The first words, second words and gold of a real set."""

    def rated(stem):
        pairs = list(WordPairs().read(real("word-pairs") / f"{stem}.tsv"))
        return [p.text for p in pairs], [p.references[0] for p in pairs], np.array([p.gold for p in pairs])

    return rated


@pytest.fixture
def real_encoder(hub_model):
    return lambda model: EncoderCosine(model=hub_model(model))
