"""How Chinese negates: mostly by a character that a dictionary glues to its neighbours."""

import re

NEGATION_WORDS = ("不", "没", "没有", "无", "无法", "无需", "无须", "非", "未", "否", "别", "勿", "毋")

# 不 and 没 negate wherever they stand, but for these.
_NO_NEGATION = re.compile(
    "不仅|不但|不光|不只|不止|不单|不管|不论|不过|不然|不断|不停|不时|不久|不错|不少|不同|不妨|不禁|不免|不愧|不料"
    "|不得不|不得已|不得了|不外乎|不经意|不等式|不定式|不定积分|不动产|不动点|不锈钢|不丹|不列颠|要不"
    "|差不多|对不起|了不起|恨不得|巴不得|怪不得|说不定|没错|没收|没落|没准"
)
# The two ways of asking: 是不是, 有没有.
_EITHER_WAY = re.compile(r"(.)[不没]\1")
_ADVERB = "[并绝决毫从尚也都还就而却若]"
_PARTS = (
    re.compile(rf"({_ADVERB}?)(没有|无法|无需|无须|不|没)(.*)"),
    # 看不懂, 连不上
    re.compile("(.)(不)(.)"),
    # 无, 非 and 未 more often make words of their own, such as 无穷, 非常 and 未来.
    re.compile(rf"({_ADVERB})([无非未])(.*)"),
    re.compile("()(无)(关|效|用|力|从|意义)"),
    re.compile("()(未)(必|能|曾|经|满|见|有|知)"),
)


def split_negation(word: str) -> list[str]:
    """The word, with any negation that it holds set apart: 不能 is 不 and 能, but 不仅 is whole."""
    if not _NO_NEGATION.search(word) and not _EITHER_WAY.search(word):
        for pattern in _PARTS:
            if parts := pattern.fullmatch(word):
                return list(filter(None, parts.groups()))
    return [word]
