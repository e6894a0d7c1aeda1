"""Answers that offer more than one answer."""

import re
from collections import Counter

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt, word_set
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.numbers import quantities
from rtefw_plugins.language.passage import FUNCTION_WORDS, Passage

_PERHAPS = r"(?:maybe|perhaps|possibly|could \s be|might \s be)"
_SECOND_THOUGHT = re.compile(
    rf"""\b(?:
    or \s (?:{_PERHAPS} | else | vice \s versa | (?:it \s | they \s)? (?:\w+ \s)? not $ | (?:may|might) \s not
             | (?:it \s is \s | it's \s)? the \s (?:other \s way|opposite|reverse))
    | alternatively | yes \s (?:and \s|or \s|/ \s)? no $ | one \s of \s (?:those|these|the \s two) $
    | others \s say | could \s also \s be | then \s again | {_PERHAPS} \s (?:\S+ \s){{1,30}}? {_PERHAPS}
    )\b""",
    re.VERBOSE,
)
_CHOICE = word_set("or / vs versus")
_BRIEF = 3


class Hedging(Doubt):
    """Doubts an answer that offers alternatives where the references do not.

    These are: opposites or numbers with `or` between them, a second thought ("or maybe"), an `or` added to
    a whole reference, and more items than a brief reference has.
    """

    name = "hedging"

    def doubt(self, case: Case) -> str:
        tokens = case.answer.tokens
        thoughts = {it[0] for it in _SECOND_THOUGHT.finditer(" ".join(tokens))} - _indirect(tokens)
        hedges = (
            any(not any(it in " ".join(of.tokens) for of in case.key.passages) for it in thoughts)
            or any(token in _CHOICE and _joins_rivals(at, case) for at, token in enumerate(tokens) if at)
            or any(_adds_alternative(it.whole, case) for it in case.key.references)
        )
        return "It offers more than one answer." if hedges else ""


def _indirect(tokens: tuple[str, ...]) -> set[str]:
    """In "to see whether it sticks or not", the student does not waver."""
    return {"or not"} if "whether" in tokens or "if" in tokens[1:] else set()


def _joins_rivals(at: int, case: Case) -> bool:
    """Whether the word before this `or` excludes one soon after it, and no reference has both."""
    first, choice, *following = case.answer.tokens[at - 1 : at + 4]
    antonyms = lexicon.entry(lexicon.root(first)).antonyms
    rivals = [it for it in following if lexicon.root(it) in antonyms]
    if choice != "/" and (left := quantities([first])) and (right := quantities(following[:1])):
        rivals += following[: not left[0].equals(right[0])]
    return any(
        not any(
            {lexicon.root(first), lexicon.root(it)} <= of.whole.weights.keys() for of in case.key.references
        )
        for it in rivals
    )


def _adds_alternative(reference: Passage, case: Case) -> bool:
    """Whether the answer has all of the reference, and sets something beside it."""
    tokens, given = case.answer.tokens, case.answer.weights.keys()
    if not reference.weights or len(reference.weights.keys() & given) < 0.9 * len(reference.weights):
        return False
    if _choices(case.answer) > max(_choices(it.whole) for it in case.key.references):
        return not _indirect(tokens) or "not" not in tokens
    if case.answer.negations > reference.negations or set(tokens) <= {*reference.tokens, "and"}:
        return False
    # "The nucleus and the cytoplasm", "it rises and falls".
    added = tokens.count("and") + case.text.count(", ") - reference.tokens.count("and")
    only_names = FUNCTION_WORDS.intersection(tokens) <= {"and", "the", "a", "an", *reference.tokens}
    if len(reference.terms) <= _BRIEF and only_names and len(given) > len(reference.weights):
        return added >= len(reference.terms) or (added > 0 and len(tokens) == len(reference.tokens) + 2)
    extra = Counter(tokens) - Counter(reference.tokens)
    return extra.total() == 2 and "and" in extra and len(tokens) > len(reference.tokens)


def _choices(passage: Passage) -> int:
    """A stroke between numbers is a division, and one before a unit means `per`."""
    tokens = passage.tokens
    return sum(
        token in _CHOICE and (token != "/" or all(len(it) > 1 and it.isalpha() for it in (before, after)))
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
    )
