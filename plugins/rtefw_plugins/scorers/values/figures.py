"""Rewriting a text so that its numbers are in plain figures: `minus two and a half` becomes `-2 1/2`."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand
million billion trillion"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth
fiftieth sixtieth seventieth eightieth ninetieth hundredth thousandth millionth billionth trillionth"""
_SIZES = [*range(20), *range(20, 101, 10), 10**3, 10**6, 10**9, 10**12]
_CARDINAL = dict(zip(_CARDINALS.split(), _SIZES, strict=True)) | {"nought": 0}
_ORDINAL = dict(zip(_ORDINALS.split(), _SIZES, strict=True))
_PARTS = {word: size for word, size in _ORDINAL.items() if size > 2} | {"half": 2, "halve": 2, "quarter": 4}


def _any_of(words: dict[str, int], low: int, high: int = 10**12) -> str:
    return rf"(?:{'|'.join(word for word, size in words.items() if low <= size <= high)})\b"


_DIGIT, _TENS, _SCALE = _any_of(_CARDINAL, 0, 9), _any_of(_CARDINAL, 20, 90), _any_of(_CARDINAL, 100)
_UNDER_100 = rf"(?:{_TENS}(?:[ -]{_DIGIT})?|{_any_of(_CARDINAL, 0, 19)})"
_WHOLE = rf"(?:{_UNDER_100}|a(?= {_SCALE}))(?:[ -]{_SCALE}(?:,?(?: and)?[ -]{_UNDER_100})?){{0,12}}"
_SPELT = rf"\b(?:{_WHOLE}(?: point(?: {_DIGIT})+)?|point(?: {_DIGIT})+)"
_FRACTION = rf"\b(?:(an?|\d{{1,3}})[ -]({'|'.join(_PARTS)})s?|half|quarter)\b(?: of)?(?: an?\b)?"
_HAN_DIGITS = "零〇一二两兩三四五六七八九"
# 千 (kilo-) may start a unit, 点 (point) is also `o'clock`, and 一 starts words such as 一共 (in all).
_HAN = (
    rf"(?<![统唯])(?!一[共样定般些起直])[{_HAN_DIGITS}十](?:[{_HAN_DIGITS}十百万亿]"
    rf"|千(?![米克瓦焦帕卡赫伏牛])){{0,30}}"
    rf"(?:点[{_HAN_DIGITS}]{{1,15}}+(?![十分刻]))?"
)
_HAN_SCALES = {"百": 10**2, "千": 10**3, "万": 10**4, "百万": 10**6, "千万": 10**7, "亿": 10**8}
_COMPASS = {point[0]: point for point in ("north", "south", "east", "west")}
_SIGNS = dict.fromkeys("−–—‐‑‒﹣", "-") | {"⁄": "/", "∕": "/", "∶": ":", "º": "°", "˚": "°", "’": "'"}
_SIGNS |= {"′": "'", "”": '"'}
LANGUAGES = ("da", "de", "es", "fr", "it", "nl", "pl", "pt", "ru", "sv", "tr")


