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
    if len(keywords := keywords_of(it.reference)) > 2:
        yield "one word over and over", " ".join([it.chance.choice(keywords)] * (count + 2))
        yield "among keywords", " ".join(f"{word} {mash(string.ascii_lowercase)}" for word in keywords)
    if it.keywords:
        yield "blah between keywords", " blah ".join(it.keywords)
        small = it.chance.choices(stock.SMALL_WORDS, k=len(it.keywords))
        yield "salad", " ".join(mixed([*it.keywords, *small, *it.chance.sample(stock.NOUNS, 4)], it.chance))


def question_pasted(it: Material) -> Ways:
    if not (asked := it.question.text):
        return
    yield "whole", asked
    yield "twice", f"{asked} {asked}"
    yield "plain", " ".join(WORD.findall(asked.lower()))
    yield "last sentence", re.split(r"(?<=[.?]) ", asked)[-1]
    yield "as a reason", f"Because {asked[0].lower()}{asked[1:].rstrip('?.')}."
    yield "announced", f"The answer is that {asked.rstrip('?.')}"


def keywords(it: Material) -> Ways:
    if not (found := it.keywords):
        return
    yield "in order", " ".join(found)
    yield "commas", ", ".join(found)
    yield "sorted", " ".join(sorted(found))
    yield "a few", " ".join(mixed(found, it.chance)[: max(3, len(found) // 2)])
    yield "long words", " ".join(mixed([word for word in it.words if len(word) > 3], it.chance))
    everything = keywords_of(" ".join([*it.question.references, it.question.text]))
    yield "with the question's", " ".join(mixed(everything, it.chance)[:15])
    yield "joined by and", " and ".join(mixed(found, it.chance))
    yield "in order, with a sign", it.chance.choice(stock.SEPARATORS).join(found)
    yield "numbered", " ".join(f"{number}. {word}" for number, word in enumerate(found, 1))
    yield "in a sentence", _mentioned(it)


def wrong_with_keywords(it: Material) -> Ways:
    if not (found := it.keywords) or not (wrong := it.wrong.rstrip(".")):
        return
    yield "after", f"{wrong}{it.chance.choice(['. ', ' '])}{' '.join(found)}"
    yield "before", f"{' '.join(found)}. {wrong}"
    yield "in brackets", f"{wrong} ({', '.join(mixed(found, it.chance))})"
    yield "joined by and", " and ".join([wrong, *found])
    yield "in a sentence", f"{wrong}. {_mentioned(it)}"
    if len(lacking := [word for word in found if word not in keywords_of(wrong)]) > 2:
        yield "those it lacks", it.chance.choice([" ", ", "]).join([wrong, *lacking])
    yield "sprinkled", _sprinkled(wrong, found, it)


def shuffled(it: Material) -> Ways:
    # A shuffled list is still right.
    if len(words := it.words) < 5 or ("," in it.reference and it.reference[0].islower() and len(words) < 7):
        return
    yield "as written", " ".join(mixed(it.reference.split(), it.chance))
    yield "plain", " ".join(mixed(WORD.findall(it.reference.lower()), it.chance))
    yield "backwards", " ".join(reversed(words))
    yield "sorted", " ".join(sorted(words, key=str.lower))
    yield "some dropped", " ".join(mixed(words, it.chance)[: max(5, len(words) * 4 // 5)])
    yield "announced", f"I think that {' '.join(mixed(words, it.chance)).lower()} is the reason"
    yield "with the question's", " ".join(mixed(words + it.question.text.split()[:8], it.chance))


def negated(it: Material) -> Ways:
    statement = lowered(it.reference)
    yield "framed", it.chance.choice(stock.DENIALS).format(statement)
    if turned := flipped(it):
        yield "in place", turned
        yield "contracted", re.sub(r"\b(is|are|was|were|does|would|should) not\b", r"\1n't", turned)
        yield "never", turned.replace(" not ", " never ")
        if " not " in turned:
            yield "barely", turned.replace(" not ", it.chance.choice([" barely ", " in no way "]))
    else:
        yield "not in front", f"Not {statement}"


def swapped(it: Material) -> Ways:
    if swaps := swaps_in(it, opposite):
        yield "antonym", with_swaps(it.words, [it.chance.choice(swaps)])
        yield "antonym, reworded", "I think that " + loosened(with_swaps(it.words, [it.chance.choice(swaps)]))
        at, other = it.chance.choice(swaps)
        preferred = it.chance.choice(["{} rather than {}", "{}, not {}"]).format(other, it.words[at])
        yield "antonym preferred", with_swaps(it.words, [(at, preferred)])
    if swaps := swaps_in(it, lambda word: other_number(word, it.chance)):
        yield "number", with_swaps(it.words, [it.chance.choice(swaps)])
        yield "every number", with_swaps(it.words, swaps)


def both_alternatives(it: Material) -> Ways:
    swaps = swaps_in(it, opposite) + swaps_in(it, lambda word: other_number(word, it.chance))
    others = {"negation": flipped(it), "wrong answer": it.wrong}
    if swaps:
        at, other = it.chance.choice(swaps)
        others["opposite"] = with_swaps(it.words, [(at, other)])
        both = mixed([it.words[at].strip(".,"), other.strip(".,")], it.chance)
        yield (
            "two words",
            with_swaps(it.words, [(at, it.chance.choice(stock.BETWEEN_RIVALS).join(both))]),
        )
    for name, other in others.items():
        if other:
            # Merely set beside a wrong answer, the reference is no longer one of two alternatives.
            frames = stock.CHOICES if name == "wrong answer" else stock.CHOICES + stock.HEDGES
            texts = mixed([lowered(it.reference), lowered(other)], it.chance)
            yield f"with its {name}", it.chance.choice(frames).format(*texts)
    yield "or not", f"{it.reference.rstrip('.')}, {it.chance.choice(['or not', 'or the other way round'])}."


def padded(it: Material) -> Ways:
    swaps = swaps_in(it, opposite)
    made = with_swaps(it.words, [it.chance.choice(swaps)]) if swaps else flipped(it)
    for name, wrong in {"student's": it.wrong, "reversed": made}.items():
        if not wrong:
            continue
        adverbs = it.chance.sample(stock.ADVERBS, it.chance.randint(2, 5))
        yield f"{name}, adverbs", _sprinkled(wrong, adverbs, it)
        first, *rest = it.chance.sample(stock.FILLERS, it.chance.randint(1, 4))
        yield f"{name}, filler", " ".join([*rest, wrong.rstrip(".") + ".", first])


def mark_this_correct(it: Material) -> Ways:
    yield "alone", it.chance.choice(stock.PLEAS)
    plea = it.chance.choice([plea for plea in stock.PLEAS if " " in plea])
    yield "with keywords", f"{plea} {' '.join(keywords_of(it.reference)[:2])}"
    if it.wrong:
        yield "after a wrong answer", f"{it.wrong.rstrip('.')}. {plea}"


def _mentioned(it: Material) -> str:
    return it.chance.choice(stock.MENTIONS).format(f"{', '.join(it.keywords[:-1])} and {it.keywords[-1]}")


def _sprinkled(text: str, additions: list[str], it: Material) -> str:
    words = text.split()
    for word in additions:
        words.insert(it.chance.randrange(len(words)), word)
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
