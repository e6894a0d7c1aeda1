"""References whose digits and signs are not arithmetic: numerals in a base, units, codes and the like."""

import re
from fractions import Fraction

from rtefw.plugin import Credit
from rtefw_plugins.scorers.symbols.notation import Notation, doubted, plain_signs, right, wrong
from rtefw_plugins.scorers.values.context import EXPLAIN
from rtefw_plugins.scorers.values.figures import in_figures
from rtefw_plugins.scorers.values.units import convert, read_unit

_ASKS_FOR_BASE = re.compile(
    r"\b(?:in|into|to|as)(?: an?)?(?: \S+.bit)? (?:binary|hex(?:adecimal)?|octal|base.(?!10|ten)\w+)"
    r"(?: number| form)?(?: ?[.?:,]|$)|[为成用][二八]进制|[为成用]十六进制",
    re.IGNORECASE,
)
_NUMERAL = re.compile(r"(?<![\w.#-])(?:0[xo]|0b(?=[01]{3})|#)?([\dA-F]+(?: [\dA-F]{4})*)(?![\w-]|\.\d)", re.I)
_WORD = re.compile(r"[^\W\d_A-Z]{3,}|[一-鿿]{1,2}")
_NUMBER = r"\d+|\([IVX]+\)"
_LONGEST, _MOST_WORDS = 40, 2


class Numeral(Notation):
    """A whole number in another base than ten, as in `1101₂`, `0x1A` or `#FF0000`."""

    certainty = 0.97

    def normalized(self, text: str) -> str:
        return plain_signs(re.sub(r"(?<=[\dA-Fa-f])(?:₂|₈|₁₆|_2|_8|_16| \(?base \d+\)?)", "", text))

    def find(self, text: str, reference: str = "") -> list[str]:
        # Among words, `a` and `be` are no digits.
        numerals = [match[0] for match in _NUMERAL.finditer(text)]
        return [each for each in numerals if each == text or not (each.isalpha() and each.islower())]

    def claims(self, symbols: str, question: str) -> bool:
        return bool(re.match(r"0x\w|0b[01]{3}|#\w{6}$", symbols) or _ASKS_FOR_BASE.search(question))

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        wanted, found = (_NUMERAL.sub(r"\1", text).replace(" ", "").lower() for text in (reference, answer))
        if wanted.lstrip("0") != found.lstrip("0"):
            return wrong("Its digits differ from the reference's.")
        if wanted != found and (reference[0] == "#" or re.search(r"\b(?:bit|byte|digit)|位", question)):
            return doubted(0, "It has the right value, but another number of digits.")
        return right()


class CompoundUnit(Notation):
    """A unit of several factors, where one is asked for: `m/s²` is also `m s⁻²`."""

    def normalized(self, text: str) -> str:
        return in_figures(text).text.strip(". ")

    def find(self, text: str, reference: str = "") -> list[str]:
        return [text] if text and read_unit(text, 0)[1] == len(text) else []

    def claims(self, symbols: str, question: str) -> bool:
        is_compound = sum(abs(power) for _, power in read_unit(symbols, 0)[0]) > 1
        return is_compound and bool(re.search(r"\bunits?\b|单位", question))

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        wanted, found = read_unit(reference, 0)[0], read_unit(answer, 0)[0]
        if wanted == found:
            return right()
        if size := convert(Fraction(1), found, wanted):
            return doubted(float(size == 1), "It is another unit of the same quantity.")
        return doubted(0, "It seems to be a unit of something else.")


class Literal(Notation):
    """Any other short text with digits or signs, such as `2,8,7` or `ii-V-I`. A model would ignore them."""

    certainty = 0.51
    """Just enough to come before the trained model, and after every other kind."""

    def normalized(self, text: str) -> str:
        return re.sub(r"(?<=\w) (?:x|by) (?=\d)|(?<=[1-9])x(?=\d)", "×", plain_signs(text))

    def find(self, text: str, reference: str = "") -> list[str]:
        if re.fullmatch(rf"(?:[A-Za-z]+ )*{re.escape(reference)}(?: [A-Za-z]+)*\.?", text):
            return [reference]
        numbers = re.findall(_NUMBER, reference)
        own_numbers = re.findall(_NUMBER, text) or re.findall(_NUMBER, in_figures(text).text)
        has_numbers = f" {' '.join(numbers)} " in f" {' '.join(own_numbers)} "
        is_reworded = _WORD.search(f"{reference} {text}") and (has_numbers or not own_numbers)
        is_copy = _signs(text.lower()) == _signs(reference.lower())
        return [] if is_reworded and not is_copy else [text]

    def claims(self, symbols: str, question: str) -> bool:
        if len(symbols) > _LONGEST:
            return False
        if words := _WORD.findall(symbols):
            is_brief = len(words) <= _MOST_WORDS and len(symbols.split()) <= 2 * _MOST_WORDS
            return is_brief and bool(re.search(_NUMBER, symbols)) and not re.search(EXPLAIN, question)
        return bool(re.search(r"\d|[^\w\s.,;!?']", symbols))

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        if _signs(reference) == _signs(answer) or (
            _WORD.search(reference) and _signs(reference.lower()) == _signs(answer.lower())
        ):
            return right()
        if len({re.sub(r"[\s,.;:°]", "", text.lower()) for text in (reference, answer)}) == 1:
            return doubted(1, "It differs from the reference only in case, spaces or punctuation.")
        return doubted(0, "Its digits, letters or signs differ from the reference's.")


class Verbatim(Notation):
    """Symbols that the question wants as they are: the time signature `6/8` is not `3/4`, nor `XIV` 14."""

    certainty = 0.97

    def find(self, text: str, reference: str = "") -> list[str]:
        symbols = r"\b[A-Z]{2,}(?: [A-Z]{2,})*\b|\d+(?:[./]\d+)?"
        is_copy = reference and _signs(text.upper()) == _signs(reference)
        return [text] if is_copy or re.fullmatch("[A-Za-z]", text) else re.findall(symbols, text)

    def claims(self, symbols: str, question: str) -> bool:
        if "/" in symbols:
            return bool(re.search(r"(?i)time signature|拍号", question))
        return symbols.isupper() and bool(re.search(r"(?i)roman numeral|rhyme scheme|罗马数字", question))

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        if _signs(reference) == _signs(answer.upper()):
            return right()
        reason = f"It gives {answer}, where the reference has {reference}."
        # A rhyme scheme may be given for one stanza or for all.
        is_part = reference.isupper() and len(answer) > 3 and (answer in reference or reference in answer)
        return doubted(0, reason) if is_part else wrong(reason)


def _signs(text: str) -> list[str]:
    """The text's numbers and its other characters, without spaces or a final full stop."""
    return re.findall(r"\d+|\S", text.removesuffix("."))