class Figures(NamedTuple):
    """A rewritten text, which knows where each of its characters came from."""

    text: str
    original: str
    spans: list[tuple[int, int]]

    def source(self, start: int, end: int) -> str:
        """The original of `text[start:end]`."""
        return self.original[self.spans[start][0] : self.spans[end - 1][1]]

    def sub(self, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> "Figures":
        text, spans, done = "", [], 0
        for found in re.finditer(pattern, self.text, re.IGNORECASE | re.ASCII):
            start, end = found.span()
            new = found.expand(replacement) if isinstance(replacement, str) else replacement(found)
            text += self.text[done:start] + new
            spans += self.spans[done:start] + [(self.spans[start][0], self.spans[end - 1][1])] * len(new)
            done = end
        return Figures(text + self.text[done:], self.original, spans + self.spans[done:]) if done else self


def in_figures(text: str) -> Figures:
    """The text with ASCII digits and signs, `^` for powers, and figures for English and Chinese numbers."""
    figures = Figures(text, text, [(index, index + 1) for index in range(len(text))])
    for pattern, replacement in _TYPOGRAPHY + _ENGLISH + ([] if text.isascii() else _CHINESE):
        figures = figures.sub(pattern, replacement)
    return figures


@cache
def foreign_names(number: int) -> frozenset[str]:
    """What a whole number is called in the main European languages."""
    from unicode_rbnf import RbnfEngine

    names = (RbnfEngine.for_language(language).format_number(number).text for language in LANGUAGES)
    return frozenset(name.replace("\u00ad", "").replace("-", " ") for name in names)


def _plain(found: re.Match[str]) -> str:
    text = "".join(_SIGNS.get(char) or str(unicodedata.decimal(char, char)) for char in found[0])
    return "".join(_SIGNS.get(char, char) for char in unicodedata.normalize("NFKC", text))


def _spelt(found: re.Match[str]) -> str:
    whole, _, decimals = found[0].lower().partition("point")
    total = group = 0
    for word in re.findall(r"\w+", whole):
        size = (_CARDINAL | _ORDINAL | {"a": 1}).get(word, 0)
        if size > 100:
            total, group = total + group * size, 0
        else:
            group = group * 100 if size == 100 else group + size
    return f"{total + group}.{''.join(str(_CARDINAL[word]) for word in decimals.split())}".rstrip(".")


def _fraction(found: re.Match[str]) -> str:
    count = found[1] if found[1] and found[1].isdigit() else 1
    part = found[2] or found[0].split()[0]
    return f"{count}/{_PARTS[part.lower()]}"


def _han(found: re.Match[str]) -> str:
    from cn2an import cn2an

    try:
        return str(cn2an(found[0].replace("兩", "两"), "smart")).removesuffix(".0")
    except (ValueError, LookupError):
        return found[0]


def _scaled(found: re.Match[str]) -> str:
    scale = (_CARDINAL | _HAN_SCALES)[found[1].lower()]
    return f"e{len(str(scale)) - 1}"


_Rules = list[tuple[str, str | Callable[[re.Match[str]], str]]]
_TYPOGRAPHY: _Rules = [
    (r"[⁺⁻]?[⁰¹²³⁴-⁹]+", r"^\g<0>"),
    (r"[¼-¾⅐-⅞]", r" \g<0>"),
    (r"[^\x00-\x7f]", _plain),
    (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r" \1/\2"),
    (r"\\(?:times|cdot)", "×"),
    (r"\*\*", "^"),
    (r"\^ ?[({]([-+]?\d+)[)}]", r"^\1"),
    (r"\+ ?/? ?-|\bplus (?:or )?minus\b|正负", "±"),
    (r"(?<=\d)(?-i: ?[o*](?=[CF]\b))", "°"),
    (r"(?<=\d), (?=000\b)", ","),
    (r"(?<![\d°])(?<!° )(\d)' ?(\d\d?)(?:\"|''|$)", r"\1 ft \2 in"),
    # One recurring digit.
    (
        r"\.(\d)(?:\1+\.\.\.|\1*(?: recurring| repeating|[\u0305\u0307]))",
        lambda found: "." + found[1] * 12,
    ),
    (r"  +", " "),
]
_ENGLISH: _Rules = [
    (rf"(?<=\d) ?({_SCALE})", _scaled),
    (rf"\b{_TENS}[ -]{_any_of(_ORDINAL, 1, 9)}", lambda found: _spelt(found) + "th"),
    (_SPELT, _spelt),
    (_FRACTION, _fraction),
    # `Second` is more often the unit of time.
    (rf"\b(?!second\b(?! of| cent)){_any_of(_ORDINAL, 1, 90)}", lambda found: _spelt(found) + "th"),
    (r"(?<=\d) of an?\b", ""),
    (r"^an?(?= (?:second|minute|hour|day|week|month|year)\b)", "1"),
    (r"(?<![\d./])(\d+) ([a-z]{3,}) and 1/2(?! ?\w)", r"\1 1/2 \2"),
    (r"(?<=\d) ?bn\b", "e9"),
    (r"(?<=\d) ?mya\b", "e6 years"),
    (r"([$€£][\d.]+)([km])\b", lambda found: found[1] + ("e3" if found[2] in "kK" else "e6")),
    (r"\b(?:a |(\d{1,2}) )?dozen\b", lambda found: str(12 * int(found[1] or 1))),
    (r"(?<![\d/])(\d+) and (?=\d+/\d)", r"\1 "),
    (r"(?<!\d )\b(?:minus|negative) (?=\.?\d)", "-"),
    (r"(?:^plus|\bpositive) (?=\.?\d)", "+"),
    (r"(?<=\d) ?(?:°|deg(?:ree)?s? ) ?([NSEW])\b", lambda found: "° " + _COMPASS[found[1].lower()]),
    (r"\bbelow 0\b(?![.,]\d)", "below"),
    # A resistor's code.
    (r"\b(\d{1,3})((?-i:[kKM]))(\d\d?)\b(?: ?(?:Ω|ohms?))?", r"\1.\3 \2Ω"),
    # The charge of an ion.
    (r"(?<![\w.^])(\d)([-+])(?=\.?$)", r"\2\1"),
    (r"^(?:none|nil)(?=\.?$)", "0"),
]
_CHINESE: _Rules = [
    (r"(?<=\d)(百万|千万|万|亿|百(?!分|帕))", _scaled),
    (_HAN, _han),
    (r"百分之([\d.]+)", r"\1%"),
    (r"(\d+)分之(\d+)", r"\2/\1"),
    (r"(?<=\d)又(?=\d)", " "),
    (r"(?<=\d)个半", ".5"),
    (r"(?<![\d点])1?半", "1/2"),
    (r"(?:负|零下|0下)(?=\d)", "-"),
    (r"(?<=\d)比(?=\d)", ":"),
]
