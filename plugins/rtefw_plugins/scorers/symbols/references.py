"""Which notation a reference is in, and what the prose around the symbols of an answer adds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rtefw.plugin import Credit, RtefwError, RubricItem, Scorers, memoized
from rtefw_plugins.language.negation import CONTRACTIONS, NEGATION_WORDS
from rtefw_plugins.language.word_sets import word_set
from rtefw_plugins.scorers.symbols.algebra import Algebra
from rtefw_plugins.scorers.symbols.chemistry import Chemistry
from rtefw_plugins.scorers.symbols.code import Code
from rtefw_plugins.scorers.symbols.letters import Bases, Configuration, Genotype, Label, Note
from rtefw_plugins.scorers.symbols.literals import CompoundUnit, Literal, Numeral, Verbatim
from rtefw_plugins.scorers.symbols.notation import Notation, TooLargeError, doubted, wrong
from rtefw_plugins.scorers.symbols.parser import ParseError
from rtefw_plugins.scorers.symbols.word_equations import WordEquation

_LAST_RESORT = Literal()
_NOTATIONS = (
    Numeral(),
    Verbatim(),
    CompoundUnit(),
    Configuration(),
    Code(),
    Bases(),
    Genotype(),
    Chemistry(),
    Note(),
    WordEquation(),
    Algebra(),
    Label(),
)
"""The first that claims a reference gets it."""
_MOST_CHARACTERS = 1000
_MOST_STRETCHES = 8
_WORD = re.compile(r"[\u2e80-\uffff](?<=\w)|[^\W_\u2e80-\uffff]+(?:'[a-z]+)?")
_FILLERS = word_set(
    """a an the it its it's they their them this that there i we you is are was were be has have of at in
    on to by for with as so then thus hence therefore get gets got give gives equal equals think would
    will must take takes run runs need needs called made make makes found find lie lies become becomes
    do does final yes ok all every each both answer answers result solution solutions root roots value
    point formula equation expression symbol letter genotype group type time use el la le les es est der
    die das ist sind 答 案 是 为 的 得 解 所 以 它 型"""
)
_HEDGES = frozenset([*NEGATION_WORDS, *CONTRACTIONS]) | word_set(
    """or and but except either maybe perhaps instead than wrong false ni pas ou et non nicht kein oder und
    o y não nao niet не или 不 非 没 或 和"""
)


class _Reference(NamedTuple):
    notation: Notation
    symbols: str
    text: str
    is_whole: bool
    """Whether the symbols are all of the text."""


def certainty(item: RubricItem, question: str) -> float:
    """How sure it is that the item's references are symbols."""
    references = [_recognized(text, question) for text in item.references]
    if not any(references):
        if not _is_literal(item, question):
            return 0.0
        # The words of a term may come in any order, but the numbers of `SK 123 456` may not.
        is_code = all(re.fullmatch(r"[A-Z ]*\d+(?:[ .:-]\d+)+", text) for text in item.references)
        return 0.65 if is_code else _LAST_RESORT.certainty
    if not all(reference and reference.is_whole for reference in references):
        # A name may stand beside a formula, but an explanation is for the trained model.
        pairs = zip(references, item.references, strict=True)
        return 0.8 if all(reference or len(text.split()) <= 3 for reference, text in pairs) else 0.0
    sureness = min(reference.notation.certainty for reference in references if reference)
    # A lone letter is a choice if the question lists options.
    is_brief = sureness == Notation.certainty and all(len(text) <= 3 for text in item.references)
    return 0.9 if is_brief else sureness


def _is_literal(item: RubricItem, question: str) -> bool:
    return all(
        _LAST_RESORT.claims(_LAST_RESORT.normalized(text), question) and not _recognized(text, question)
        for text in item.references
    )


def check(item: RubricItem, question: str) -> None:
    for text in item.references:
        try:
            if reference := _reference(text, question, item):
                reference.notation.check(reference.symbols)
        except TooLargeError:
            raise RtefwError(
                f"The expression '{text[:40]}' is too long, too deeply nested or too large to work out. "
                "Shorten it, or give it the kind 'exact'."
            ) from None


def score(item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers) -> list[Credit]:
    read = {text: _reference(text, question, item) for text in item.references}
    references = [reference for reference in read.values() if reference]
    credits = {answer: _best(references, answer, question) for answer in answers}
    if in_words := [answer for answer, credit in credits.items() if credit is None]:
        names = tuple(text for text, reference in read.items() if not reference)
        credits |= zip(in_words, _score_words(item, names, question, in_words, scorers), strict=True)
    return [credit for answer in answers if (credit := credits[answer])]


def _score_words(
    item: RubricItem, names: tuple[str, ...], question: str, answers: list[str], scorers: Scorers
) -> Sequence[Credit]:
    """Answers with no symbols are held against the references in words, or else left to the teacher."""
    if names:
        return scorers.score(replace(item, references=names), question, answers)
    if len(item.references) == 1 and (value := re.fullmatch(r"[a-z] ?= ?([-−]?[\d./]+)", item.references[0])):
        return scorers.score(replace(item, references=(value[1],), kind=""), question, answers)
    doubt = "It is in words, where the reference is in symbols."
    if item.kind:
        return [doubted(0, doubt)] * len(answers)
    return [
        replace(credit, doubt=doubt)
        for credit in scorers.score(replace(item, kind="text"), question, answers)
    ]


