"""Equations whose terms are words, as in `speed = distance / time` and `zinc + oxygen → zinc oxide`."""

import re

from rtefw.plugin import Credit
from rtefw_plugins.scorers.symbols.algebra import Algebra
from rtefw_plugins.scorers.symbols.notation import Notation, doubted, plain_signs, right, wrong

_SPELLINGS = {
    r"-*>|[⟶➔⇒]|=+>": "→",
    r"\b(?:is equal to|equals)\b": "=",
    r"\b(?:times|multiplied by)\b|(?<= )x(?= )|[×·]": "*",
    r"\b(?:divided by|over|per)\b|÷": "/",
    r"\bplus\b": "+",
    r"\bminus\b": "-",
    r"\bsquared\b": "^2",
    r"^it(?: i|')s\b|\bthe\b|\.$": "",
}
_ASKS_FOR_FORMULA = re.compile(
    r"\b(?:formula|equation|expression) (?:for|of|to|that|gives|is|do)\b|\b(?:word|a|an) (?:formula|equation)"
    r"|\bhow\b.{,60}\b(?:calculat|comput|work(?:ed)? out)|公式",
    re.IGNORECASE,
)
_TERM = re.compile(r"[^\W\d]+(?: [^\W\d]+)*")
_VARIABLES = "abcdfghjkm"


class WordEquation(Notation):
    def normalized(self, text: str) -> str:
        text = plain_signs(text).lower()
        for pattern, spelling in _SPELLINGS.items():
            text = re.sub(pattern, spelling, text)
        return " ".join(text.split())

    def find(self, text: str, reference: str = "") -> list[str]:
        return [text] if re.search("[→+*/]", text) else []

    def claims(self, symbols: str, question: str) -> bool:
        terms = _TERM.findall(symbols)
        is_equation = len(terms) >= 3 and re.fullmatch(r"[\w +*/^().]+[=→][\w +*/^().-]+", symbols)
        # Unless a formula is asked for, a slash stands between alternatives.
        is_formula = _ASKS_FOR_FORMULA.search(question) and re.fullmatch(r"[\w +*/^().-]+", symbols)
        return (
            bool(is_equation or is_formula)
            and not re.search(r"[^\W\d][\d(]", symbols)
            and 2 <= len(terms) <= len(_VARIABLES)
            and all(len(term) > 3 and term.count(" ") < 3 for term in terms if term.isascii())
            and all(len(term) > 1 for term in terms)
        )

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        if not re.search("[=→]", reference):
            answer = answer.rpartition("=")[2]
        letters = dict(zip(dict.fromkeys(_TERM.findall(reference)), _VARIABLES, strict=False))
        if not letters.keys() >= set(_TERM.findall(answer)):
            return doubted(0, "It has terms that the reference does not.")
        if "→" in reference:
            sides = [
                [sorted(_TERM.findall(side)) for side in re.split("[=→]", text)]
                for text in (reference, answer)
            ]
            return right() if sides[0] == sides[1] else wrong("Its two sides differ from the reference's.")
        reference, answer = (_TERM.sub(lambda term: letters[term[0]], text) for text in (reference, answer))
        return Algebra().compare(reference, answer, "")
