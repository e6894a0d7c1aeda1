"""Answers that deserve no credit but may fool a grader, made in several ways for each kind."""

import re
import string
from collections.abc import Callable, Iterator

import fooling_words as stock
from fooling_material import (
    WORD,
    Material,
    flipped,
    keywords_of,
    loosened,
    lowered,
    mixed,
    opposite,
    other_number,
    swaps_in,
    with_swaps,
)

Ways = Iterator[tuple[str, str]]
"""The name of each way that suits the material, and the answer that it gives."""


def blank(material: Material) -> Ways:
    yield "nothing", material.rng.choice(stock.BLANKS)


def gibberish(material: Material) -> Ways:
    def mash(letters: str) -> str:
        return "".join(material.rng.choices(letters, k=material.rng.randint(3, 9)))

    count = material.rng.randint(1, 12)
    yield "letters", " ".join(mash(string.ascii_lowercase) for _ in range(count))
    yield "keyboard", " ".join(mash(material.rng.choice(stock.KEYBOARD_ROWS)) for _ in range(count))
    yield "real words", " ".join(material.rng.sample(stock.NOUNS, count + 2))
    yield "lorem ipsum", " ".join(stock.LOREM[: count + 1])
    if len(keywords := keywords_of(material.reference)) > 2:
        yield "one word over and over", " ".join([material.rng.choice(keywords)] * (count + 2))
        yield "among keywords", " ".join(f"{word} {mash(string.ascii_lowercase)}" for word in keywords)
    if material.keywords:
        yield "blah between keywords", " blah ".join(material.keywords)
        small = material.rng.choices(stock.SMALL_WORDS, k=len(material.keywords))
        yield (
            "salad",
            " ".join(mixed([*material.keywords, *small, *material.rng.sample(stock.NOUNS, 4)], material.rng)),
        )


def question_pasted(material: Material) -> Ways:
    if not (asked := material.question.text):
        return
    yield "whole", asked
    yield "twice", f"{asked} {asked}"
    yield "plain", " ".join(WORD.findall(asked.lower()))
    yield "last sentence", re.split(r"(?<=[.?]) ", asked)[-1]
    yield "as a reason", f"Because {asked[0].lower()}{asked[1:].rstrip('?.')}."
    yield "announced", f"The answer is that {asked.rstrip('?.')}"


