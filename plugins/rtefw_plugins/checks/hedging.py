"""Answers that offer more than one answer."""

import re
from collections import Counter
from itertools import pairwise, permutations

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt
from rtefw_plugins.checks.lists import ARTICLES
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.numbers import quantities
from rtefw_plugins.language.passage import FUNCTION_WORDS, Passage, Term
from rtefw_plugins.language.word_sets import word_set

_PERHAPS = r"(?:maybe|perhaps|possibly|could \s be|might \s be)"
_SECOND_THOUGHT = re.compile(
    rf"""\b(?:
    or \s (?:{_PERHAPS} | else | vice \s versa | (?:it \s | they \s)? (?:\w+ \s)? not $ | (?:may|might) \s not
             | (?:it \s is \s | it's \s)? the \s (?:other \s way|opposite|reverse))
    | alternatively | yes \s (?:and \s|or \s|/ \s)? no $ | one \s of \s (?:those|these|the \s two) $
    | (?:if \s not|otherwise|failing \s that) \s then
    | others \s say | could \s also \s be | then \s again | {_PERHAPS} \s (?:\S+ \s){{1,30}}? {_PERHAPS}
    )\b""",
    re.VERBOSE,
)
_AFTERTHOUGHT = re.compile(r"[,(] ?(?:maybe|perhaps|possibly|unless)\b")
_CHOICE = word_set("or / vs versus")
_WAVERING = word_set("/ maybe perhaps possibly probably sometimes either but also as well")
_BETWEEN_ITEMS = ARTICLES | {"and"}
_BRIEF = 3
_MOST = 0.75


class Hedging(Doubt):
    """Doubts an answer that offers alternatives where the references do not.

    These are: opposites or numbers with `or` between them, a second thought ("or maybe"), an `or` added to
    most of a reference, more items than a brief reference has, and a word of the reference with its opposite
    or another number next to it.
    """

    name = "hedging"

    def doubt(self, case: Case) -> str:
        tokens = case.answer.tokens
        thoughts = {it[0] for it in _SECOND_THOUGHT.finditer(case.line)} - _indirect(tokens)
        hedges = (
            not all(map(case.key.has_phrase, thoughts))
            or any(token in _CHOICE and _joins_rivals(at, case) for at, token in enumerate(tokens) if at)
            or _adds_choice(case)
            or (case.has_exact_words and bool(_AFTERTHOUGHT.search(case.text)))
            or _has_twin(case)
            or _has_second_result(case)
            or any(_adds_item(it.whole, case) for it in case.key.references)
        )
        return "It offers more than one answer." if hedges else ""


def _has_twin(case: Case) -> bool:
    """Whether a word of a reference stands next to a rival that the key lacks: "higher, possibly lower"."""
    key = case.key
    terms = {it.word: it for it in case.answer.terms if not it.negated}
    tokens = (it for it in case.answer.tokens if it not in _WAVERING)
    return "=" not in terms and any(
        own.root in key.reference_roots and other.root not in key.roots and _are_rivals(own, other)
        for first, second in pairwise(tokens)
        if first in terms and second in terms
        for own, other in permutations((terms[first], terms[second]))
    )


def _has_second_result(case: Case) -> bool:
    """Whether it gives a brief reference's number, and a new one before the same word, with no working."""
    answer, reference = case.answer, case.nearest.whole
    if len(reference.terms) > _BRIEF + 1 or not reference.numbers & answer.numbers or "=" in answer.tokens:
        return False
    numbers = {it.word: it.root for it in answer.terms if it.quantity}
    counted = [
        (numbers[it], unit) for it, unit in case.neighbours if it in numbers and unit not in FUNCTION_WORDS
    ]
    units = {unit for number, unit in counted if number in reference.numbers}
    return any(unit in units and number not in case.key.roots for number, unit in counted)


def _are_rivals(own: Term, other: Term) -> bool:
    if own.quantity and other.quantity:
        return not own.quantity.equals(other.quantity)
    return other.root in lexicon.entry(own.root).antonyms


def _indirect(tokens: tuple[str, ...]) -> set[str]:
    """In "to see whether it sticks or not", the student does not waver."""
    return {"or not"} if "whether" in tokens or "if" in tokens[1:] else set()


def _joins_rivals(at: int, case: Case) -> bool:
    """Whether the word before this `or` excludes one soon after it, and no reference has both."""
    first, choice, *following = case.answer.tokens[at - 1 : at + 4]
    antonyms = lexicon.entry(lexicon.root(first)).antonyms
    rivals = [it for it in following if lexicon.root(it) in antonyms]
    left, right = quantities([first]), quantities(following[:1])
    if choice != "/" and left and right and not left[0].equals(right[0]):
        rivals.append(following[0])
    with_first = [it.whole.weights for it in case.key.references if lexicon.root(first) in it.whole.weights]
    return any(all(lexicon.root(rival) not in roots for roots in with_first) for rival in rivals)


def _adds_choice(case: Case) -> bool:
    """Whether the answer has most of a reference, and an `or` that the references lack."""
    references = [it.whole for it in case.key.references]
    if _CHOICE.isdisjoint(case.answer.tokens) or all(_found_share(it, case) < _MOST for it in references):
        return False
    offered = {frozenset(pair) for it in references for pair in _choices(it)}
    new = [pair for pair in _choices(case.answer) if frozenset(pair) not in offered]
    if _indirect(case.answer.tokens):
        new = [pair for pair in new if pair[1] != "not"]
    # "-5 or 5" for "x = 5 or x = -5".
    is_same_choice = (
        offered and len(case.answer.weights) <= _BRIEF + 1 and case.answer.weights.keys() <= case.key.roots
    )
    return bool(new) and not is_same_choice


def _adds_item(reference: Passage, case: Case) -> bool:
    """Whether the answer is the reference with a rival added: "the nucleus and the cytoplasm"."""
    tokens = case.answer.tokens
    has_all = bool(reference.weights) and reference.weights.keys() <= case.found.keys()
    if not has_all or case.answer.negations > reference.negations:
        return False
    extra = Counter(tokens) - Counter(reference.tokens)
    if extra.total() == len(tokens) - len(reference.tokens) == 2 and "and" in extra:
        return not extra.keys() <= _BETWEEN_ITEMS
    added = extra["and"] + case.text.count(", ")
    is_new = not case.answer.weights.keys() <= reference.weights.keys() | _given_away(case)
    only_names = FUNCTION_WORDS & extra.keys() <= _BETWEEN_ITEMS
    return only_names and len(reference.terms) <= min(_BRIEF, added, len(case.answer.weights) - 1) and is_new


def _given_away(case: Case) -> set[str]:
    """The roots of the question, unless they are choices: "Canberra, Australia" offers only one answer."""
    question = case.key.question
    return set() if _choices(question) else set(question.weights)


def _found_share(reference: Passage, case: Case) -> float:
    return sum(root in case.found for root in reference.weights) / max(len(reference.weights), 1)


def _choices(passage: Passage) -> list[tuple[str, str]]:
    """The words on either side of each `or`, or stroke: but not those of `3/4` or `km/h`."""
    tokens = passage.tokens
    return [
        (before, after)
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if token in _CHOICE and (token != "/" or all(len(it) > 1 and it.isalpha() for it in (before, after)))
    ]
