"""English tokens, stems and negation words."""

import re
from collections.abc import Iterable, Sequence

from rtefw.plugin import Analyzer, Document, option
from rtefw_plugins.language.negation import CONTRACTIONS, NEGATION_WORDS, PLAIN_APOSTROPHES
from rtefw_plugins.language.script import HAN
from rtefw_plugins.language.word_sets import word_set

_LETTER = rf"[^\W_{HAN}]"
_TOKEN = re.compile(
    rf"""
    (?:(?<![\w)+-])-(?=\.?\d))?             # the sign of -3, but not the dash of 2-3
    (?:(?<![\w.])\.(?=\d))?                 # .5
    {_LETTER}+(?:(?:(?<=\d)[.,](?=\d)|'){_LETTER}+)*  # 1.5, 1,000, can't, h₂o
    (?:[+-]+(?![\w+-]|\s+\d))?              # the charge of 2cl-, and c++
    | (?<![\w-])-(?!-)                      # the minus of x = -y, 5 - 3 and the - terminal
    | [{HAN}<>=≠≤≥+*/×÷^%°]                 # symbols that carry meaning, and a Chinese character at a time
    """,
    re.VERBOSE,
)
_PLAIN_MARKS = PLAIN_APOSTROPHES | str.maketrans("−", "-")

# No negation, preposition of place, number or `a`: they can decide an answer ("bulb A is not on").
_STOP_WORDS = word_set(
    """the an and or but so because that this these those it its it's they them their there he she his her
    i me my we us our you your is are was were be been being am do does did has have had will would can could
    should may might of to for with by as at from what which who how why when where then than if"""
)


class English(Analyzer):
    """Lower-case English words, with numbers, formulas and charges kept whole.

    `can't`, `can’t`, `cant` and `cannot` all become `can not`. Punctuation is dropped.
    """

    name = "english"
    requires = ("snowballstemmer",)

    stem: bool = option(False, "Compare Porter stems instead of words as written.")
    drop_stop_words: bool = option(False, "Leave out articles, pronouns, auxiliaries and conjunctions.")
    negation_words: tuple[str, ...] = option(NEGATION_WORDS, "The words that negate.")

    def analyze(self, texts: Sequence[str]) -> Iterable[Document]:
        import snowballstemmer

        stemmer = snowballstemmer.stemmer("porter")
        negating = {word.lower() for word in self.negation_words}
        for text in texts:
            tokens = tokenize(text)
            words = (
                [token for token in tokens if token not in _STOP_WORDS] if self.drop_stop_words else tokens
            )
            if self.stem:
                # Porter's rules erase a lone `s`.
                words = [stem or word for word, stem in zip(words, stemmer.stemWords(words), strict=True)]
            negations = (position for position, token in enumerate(tokens) if token in negating)
            yield Document(tuple(tokens), tuple(words), tuple(negations))


def tokenize(text: str) -> list[str]:
    tokens = _TOKEN.findall(text.lower().translate(_PLAIN_MARKS))
    if CONTRACTIONS.keys().isdisjoint(tokens):
        return tokens
    return [part for token in tokens for part in CONTRACTIONS.get(token, (token,))]
