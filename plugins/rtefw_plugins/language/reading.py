"""From texts to passages, once for all the plugins that work on a batch."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

from rtefw.plugin import Batch, Document
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.clauses import clauses
from rtefw_plugins.language.numbers import quantities
from rtefw_plugins.language.passage import (
    AUXILIARIES,
    FUNCTION_WORDS,
    LONGEST_WORD,
    NEW_SCOPE,
    Passage,
    Term,
    joined,
)
from rtefw_plugins.language.word_cache import word_cache
from rtefw_plugins.language.word_sets import word_set

# Nouns after which `a` is a label. The light features depend on them, so a change alters what saved models
# predict: without the list, `light` gives another label to 22 of 4,886 training answers.
_LABELLED = word_set("bulb bulbs switch terminal point option figure circuit cup container sample vitamin")
_PHRASE_END = re.compile(r"[;:!?，。；]|[.,](?= |$)")
# `1,2,3` and `4,5 and 6` are lists, where `1,5` alone is a decimal.
_NUMBER_LIST = re.compile(r"(?<![\w,])(?:\d\d?(?:,\d\d?\b){2,}|\d,\d(?=,? and \d))")
# The exponent of `10³` or `x²`, but not that of the unit `cm²`.
_POWER = re.compile(r"(?<![^\W\d]{2})⁻?[⁰¹²³⁴-⁹ⁿ]+")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ", "0123456789-n")
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


class Passages:
    """The passage of each text that it has read. Get it by `batch.shared(Passages)`."""

    def __init__(self, batch: Batch) -> None:
        self.clauses = cache(clauses)
        self._analyze = batch.analyze
        self._of_phrase: dict[str, Passage] = {}
        self._of_text: dict[str, Passage] = {}

    def __getitem__(self, text: str) -> Passage:
        return self._of_text[text]

    def read(self, texts: Iterable[str]) -> None:
        phrases = {text: _phrases(text) for text in set(texts).difference(self._of_text)}
        new = list(set(chain.from_iterable(phrases.values())).difference(self._of_phrase))
        for phrase, document in zip(new, self._analyze(new), strict=True):
            terms = tuple(_terms(document))
            self._of_phrase[phrase] = Passage(document.tokens, terms, len(document.negations))
        for text, parts in phrases.items():
            self._of_text[text] = joined([self._of_phrase[phrase] for phrase in parts])


def _phrases(text: str) -> list[str]:
    if "," in text:
        text = _NUMBER_LIST.sub(lambda found: found[0].replace(",", " "), text)
    if not text.isascii():
        text = _POWER.sub(lambda found: "^" + found[0].translate(_RAISED), text).translate(_LOWERED)
    return list(filter(None, map(str.strip, _PHRASE_END.split(text))))


def _terms(phrase: Document) -> Iterator[Term]:
    """A negation reaches to the end of its phrase, or to a conjunction that starts another clause."""
    tokens, negations = phrase.tokens, set(phrase.negations)
    number_at = {number.start: number for number in quantities(tokens)}
    negated, resume = False, 0
    for index, token in enumerate(tokens):
        if index < resume:
            continue
        if number := number_at.get(index):
            resume = number.end
            yield Term(f"{number.value:.12g}", token, negated, number)
        elif index in negations and not _is_interjection(tokens, index):
            negated = True
        elif token in NEW_SCOPE or (
            token == "and" and not AUXILIARIES.isdisjoint(tokens[index + 1 : index + 4])
        ):
            negated = False
        elif token not in FUNCTION_WORDS or (token == "a" and _is_label(tokens, index)):
            term = _plain_term(token[:LONGEST_WORD])
            yield Term(term.stem, term.word, negated=True) if negated else term


@word_cache
def _plain_term(word: str) -> Term:
    """Shared by all the uses of a word, as a term for each keeps the garbage collector busy."""
    return Term(lexicon.stem(word), word)


def _is_interjection(tokens: tuple[str, ...], index: int) -> bool:
    """Whether this is the `no` of `no it sinks`, and not that of `no current flows`."""
    return index == 0 and tokens[0] == "no" and FUNCTION_WORDS.issuperset(tokens[1:2])


def _is_label(tokens: tuple[str, ...], index: int) -> bool:
    """Whether an `a` is that of `bulb a` or `a and c`, and no article."""
    if index + 1 == len(tokens) or (index and tokens[index - 1] in _LABELLED):
        return True
    following = tokens[index + 1]
    return (
        following in AUXILIARIES
        or following in ("and", "or")
        or (len(following) == 1 and following.isalpha())
    )
