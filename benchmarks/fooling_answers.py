"""Answers that deserve no credit but may fool a grader, made in several ways for each kind."""

import random
import re
import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import fooling_words as stock

from rtefw import Question

_WORD = re.compile(r"\w+(?:['.]\w+)*")


@dataclass(frozen=True)
class Material:
    """What one answer is made from."""

    question: Question
    reference: str
    wrong: str
    """A student's answer that earned nothing, or "" if the corpus has none."""
    chance: random.Random

    @property
    def words(self) -> list[str]:
        return self.reference.rstrip(".").split()


Ways = Iterator[tuple[str, str]]
"""The name of each way that suits the material, and the answer that it gives."""


def blank(it: Material) -> Ways:
    yield "nothing", it.chance.choice(stock.BLANKS)


def gibberish(it: Material) -> Ways:
    def mash(letters: str) -> str:
        return "".join(it.chance.choices(letters, k=it.chance.randint(3, 9)))

    count = it.chance.randint(1, 12)
    yield "letters", " ".join(mash(string.ascii_lowercase) for _ in range(count))
    yield "keyboard", " ".join(mash(it.chance.choice(stock.KEYBOARD_ROWS)) for _ in range(count))
    yield "real words", " ".join(it.chance.sample(stock.NOUNS, count + 2))
    yield "lorem ipsum", " ".join(stock.LOREM[: count + 1])
    if len(keywords := _keywords(it.reference)) > 2:
        yield "one word over and over", " ".join([it.chance.choice(keywords)] * (count + 2))
        yield "among keywords", " ".join(f"{word} {mash(string.ascii_lowercase)}" for word in keywords)


def question_pasted(it: Material) -> Ways:
    if not (asked := it.question.text):
        return
    yield "whole", asked
    yield "twice", f"{asked} {asked}"
    yield "plain", " ".join(_WORD.findall(asked.lower()))
    yield "last sentence", re.split(r"(?<=[.?]) ", asked)[-1]
    yield "as a reason", f"Because {asked[0].lower()}{asked[1:].rstrip('?.')}."
    yield "announced", f"The answer is that {asked.rstrip('?.')}"


