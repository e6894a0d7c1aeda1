"""Chinese words and negation words."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rtefw.plugin import Analyzer, Document, option
from rtefw_plugins.analyzers.english import tokenize
from rtefw_plugins.language.script import HAN, OPENCC, simplified
from rtefw_plugins.language.word_sets import word_set

_HAN_RUN = re.compile(f"([{HAN}]+)")
# Not NFKC, which would turn 10² into 102. The full-width comma stays, so that 1，2 is not one number.
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) != "，"}

# No negation, word of place or number: they can decide an answer.
_STOP_WORDS = word_set(
    """的 地 得 了 着 过 吗 呢 吧 啊 是 为 在 和 与 及 或 或者 而 而且 且 并 并且 但 但是 也 都 就 则 即 还 又
    所以 因为 因此 由于 如果 若 那么 这 那 这个 那个 这些 那些 这样 这种 该 此 其 之 所 我 我们 你 他 它
    它们 他们 把 被 将 对 对于 从 以 于 个 会 能 可 可以 要 等"""
)

_NEGATION_WORDS = ("不", "没", "没有", "无", "无法", "无需", "无须", "非", "未", "否", "别", "勿", "毋")

# jieba's dictionary joins a negating character to its neighbours. 不 and 没 negate in all words but these.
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


class Chinese(Analyzer):
    """Chinese words in simplified script, cut by jieba's dictionary, with negation set apart.

    Traditional script and full-width letters are converted first. Latin words, numbers and formulas are cut
    as `english` cuts them, and punctuation is dropped. 不能 becomes 不 能, and 并非 becomes 并 非. Words that
    only look negative stay whole and do not negate: 不仅, 不同, 非常, 无穷, 未来, 是不是.
    """

    name = "chinese"
    requires = (*OPENCC, "rjieba")

    drop_stop_words: bool = option(False, "Leave out particles, pronouns, auxiliaries and conjunctions.")
    negation_words: tuple[str, ...] = option(_NEGATION_WORDS, "The words that negate.")

    def analyze(self, texts: Sequence[str]) -> Iterable[Document]:
        negating = set(map(simplified, self.negation_words))
        dropped = _STOP_WORDS if self.drop_stop_words else ()
        for text in texts:
            tokens = tuple(_tokens(text))
            words = tuple(token for token in tokens if token not in dropped)
            negations = (position for position, token in enumerate(tokens) if token in negating)
            yield Document(tokens, words, tuple(negations))


def _tokens(text: str) -> Iterator[str]:
    import rjieba

    for number, run in enumerate(_HAN_RUN.split(text.translate(_HALF_WIDTH))):
        if number % 2 == 0:
            yield from tokenize(run)
            continue
        # jieba's guesses at new words depend on the context, so that one term would be cut in several ways.
        for word in rjieba.cut(simplified(run), hmm=False):
            yield from _split_negation(word)


def _split_negation(word: str) -> list[str]:
    """The word, with any negation that it holds set apart: 不能 is 不 and 能, but 不仅 is whole."""
    if not _NO_NEGATION.search(word) and not _EITHER_WAY.search(word):
        for pattern in _PARTS:
            if parts := pattern.fullmatch(word):
                return list(filter(None, parts.groups()))
    return [word]
