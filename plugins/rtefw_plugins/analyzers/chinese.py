"""Chinese words and negation words."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rtefw.plugin import Analyzer, Document, option
from rtefw_plugins.analyzers.chinese_negation import NEGATION_WORDS, split_negation
from rtefw_plugins.analyzers.english import tokenize
from rtefw_plugins.language.script import HAN, simplified

_HAN_RUN = re.compile(f"([{HAN}]+)")
# Not NFKC, which would turn 10² into 102. The full-width comma stays, so that 1，2 is not one number.
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) != "，"}

# No negation, word of place or number: answers turn on them.
_STOP_WORDS = frozenset(
    """的 地 得 了 着 过 吗 呢 吧 啊 是 为 在 和 与 及 或 或者 而 而且 且 并 并且 但 但是 也 都 就 则 即 还 又
    所以 因为 因此 由于 如果 若 那么 这 那 这个 那个 这些 那些 这样 这种 该 此 其 之 所 我 我们 你 他 它
    它们 他们 把 被 将 对 对于 从 以 于 个 会 能 可 可以 要 等""".split()  # noqa: SIM905
)


class Chinese(Analyzer):
    """Chinese words in simplified script, cut by jieba's dictionary, with negation set apart.

    Traditional script and full-width letters are converted first. Latin words, numbers and formulas are cut
    as `english` cuts them, and punctuation is dropped. 不能 becomes 不 能, and 并非 becomes 并 非. Words that
    only look negative stay whole and do not negate: 不仅, 不同, 非常, 无穷, 未来, 是不是.
    """

    name = "chinese"
    requires = ("opencc; python_version < '3.15'", "opencc-py; python_version >= '3.15'", "rjieba")

    drop_stop_words: bool = option(False, "Leave out particles, pronouns, auxiliaries and conjunctions.")
    negation_words: tuple[str, ...] = option(NEGATION_WORDS, "The words that negate.")

    def analyze(self, texts: Sequence[str]) -> Iterable[Document]:
        negating = set(map(simplified, self.negation_words))
        for text in texts:
            tokens = tuple(_tokens(text))
            words = tuple(it for it in tokens if it not in _STOP_WORDS) if self.drop_stop_words else tokens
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
            yield from split_negation(word)
