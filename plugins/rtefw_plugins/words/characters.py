"""Backends that need nothing but the words' characters."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from rtefw.plugin import Floats, Similarity
from rtefw_plugins.language.script import simplified
from rtefw_plugins.words.spelling import distinct

_NEGATING_PREFIXES = tuple("不无非未没")
_OPPOSITE_CHARACTERS = """
    大小 多少 高低 高矮 长短 宽窄 厚薄 深浅 粗细 远近 轻重 快慢 早晚 早迟 新旧 老少 老幼 胖瘦 强弱 软硬
    松紧 冷热 冷暖 寒暑 干湿 明暗 亮暗 黑白 浓淡 稀稠 疏密 曲直 动静 忙闲 难易 繁简 空满 虚实 真假 真伪
    好坏 优劣 善恶 美丑 对错 正误 是非 正邪 正反 正负 贫富 穷富 贵贱 苦甜 苦乐 悲喜 悲欢 哀乐 悲乐 爱恨
    褒贬 荣辱 祸福 吉凶 安危 利弊 利害 益害 智愚 勤懒 勇怯 雅俗 公私 敌友 主客 男女 雌雄 父母 夫妻 阴阳
    昼夜 日夜 古今 上下 左右 前后 先后 内外 里外 东西 南北 首尾 始终 顶底 升降 涨跌 涨落 起落 增减 加减
    伸缩 扩缩 进退 进出 出入 来去 开关 开闭 分合 聚散 离合 断续 买卖 收发 收支 供求 问答 攻守 攻防 胜败
    胜负 输赢 成败 得失 盈亏 赚赔 生死 死活 存亡 兴衰 盛衰 奖罚 赏罚 推拉 沉浮 呼吸 哭笑 睡醒 迎送 取舍
    同异 有无 顺逆
"""
_OPPOSITES = {form for pair in _OPPOSITE_CHARACTERS.split() for form in (pair, pair[::-1])}


class CharacterBackend(Similarity):
    """A backend on two strings, in simplified script and lower case. Only an empty word is unknown."""

    @abstractmethod
    def compare(self, first: str, second: str) -> float: ...

    def score(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        words, a, b = distinct(first, second)
        forms = np.array(list(map(_plain, words)), object)
        pairs = zip(forms[a], forms[b], strict=True)
        return np.array([self.compare(x, y) if x and y else np.nan for x, y in pairs], float)


class CharacterOverlap(CharacterBackend):
    """Share of their characters that two words have in common.

    Dice's coefficient of the two sets of characters, whatever their script or case.
    """

    name = "character-overlap"

    def compare(self, first: str, second: str) -> float:
        a, b = set(first), set(second)
        return 2 * len(a & b) / (len(a) + len(b))

    def explain(self, first: str, second: str) -> list[str]:
        shared = [character for character in dict.fromkeys(_plain(first)) if character in _plain(second)]
        return [f"Shared characters: {' '.join(shared) or 'none'}"]


class Polarity(CharacterBackend):
    """0 for Chinese words that are written like antonyms, else 1.

    Vectors and Cilin both put antonyms close together, and this signal lets a learner part them. It is 0
    where one word has a character whose opposite only the other has (降低, 提高), from a list of common
    opposites, or where they share a character and just one begins with 不, 无, 非, 未 or 没 (合法, 非法).
    """

    name = "polarity"

    def compare(self, first: str, second: str) -> float:
        return float(not _contrast(first, second))

    def explain(self, first: str, second: str) -> list[str]:
        contrast = _contrast(_plain(first), _plain(second))
        return [f"Written like antonyms: {contrast}" if contrast else "Not written like antonyms."]


def _plain(word: str) -> str:
    return "".join(simplified(word).casefold().split())


def _contrast(first: str, second: str) -> str:
    for a in first:
        for b in second:
            if a + b in _OPPOSITES and a not in second and b not in first:
                return f"{a} against {b}"
    is_one_negated = first.startswith(_NEGATING_PREFIXES) != second.startswith(_NEGATING_PREFIXES)
    return "one is negated" if is_one_negated and not set(first).isdisjoint(second) else ""
