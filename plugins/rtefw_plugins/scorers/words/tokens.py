"""A text as words that can be compared whatever their case, accents, endings and way of writing a numeral."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.markers import LATIN_LANGUAGES
from rtefw_plugins.language.negation import CONTRACTIONS, NEGATION_WORDS, PLAIN_APOSTROPHES
from rtefw_plugins.language.numbers import quantities
from rtefw_plugins.language.passage import FUNCTION_WORDS, LONGEST_WORD
from rtefw_plugins.language.script import HAN, simplified
from rtefw_plugins.language.word_cache import word_cache
from rtefw_plugins.language.word_sets import word_set

# Chinese has no spaces, so each character is a word. A sign belongs to its word in `-5`, `Na+` and `C#`.
_LETTER = rf"(?:[^\W_{HAN}]|[\u0900-\u0963\u0966-\u0dff])"
_WORD = re.compile(
    rf"[{HAN}]|(?:(?<![\w-])[-−](?=\d)|[Nn]on-)?"
    rf"{_LETTER}+(?:(?:'|(?<=\d)\.(?=\d)){_LETTER}+)*(?:[+#♯♭]+(?![\w+#]))?"
)
_CHINESE = re.compile(f"[{HAN}]")
_ACCENT = re.compile("[\u0300-\u036f]")
_UNACCENTED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "−": "-", "♯": "#"}
)
_AFFIX = re.compile(r"^[ld]'|'s$|(?<=^non)-")

_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_NUMERALS = (
    {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
    | {"x" * (value // 10) + _ROMAN_UNITS[value % 10]: value for value in range(1, 40)}
    | {character: value for value, character in enumerate("一二三四五六七八九十", 1)}
    | {"两": 2}
)
_FIGURES = re.compile(r"([0-9]{1,9})(?:st|nd|rd|th|er|e)?")

NEGATIONS = frozenset(NEGATION_WORDS) | word_set("non except nicht kein keine pas 不 没 非 无")
ARTICLES = word_set("a an the l").union(
    *(LATIN_LANGUAGES[code].articles for code in ("es", "fr", "de", "it", "nl"))
)
FILLER = (
    (FUNCTION_WORDS | ARTICLES)
    | word_set(
        """answer think believe guess say called known named name termed probably definitely yes well um ok
        im both thats via through during using use uses used inside es est ist son sont sind c'est"""
    )
    | frozenset("的是了在为叫做称我觉得认答案应该就它他她们这那个吧")
)
"""Words that add nothing to an answer."""


class Word(NamedTuple):
    text: str
    """As it is written."""
    plain: str
    """In lower case, without accents, and in simplified script."""
    gap: str
    """What stands between it and the word before."""
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def stem(self) -> str:
        """What its forms share. That of a numeral is its value."""
        return _stem(self.plain)

    @property
    def is_content(self) -> bool:
        """`A` is content in `vitamin A`, where it is no article."""
        is_label = self.text == "A" and self.start > 0 and not self.gap.strip()
        return is_label or not (self.plain in FILLER or self.plain in NEGATIONS)


def words_of(text: str) -> list[Word]:
    found, end = [], 0
    for match in _WORD.finditer(text.translate(PLAIN_APOSTROPHES)):
        written = text[match.start() : match.end()]
        found.append(Word(written, _plain(match[0]), text[end : match.start()], match.start()))
        end = match.end()
    # At the very end, `I` is the numeral of `Elizabeth I`, and no pronoun.
    if len(found) > 1 and found[-1].plain == "i":
        found[-1] = found[-1]._replace(plain="1")
    return found


def content(words: Iterable[Word]) -> list[Word]:
    return [word for word in words if word.is_content]


def stems(text: str) -> frozenset[str]:
    return frozenset(word.stem for word in words_of(text))


def written(words: Sequence[Word]) -> str:
    """Neighbouring words as they stand in their text."""
    return "".join(word.gap + word.text for word in words)[len(words[0].gap) :] if words else ""


def is_chinese(text: str) -> bool:
    return bool(_CHINESE.search(text))


def length(words: Iterable[Word]) -> float:
    """In words, of which a Chinese character is half."""
    return sum(0.5 if is_chinese(word.text) else 1 for word in words)


def numeral(plain: str) -> int | None:
    """The value of `8`, `8th`, `eight`, `eighth`, `viii` or `八`."""
    if figures := _FIGURES.fullmatch(plain):
        return int(figures[1])
    if plain.isalpha() and (named := quantities([plain])):
        return int(named[0].value)
    return _NUMERALS.get(plain)


@word_cache
def _plain(word: str) -> str:
    if is_chinese(word):
        return simplified(word)
    letters = _ACCENT.sub("", unicodedata.normalize("NFKD", word[:LONGEST_WORD].casefold()))
    return "not" if letters in CONTRACTIONS else _AFFIX.sub("", letters.translate(_UNACCENTED))


@word_cache
def _stem(plain: str) -> str:
    value = numeral(plain)
    return lexicon.stem(plain) if value is None else str(value)