@memoized
def _recognized(text: str, question: str) -> _Reference | None:
    """The reference, if all that it adds to the question is one stretch of symbols."""
    if len(text) > _MOST_CHARACTERS:
        is_mathematics = not re.search(r"[^\W\d]{2}", text) and re.search(r"[(^*]", text)
        return _Reference(Algebra(), text, text, True) if is_mathematics else None
    if len(re.findall(r"\b[a-z]{4,}\b", text)) > 12:
        return None
    question = question[:_MOST_CHARACTERS]
    for notation in _NOTATIONS:
        plain = notation.normalized(text)
        stretches = notation.find(plain)
        if len(stretches) > 1:
            stretches = [stretch for stretch in stretches if not _is_in(stretch, question, notation)]
        if len(stretches) != 1:
            continue
        prose = _prose(plain, stretches)
        words = _words(prose)
        # A word may reword the question ("They intersect at (2, 6)"), but in "more CO2" it is the point.
        is_last = plain.rstrip(".").endswith(stretches[0])
        spare = is_last and len(words) > 2 and isinstance(notation, Algebra | Genotype | Bases)
        if len(_new_words(words, question)) > spare or _HEDGES.intersection(words):
            continue
        if re.search(r"[^\w\s.,:;!'\"`]", re.sub(r"(?<=\w)-(?=\w)", "", prose)):
            continue
        # Where the question has the symbols, the words are the answer ("CO2 rises"), or a title ("bulb B").
        is_title = len(words) == 1 and is_last
        if words and not is_title and _is_in(stretches[0], question, notation):
            continue
        if notation.claims(stretches[0], question):
            return _Reference(notation, stretches[0], text, not words)
    return None


def _reference(text: str, question: str, item: RubricItem) -> _Reference | None:
    """Where the key gives the kind, any reference is mathematics if it can be read so, and else code."""
    if not item.kind and _is_literal(item, question):
        return _Reference(_LAST_RESORT, _LAST_RESORT.normalized(text).removesuffix("."), text, True)
    if (reference := _recognized(text, question)) or not item.kind:
        return reference
    algebra = Algebra()
    plain = algebra.normalized(text[: _MOST_CHARACTERS + 1])
    try:
        algebra.check(plain)
    except ParseError:
        return _Reference(Code(), Code().normalized(text), text, True)
    except TooLargeError:
        pass
    return _Reference(algebra, plain, text, True)


def _best(references: list[_Reference], answer: str, question: str) -> Credit | None:
    if len(answer) > _MOST_CHARACTERS:
        return doubted(0, "It is too long to compare as symbols.")
    credits = [_judge(reference, answer, question[:_MOST_CHARACTERS]) for reference in references]
    # Only an answer that is surely wrong against every reference is surely wrong.
    return max(
        filter(None, credits),
        key=lambda credit: (credit.share, bool(credit.doubt) != bool(credit.share)),
        default=None,
    )


def _judge(reference: _Reference, answer: str, question: str) -> Credit | None:
    """The verdict against one reference, or `None` if the answer is in words."""
    notation = reference.notation
    plain = notation.normalized(answer)
    stretches = notation.find(plain, reference.symbols)
    prose = _prose(plain, stretches)
    words = _words(prose)
    new_words = _new_words(words, f"{question} {reference.text}")
    if not stretches:
        if words and set(words) <= _FILLERS.union(_words(reference.text)) and not reference.is_whole:
            return wrong("It leaves out the reference's symbols.")
        if notation.is_asked_for(question) and re.fullmatch(r"[a-z ]+\.?", plain, re.IGNORECASE):
            reason = "It is in words, where the question asks for symbols."
            return doubted(0, reason) if new_words else wrong(reason)
        return None
    # Working may quote the question's algebra, but the formulas and labels of a question may be options.
    quoted = [
        each for each in stretches if isinstance(notation, Algebra) and _is_in(each, question, notation)
    ]
    own = [each for each in stretches if each == reference.symbols or each not in quoted]
    offered = list(dict.fromkeys(reversed(own or stretches)))
    if len(offered) > _MOST_STRETCHES:
        return doubted(0, "It offers more than one answer.")
    credit, *others = (notation.compare(reference.symbols, stretch, question) for stretch in offered)
    is_hedged = bool(_HEDGES.intersection(words))
    if any(other.share != credit.share and not (other.doubt and credit.share) for other in others):
        return doubted(0, "It offers more than one answer.")
    if credit.share and is_hedged:
        return doubted(0, "It has the reference's symbols, but may deny them or offer something else too.")
    # One word can change the value, as in "minus 5" or "O negative".
    has_more = new_words or re.search(r"[^\w\s.,:;!?'\"`()=-]|(?<!\w)-", prose)
    is_unsure = any(other.doubt and "not solved" not in other.doubt for other in others)
    if not credit.doubt and (has_more or is_unsure or is_hedged):
        credit = doubted(credit.share, f"{credit.reason} But there is more in it, which may change that.")
    return (
        replace(credit, evidence=(offered[0] if offered[0] in answer else answer,))
        if credit.share
        else credit
    )


def _is_in(stretch: str, question: str, notation: Notation) -> bool:
    return stretch.replace(" ", "") in _given(question, notation)


@memoized
def _given(question: str, notation: Notation) -> frozenset[str]:
    return frozenset(stretch.replace(" ", "") for stretch in notation.find(notation.normalized(question)))


def _prose(text: str, stretches: list[str]) -> str:
    """What is left of a text without its stretches of symbols."""
    for stretch in sorted(set(stretches), key=lambda stretch: (-len(stretch), stretch)):
        text = re.sub(rf"(?<![A-Za-z]){re.escape(stretch)}(?![A-Za-z])", " ", text)
    return text


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _new_words(words: list[str], known: str) -> list[str]:
    """The content words that a known text lacks. Their first letters stand in for their stems."""
    stems = {word.removesuffix("s")[:5] for word in _words(known)}
    return [word for word in words if word not in _FILLERS and word.removesuffix("s")[:5] not in stems]
