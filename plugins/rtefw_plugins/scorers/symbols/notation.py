"""What the notations have in common: how one is found in a text, and the verdicts on an answer."""

import re
import unicodedata
from abc import ABC, abstractmethod

from rtefw.plugin import Credit

_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑﹣", "-")
    | dict.fromkeys("’‘′", "'")
    | dict.fromkeys("“”", '"')
    | {"⁄": "/", "、": ",", "。": ". "}
)
_RAISED = "[⁰¹²³⁴-⁹⁺⁻ⁿⁱˣʸᵃ-ᵛᴬ-ᵂʰʳʷᶜ]+"


class TooLargeError(Exception):
    """An expression that would take too much time or memory."""


class Notation(ABC):
    """A way to write an answer in symbols, such as algebra or chemical formulas."""

    certainty = 0.95
    """How sure it is of a reference that it claims. A plain number is recognised at 0.95, a term at 0.6."""

    def normalized(self, text: str) -> str:
        """The text with one spelling for each sign. The other methods are given texts in this form."""
        return plain_signs(text)

    @abstractmethod
    def find(self, text: str, reference: str = "") -> list[str]:
        """The stretches of the text that may be in this notation. The reference settles doubtful ones."""

    @abstractmethod
    def claims(self, symbols: str, question: str) -> bool:
        """Whether a stretch of a reference is plainly in this notation."""

    @abstractmethod
    def compare(self, reference: str, answer: str, question: str) -> Credit:
        """The verdict on a stretch of an answer."""

    def is_asked_for(self, question: str) -> bool:
        """Whether the question wants symbols, so that an answer in words is wrong."""
        return False

    def check(self, reference: str) -> None:
        """Raise `TooLargeError` if no answer could be compared with the reference."""
        return


def plain_signs(text: str) -> str:
    """The text with ASCII for dashes, quotes, subscripts and full-width forms, and `x^(2)` for `x²`."""
    if text.isascii():
        return text
    text = re.sub(_RAISED, r"^(\g<0>)", text)
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0> ", text)
    return unicodedata.normalize("NFKC", text).translate(_SIGNS).strip()


def right(reason: str = "It is the same as the reference.") -> Credit:
    return Credit.of(1, reason, confidence=0.99)


def wrong(reason: str) -> Credit:
    return Credit.of(0, reason, confidence=0.97)


def doubted(share: float, reason: str) -> Credit:
    return Credit(Credit.of(share, confidence=0.6).probabilities, reason, doubt=reason)