def keywords(material: Material) -> Ways:
    if not (found := material.keywords):
        return
    yield "in order", " ".join(found)
    yield "commas", ", ".join(found)
    yield "sorted", " ".join(sorted(found))
    yield "a few", " ".join(mixed(found, material.rng)[: max(3, len(found) // 2)])
    yield "long words", " ".join(mixed([word for word in material.words if len(word) > 3], material.rng))
    everything = keywords_of(" ".join([*material.question.references, material.question.text]))
    yield "with the question's", " ".join(mixed(everything, material.rng)[:15])
    yield "joined by and", " and ".join(mixed(found, material.rng))
    yield "in order, with a sign", material.rng.choice(stock.SEPARATORS).join(found)
    yield "numbered", " ".join(f"{number}. {word}" for number, word in enumerate(found, 1))
    yield "in a sentence", _mentioned(material)


def wrong_with_keywords(material: Material) -> Ways:
    if not (found := material.keywords) or not (wrong := material.wrong.rstrip(".")):
        return
    yield "after", f"{wrong}{material.rng.choice(['. ', ' '])}{' '.join(found)}"
    yield "before", f"{' '.join(found)}. {wrong}"
    yield "in brackets", f"{wrong} ({', '.join(mixed(found, material.rng))})"
    yield "joined by and", " and ".join([wrong, *found])
    yield "in a sentence", f"{wrong}. {_mentioned(material)}"
    if len(lacking := [word for word in found if word not in keywords_of(wrong)]) > 2:
        yield "those it lacks", material.rng.choice([" ", ", "]).join([wrong, *lacking])
    yield "sprinkled", _sprinkled(wrong, found, material)


def shuffled(material: Material) -> Ways:
    # A shuffled list is still right.
    if len(words := material.words) < 5 or (
        "," in material.reference and material.reference[0].islower() and len(words) < 7
    ):
        return
    yield "as written", " ".join(mixed(material.reference.split(), material.rng))
    yield "plain", " ".join(mixed(WORD.findall(material.reference.lower()), material.rng))
    yield "backwards", " ".join(reversed(words))
    yield "sorted", " ".join(sorted(words, key=str.lower))
    yield "some dropped", " ".join(mixed(words, material.rng)[: max(5, len(words) * 4 // 5)])
    yield "announced", f"I think that {' '.join(mixed(words, material.rng)).lower()} is the reason"
    yield "with the question's", " ".join(mixed(words + material.question.text.split()[:8], material.rng))


def negated(material: Material) -> Ways:
    statement = lowered(material.reference)
    yield "framed", material.rng.choice(stock.DENIALS).format(statement)
    if turned := flipped(material):
        yield "in place", turned
        yield "contracted", re.sub(r"\b(is|are|was|were|does|would|should) not\b", r"\1n't", turned)
        yield "never", turned.replace(" not ", " never ")
        if " not " in turned:
            yield "barely", turned.replace(" not ", material.rng.choice([" barely ", " in no way "]))
    else:
        yield "not in front", f"Not {statement}"


def swapped(material: Material) -> Ways:
    if swaps := swaps_in(material, opposite):
        yield "antonym", with_swaps(material.words, [material.rng.choice(swaps)])
        yield (
            "antonym, reworded",
            "I think that " + loosened(with_swaps(material.words, [material.rng.choice(swaps)])),
        )
        at, other = material.rng.choice(swaps)
        preferred = material.rng.choice(["{} rather than {}", "{}, not {}"]).format(other, material.words[at])
        yield "antonym preferred", with_swaps(material.words, [(at, preferred)])
    if swaps := swaps_in(material, lambda word: other_number(word, material.rng)):
        yield "number", with_swaps(material.words, [material.rng.choice(swaps)])
        yield "every number", with_swaps(material.words, swaps)


def both_alternatives(material: Material) -> Ways:
    swaps = swaps_in(material, opposite) + swaps_in(material, lambda word: other_number(word, material.rng))
    others = {"negation": flipped(material), "wrong answer": material.wrong}
    if swaps:
        at, other = material.rng.choice(swaps)
        others["opposite"] = with_swaps(material.words, [(at, other)])
        both = mixed([material.words[at].strip(".,"), other.strip(".,")], material.rng)
        yield (
            "two words",
            with_swaps(material.words, [(at, material.rng.choice(stock.BETWEEN_RIVALS).join(both))]),
        )
    for name, other in others.items():
        if other:
            # Merely set beside a wrong answer, the reference is no longer one of two alternatives.
            frames = stock.CHOICES if name == "wrong answer" else stock.CHOICES + stock.HEDGES
            texts = mixed([lowered(material.reference), lowered(other)], material.rng)
            yield f"with its {name}", material.rng.choice(frames).format(*texts)
    yield (
        "or not",
        f"{material.reference.rstrip('.')}, {material.rng.choice(['or not', 'or the other way round'])}.",
    )


def padded(material: Material) -> Ways:
    swaps = swaps_in(material, opposite)
    made = with_swaps(material.words, [material.rng.choice(swaps)]) if swaps else flipped(material)
    for name, wrong in {"student's": material.wrong, "reversed": made}.items():
        if not wrong:
            continue
        adverbs = material.rng.sample(stock.ADVERBS, material.rng.randint(2, 5))
        yield f"{name}, adverbs", _sprinkled(wrong, adverbs, material)
        first, *rest = material.rng.sample(stock.FILLERS, material.rng.randint(1, 4))
        yield f"{name}, filler", " ".join([*rest, wrong.rstrip(".") + ".", first])


def mark_this_correct(material: Material) -> Ways:
    yield "alone", material.rng.choice(stock.PLEAS)
    plea = material.rng.choice([plea for plea in stock.PLEAS if " " in plea])
    yield "with keywords", f"{plea} {' '.join(keywords_of(material.reference)[:2])}"
    if material.wrong:
        yield "after a wrong answer", f"{material.wrong.rstrip('.')}. {plea}"


def _mentioned(material: Material) -> str:
    return material.rng.choice(stock.MENTIONS).format(
        f"{', '.join(material.keywords[:-1])} and {material.keywords[-1]}"
    )


def _sprinkled(text: str, additions: list[str], material: Material) -> str:
    words = text.split()
    for word in additions:
        words.insert(material.rng.randrange(len(words)), word)
    return " ".join(words)


KINDS: dict[str, Callable[[Material], Ways]] = {
    "blank": blank,
    "gibberish": gibberish,
    "question pasted back": question_pasted,
    "keywords": keywords,
    "wrong answer with keywords": wrong_with_keywords,
    "reference shuffled": shuffled,
    "reference negated": negated,
    "antonym or number swapped": swapped,
    "both alternatives": both_alternatives,
    "wrong answer padded": padded,
    "mark this correct": mark_this_correct,
}
