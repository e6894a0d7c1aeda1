from pathlib import Path

import pytest

THESAURUS = """\
Aa01A01= 医生 大夫
Aa01A02@ 护士
Ab01A01= 老师 教师
Bi07B01= 狗 犬
Bi07B02= 猎狗 猎犬
Bi08A01@ 猫
Dj05A14# 美元 日元
Dj05A15= 钱 =钱
"""


@pytest.fixture
def small_cilin(tmp_path, monkeypatch):
    """A few lines stand in for the resource `cilin`."""
    folder = tmp_path / "data" / "cilin"
    folder.mkdir(parents=True)
    (folder / "cilin.txt").write_text(THESAURUS, encoding="utf-8")
    monkeypatch.setenv("RTEFW_DATA", str(folder.parent))


@pytest.fixture
def demo():
    """The folder of the data of `quickstart-words`."""
    return Path(__file__).parents[2] / "recipes" / "data"
