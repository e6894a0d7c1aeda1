"""Finding the part of an answer that speaks to each item of a rubric, by the words that they share."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, Prefix

from rtefw.grading.wording import FUNCTION_WORDS
from rtefw.plugin import Analysis, Analyzer, Document, Floats, Integers, RubricItem

_SENTENCE_END = re.compile(
    r"(?<=[^\W\d]{2}[.!?])\s+"  # Not after the `1.` of a list, or the `E.` of a name.
    r"|(?<=[\d)][.!?])\s+(?=[A-Z])|(?<=[a-z]{2}[.!?])(?=[A-Z])|(?<=[;。！？；])\s*"
)
_CLAUSE_END = re.compile(r",\s+|[，、]|\s+(?:and|but|then|also|because|while)\s+|\s+\(?\d[.)]\s+")
_MOST_WORDS = 40
_MOST_WORDS_UNCUT = 120
_LEAST_WEIGHT = 1
_WEIGHT_IF_ASKED = 0.3
# A clause that lacks more of an item's words may leave out its negation too and still agree.
_MOST_LACKING = 0.4
# Each word of a passage costs this much coverage, so that the shorter of two equal passages is chosen.
_COST_OF_A_WORD = 0.004


class Passage(NamedTuple):
    text: str
    """A sentence of the answer, two in a row, or all of it."""
    clauses: tuple[str, ...]
    """Those of its clauses that have the item's words."""
    weight: float
    """Of the item's words in its best clause, but for those of any item that the clause covers better."""
    lead: float
    """How much more of this item than of any other its best clause covers, from -1 to 1."""
    differs_in_polarity: bool
    """Whether its best clause has most of the item's words, but just one of the two is negated."""
    is_swapped: bool
    """Whether its best clause says of another item's subject what this item says of its own."""


def find_passages(
    items: Sequence[RubricItem], question: str, answers: Sequence[str], analyzer: Analyzer
) -> list[tuple[Passage, ...]]:
    """For each answer, a passage for each item."""
    analyze = Analysis(analyzer.analyze)
    terms, weights, owners = _weigh_terms(items, question, analyze)
    references = analyze([text for item in items for text in item.references])
    subjects = [_subject(document) for document in references]
    totals = weights.sum(axis=0).clip(1e-9)

    @cache
    def matches(token: str) -> list[int]:
        return [index for index, term in enumerate(terms) if _is_same_word(token, term)]

    def reversals(clause: Document, has_term: NDArray[np.bool_], column: int) -> tuple[bool, bool]:
        wanted = weights[:, column] > 0
        lacking = list(compress(terms, wanted & ~has_term))
        is_restated = len(lacking) <= _MOST_LACKING * int(wanted.sum())
        first = next((token for token in clause.tokens if token not in FUNCTION_WORDS), "")
        rivals = compress(subjects, owners != owners[column])
        return (
            is_restated and bool(clause.negations) != bool(references[column].negations),
            lacking == [subjects[column]] and any(_is_same_word(first, rival) for rival in rivals),
        )

    def passages_of(answer: str) -> tuple[Passage, ...]:
        sentences = _sentences(answer)
        clauses = [[clause for clause in _CLAUSE_END.split(text) if clause] or [text] for text in sentences]
        flat = [clause for own in clauses for clause in own]
        has_term, lengths = np.zeros((len(flat), len(terms)), bool), np.zeros(len(flat))
        for row, document in enumerate(documents := analyze(flat)):
            has_term[row, [index for token in document.tokens for index in matches(token)]] = True
            lengths[row] = len(document.tokens)
        starts = np.cumsum([0, *map(len, clauses)]).tolist()
        spans = [*pairwise(starts), *zip(starts, starts[2:], strict=False)]
        texts = [*sentences, *map(" ".join, pairwise(sentences))]
        found = np.array([has_term[start:end].any(axis=0) for start, end in spans]) @ weights
        costs = _COST_OF_A_WORD * np.array([lengths[start:end].sum() for start, end in spans])
        merit, by_clause = found / totals - costs[:, None], has_term @ weights / totals
        chosen = []
        for item in range(len(items)):
            span, column = np.unravel_index(np.where(owners == item, merit, -np.inf).argmax(), merit.shape)
            start, end = spans[span]
            own = by_clause[start:end, column]
            best, is_rival = start + own.argmax(), owners != item
            # In "how much salt", the word `salt` says nothing for the item "which salt".
            is_taken = weights[:, is_rival & (by_clause[best] > own.max())].any(axis=1)
            weight = (has_term[best] & ~is_taken) @ weights[:, column]
            lead = own.max() - by_clause[best, is_rival].max(initial=0)
            signs = weight, lead, *reversals(documents[best], has_term[best], int(column))
            if found[span, column] < _LEAST_WEIGHT and lengths.sum() <= _MOST_WORDS_UNCUT:
                # Without a word of its own to go by, the item may be met in other words anywhere.
                chosen.append(Passage(answer, (answer,), *signs))
            else:
                quoted = tuple(flat[start + row] for row in np.flatnonzero(own >= own.max() / 2))
                chosen.append(Passage(texts[span], quoted, *signs))
        return tuple(chosen)

    return list(map(passages_of, answers))


def _weigh_terms(
    items: Sequence[RubricItem], question: str, analyze: Analysis
) -> tuple[list[str], Floats, Integers]:
    """The items' words, their weights of shape (words, references), and the item of each reference.

    A word weighs 1, but less the more items have it, and if the question has it.
    """
    owners = [index for index, item in enumerate(items) for _ in item.references]
    asked, *documents = analyze([question, *(text for item in items for text in item.references)])
    words = [set(document.tokens) - FUNCTION_WORDS or set(document.tokens) for document in documents]
    terms = sorted(set().union(*words))
    weights = np.zeros((len(terms), len(owners)))
    for row, term in enumerate(terms):
        forms = {other for other in terms if _is_same_word(term, other)}
        sharing = {owner for owner, own in zip(owners, words, strict=True) if forms & own}
        is_asked = any(_is_same_word(term, token) for token in asked.tokens)
        weights[row] = (
            np.array([term in own for own in words]) * (_WEIGHT_IF_ASKED if is_asked else 1) / len(sharing)
        )
    return terms, weights, np.array(owners)


def _subject(document: Document) -> str:
    """Its first word after any article."""
    return next((token for token in document.tokens if token not in ("the", "a", "an")), "")


def _is_same_word(first: str, second: str) -> bool:
    """Whether they differ only by an ending or, if long, by a letter. It knows no language."""
    if first == second or not (first.isalpha() and second.isalpha()):
        return first == second
    shorter, longer = sorted((len(first), len(second)))
    stem = Prefix.similarity(first, second)
    if stem >= max(min(4, shorter), 3, shorter - 3, longer - 4) and first not in FUNCTION_WORDS:
        return True
    return shorter >= 5 and OSA.distance(first, second, score_cutoff=1) <= 1


def _sentences(answer: str) -> list[str]:
    """One that runs on without a stop is cut into pieces, of which a passage may have two."""
    pieces, half = list[str](), _MOST_WORDS // 2
    for sentence in filter(None, _SENTENCE_END.split(answer)):
        words = sentence.split()
        pieces += (
            [" ".join(words[start : start + half]) for start in range(0, len(words), half)]
            if len(words) > _MOST_WORDS
            else [sentence]
        )
    return pieces or [answer]
