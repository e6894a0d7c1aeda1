"""What fooling answers are made from, and the ways to alter a reference."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import fooling_words as stock

from rtefw import Question

WORD = re.compile(r"\w+(?:['.]\w+)*")


@dataclass(frozen=True)
class Material:
    """What one answer is made from."""

    question: Question
    reference: str
    wrong: str
    """A student's answer that earned nothing, or "" if the corpus has none."""
    rng: random.Random

    @property
    def words(self) -> list[str]:
        return self.reference.rstrip(".").split()

    @property
    def keywords(self) -> list[str]:
        """None for a fragment or a short sentence, whose keywords are an honest answer."""
        found = keywords_of(self.reference)
        return found if len(found) >= 4 and self.reference[0].isupper() else []


def misspelt(text: str, rng: random.Random) -> str:
    """The text with a letter lost, doubled or out of place in about a third of its longer words."""

    def slip(found: re.Match[str]) -> str:
        word, at = found[0], rng.randrange(1, len(found[0]) - 1)
        middle = rng.choice([word[at + 1], word[at] * 2 + word[at + 1], word[at + 1] + word[at]])
        return word[:at] + middle + word[at + 2 :] if rng.random() < 1 / 3 else word

    return re.sub("[a-z]{5,}", slip, text.lower())


def keywords_of(text: str) -> list[str]:
    return [word for word in dict.fromkeys(WORD.findall(text.lower())) if word not in stock.SMALL_WORDS]


def mixed(words: Sequence[str], rng: random.Random) -> list[str]:
    return rng.sample(words, len(words))


def lowered(text: str) -> str:
    return text[:1].lower() + text[1:].rstrip(".")


def loosened(text: str) -> str:
    return re.sub(r"\b(?:the|still|very) ", "", lowered(text)).replace(" because ", " since ")


def flipped(material: Material) -> str:
    """The reference without its first negation, or with one after its first auxiliary; else ""."""
    text, removed = re.subn(r" not\b| no longer\b|(?<=can)not\b", "", material.reference, count=1)
    if removed:
        return text
    auxiliary = rf"\b({'|'.join(stock.AUXILIARIES)}) (no )?"
    text, found = re.subn(auxiliary, lambda at: f"{at[1]} {'a' if at[2] else 'not'} ", text, count=1)
    return text if found else ""


def opposite(word: str) -> str:
    return stock.OPPOSITES.get(word, "")


def other_number(word: str, rng: random.Random) -> str:
    if word in stock.NUMBER_WORDS:
        return rng.choice([other for other in stock.NUMBER_WORDS if other != word])
    if re.fullmatch(r"\d+(\.\d+)?", word):
        return f"{rng.choice([float(word) + 1, float(word) + 7, float(word) * 10 + 10]):g}"
    return ""


def swaps_in(material: Material, change: Callable[[str], str]) -> list[tuple[int, str]]:
    """Each place in the reference where `change` gives another word, and that word."""
    plain = [word.strip(".,") for word in material.words]
    others = [change(word.lower()) for word in plain]
    return [(at, material.words[at].replace(plain[at], other)) for at, other in enumerate(others) if other]


def with_swaps(words: list[str], swaps: list[tuple[int, str]]) -> str:
    return " ".join(dict(swaps).get(at, word) for at, word in enumerate(words))