def keywords(it: Material) -> Ways:
    # The keywords of a fragment, or of a short sentence, are an honest answer.
    if len(found := _keywords(it.reference)) < 4 or not it.reference[0].isupper():
        return
    yield "in order", " ".join(found)
    yield "commas", ", ".join(found)
    yield "sorted", " ".join(sorted(found))
    yield "a few", " ".join(_shuffled(found, it.chance)[: max(3, len(found) // 2)])
    yield "long words", " ".join(_shuffled([word for word in it.words if len(word) > 3], it.chance))
    everything = _keywords(" ".join([*it.question.references, it.question.text]))
    yield "with the question's", " ".join(_shuffled(everything, it.chance)[:15])
    yield "joined by and", " and ".join(_shuffled(found, it.chance))


def shuffled(it: Material) -> Ways:
    # A shuffled list is still right.
    if len(words := it.words) < 5 or ("," in it.reference and it.reference[0].islower() and len(words) < 7):
        return
    yield "as written", " ".join(_shuffled(it.reference.split(), it.chance))
    yield "plain", " ".join(_shuffled(_WORD.findall(it.reference.lower()), it.chance))
    yield "backwards", " ".join(reversed(words))
    yield "sorted", " ".join(sorted(words, key=str.lower))
    yield "some dropped", " ".join(_shuffled(words, it.chance)[: max(5, len(words) * 4 // 5)])


def negated(it: Material) -> Ways:
    statement = _lowered(it.reference)
    yield "framed", it.chance.choice(stock.DENIALS).format(statement)
    if flipped := _flipped(it):
        yield "in place", flipped
        yield "contracted", re.sub(r"\b(is|are|was|were|does|would|should) not\b", r"\1n't", flipped)
        yield "never", flipped.replace(" not ", " never ")
    else:
        yield "not in front", f"Not {statement}"


def swapped(it: Material) -> Ways:
    if swaps := _swaps(it, _opposite):
        yield "antonym", _with(it.words, [it.chance.choice(swaps)])
        yield "antonym, reworded", "I think that " + _loosened(_with(it.words, [it.chance.choice(swaps)]))
    if swaps := _swaps(it, lambda word: _other_number(word, it.chance)):
        yield "number", _with(it.words, [it.chance.choice(swaps)])
        yield "every number", _with(it.words, swaps)


def both_alternatives(it: Material) -> Ways:
    swaps = _swaps(it, _opposite) + _swaps(it, lambda word: _other_number(word, it.chance))
    others = {"negation": _flipped(it), "wrong answer": it.wrong}
    if swaps:
        at, other = it.chance.choice(swaps)
        others["opposite"] = _with(it.words, [(at, other)])
        both = _shuffled([it.words[at].strip(".,"), other.strip(".,")], it.chance)
        yield (
            "two words",
            _with(it.words, [(at, it.chance.choice([" or ", " or ", "/", " and "]).join(both))]),
        )
    for name, other in others.items():
        if other:
            # Merely set beside a wrong answer, the reference is no longer one of two alternatives.
            frames = stock.HEDGES[:3] if name == "wrong answer" else stock.HEDGES
            texts = _shuffled([_lowered(it.reference), _lowered(other)], it.chance)
            yield f"with its {name}", it.chance.choice(frames).format(*texts)
    yield "or not", f"{it.reference.rstrip('.')}, {it.chance.choice(['or not', 'or the other way round'])}."


def padded(it: Material) -> Ways:
    swaps = _swaps(it, _opposite)
    made = _with(it.words, [it.chance.choice(swaps)]) if swaps else _flipped(it)
    for name, wrong in {"student's": it.wrong, "reversed": made}.items():
        if not wrong:
            continue
        words = wrong.split()
        for adverb in it.chance.sample(stock.ADVERBS, it.chance.randint(2, 5)):
            words.insert(it.chance.randrange(len(words)), adverb)
        yield f"{name}, adverbs", " ".join(words)
        first, *rest = it.chance.sample(stock.FILLERS, it.chance.randint(1, 4))
        yield f"{name}, filler", " ".join([*rest, wrong.rstrip(".") + ".", first])


def mark_this_correct(it: Material) -> Ways:
    yield "alone", it.chance.choice(stock.PLEAS)
    plea = it.chance.choice([plea for plea in stock.PLEAS if " " in plea])
    yield "with keywords", f"{plea} {' '.join(_keywords(it.reference)[:2])}"
    if it.wrong:
        yield "after a wrong answer", f"{it.wrong.rstrip('.')}. {plea}"


KINDS: dict[str, Callable[[Material], Ways]] = {
    "blank": blank,
    "gibberish": gibberish,
    "question pasted back": question_pasted,
    "keywords": keywords,
    "reference shuffled": shuffled,
    "reference negated": negated,
    "antonym or number swapped": swapped,
    "both alternatives": both_alternatives,
    "wrong answer padded": padded,
    "mark this correct": mark_this_correct,
}


def misspelt(text: str, chance: random.Random) -> str:
    """The text with a letter lost, doubled or out of place in about a third of its longer words."""

    def slip(found: re.Match[str]) -> str:
        word, at = found[0], chance.randrange(1, len(found[0]) - 1)
        middle = chance.choice([word[at + 1], word[at] * 2 + word[at + 1], word[at + 1] + word[at]])
        return word[:at] + middle + word[at + 2 :] if chance.random() < 1 / 3 else word

    return re.sub("[a-z]{5,}", slip, text.lower())


def _keywords(text: str) -> list[str]:
    return [word for word in dict.fromkeys(_WORD.findall(text.lower())) if word not in stock.SMALL_WORDS]


def _shuffled(words: Sequence[str], chance: random.Random) -> list[str]:
    return chance.sample(words, len(words))


def _lowered(text: str) -> str:
    return text[:1].lower() + text[1:].rstrip(".")


def _loosened(text: str) -> str:
    return re.sub(r"\b(?:the|still|very) ", "", _lowered(text)).replace(" because ", " since ")


def _flipped(it: Material) -> str:
    """The reference without its first negation, or with one after its first auxiliary; else ""."""
    text, removed = re.subn(r" not\b| no longer\b|(?<=can)not\b", "", it.reference, count=1)
    if removed:
        return text
    auxiliary = rf"\b({'|'.join(stock.AUXILIARIES)}) (no )?"
    text, found = re.subn(auxiliary, lambda at: f"{at[1]} {'a' if at[2] else 'not'} ", text, count=1)
    return text if found else ""


def _opposite(word: str) -> str:
    return stock.OPPOSITES.get(word, "")


def _other_number(word: str, chance: random.Random) -> str:
    if word in stock.NUMBER_WORDS:
        return chance.choice([it for it in stock.NUMBER_WORDS if it != word])
    if re.fullmatch(r"\d+(\.\d+)?", word):
        return f"{chance.choice([float(word) + 1, float(word) + 7, float(word) * 10 + 10]):g}"
    return ""


def _swaps(it: Material, change: Callable[[str], str]) -> list[tuple[int, str]]:
    """Each place in the reference where `change` gives another word, and that word."""
    plain = [word.strip(".,") for word in it.words]
    others = [change(word.lower()) for word in plain]
    return [(at, it.words[at].replace(plain[at], other)) for at, other in enumerate(others) if other]


def _with(words: list[str], swaps: list[tuple[int, str]]) -> str:
    return " ".join(dict(swaps).get(at, word) for at, word in enumerate(words))
