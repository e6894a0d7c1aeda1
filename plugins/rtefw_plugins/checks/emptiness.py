"""Answers that say nothing, or nothing of their own."""

from collections import Counter
from itertools import pairwise

from rtefw_plugins.checks.case import MOST, Case, Key
from rtefw_plugins.checks.check import Doubt
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import FUNCTION_WORDS

_FEWEST_WORDS = 3
_MUCH = 0.4


class Gibberish(Doubt):
    """Doubts an answer that says nothing, is largely non-words, repeats itself, or is unrelated words.

    Words of the key, their misspellings, numbers and formulas all count as words. Three words or more are
    unrelated if no function word joins them and none is related to the key. An answer earns nothing if it is
    only punctuation, is one word over and over, or is a string of non-words.
    """

    name = "gibberish"

    def doubt(self, case: Case) -> str:
        answer, tokens = case.answer, case.answer.tokens
        is_empty = not (answer.terms or answer.negations) or tokens == ("n", "/", "a")
        if is_empty and all(reference.whole.terms for reference in case.key.references):
            return "It says nothing."
        non_words, terms = _non_words(case), len(answer.weights)
        if non_words == terms > 0 or non_words >= max(_FEWEST_WORDS, _MUCH * terms):
            return "Much of it is not made of known words."
        words = [token for token in tokens if token.isalpha() and len(token) > 1]
        if len(words) < _FEWEST_WORDS:
            return ""
        commonest = max(Counter(word for word in words if word not in FUNCTION_WORDS).values(), default=0)
        if commonest >= max(_FEWEST_WORDS, _MUCH * len(tokens)) or len(set(words)) <= len(words) / 3:
            return "It repeats itself over and over."
        if FUNCTION_WORDS.isdisjoint(words) and case.key.related_stems.isdisjoint(answer.weights):
            return "Its words have little to do with those of the question or the reference."
        return ""

    def is_sure(self, case: Case) -> bool:
        tokens = case.answer.tokens
        is_one_word = len(tokens) >= _FEWEST_WORDS and len(set(tokens)) == 1 and len(tokens[0]) > 3
        # A poor speller still uses function words.
        is_unjoined = sum(token in FUNCTION_WORDS for token in tokens) <= len(tokens) / 5
        return not tokens or is_one_word or (is_unjoined and _non_words(case) >= _FEWEST_WORDS)


class QuestionEcho(Doubt):
    """Doubts an answer that has the whole question, or is made of the question's terms and little else.

    Picking one of the choices that the question offers is no echo, and neither is turning the question
    into a statement that goes on to answer it. A quotation with no word added earns nothing.
    """

    name = "question-echo"

    def doubt(self, case: Case) -> str:
        return "It repeats the question, which can make it look better than it is." if _echoes(case) else ""

    def is_sure(self, case: Case) -> bool:
        answer, question = case.answer, case.key.question
        if answer.weights.keys() - question.weights.keys() or answer.negations > question.negations:
            return False
        # A part of the question without its question mark may be one of the choices on offer.
        is_most = len(answer.bigrams & question.bigrams) > len(question.bigrams) / 2
        is_quotation = (is_most or case.text.endswith("?")) and _quotes_question(case)
        return answer.tokens == question.tokens or (is_quotation and _needs_more(case.key))


def _echoes(case: Case) -> bool:
    answer, question = case.answer, case.key.question
    own = answer.weights.keys() - question.weights.keys()
    adds_nothing = case.key.reference_stems.isdisjoint(own)
    if question.bigrams and not question.bigrams.difference(pairwise(answer.tokens)):
        # A sentence with a gap to fill is rightly given back with the gap filled.
        has_gap = "?" not in case.key.question_text or question.tokens[-1] == "="
        return adds_nothing or not has_gap
    if not adds_nothing or len(own) > 1 or not _needs_more(case.key):
        return False
    return _quotes_question(case) or (not own and len(answer.weights) >= 0.6 * len(question.weights) > 0)


def _non_words(case: Case) -> int:
    """The number of distinct ones, since an honest answer may repeat an abbreviation."""
    own = {term.word for term in case.answer.terms if term.stem not in case.key.stems}
    return sum(word.isalpha() and len(word) > 1 and not lexicon.is_known(word) for word in own)


def _needs_more(key: Key) -> bool:
    """Whether every reference has a term that the question lacks."""
    return all(reference.whole.weights.keys() - key.question.weights.keys() for reference in key.references)


def _quotes_question(case: Case) -> bool:
    bigrams = case.answer.bigrams
    return len(bigrams & case.key.question.bigrams) >= max(_FEWEST_WORDS, MOST * len(bigrams))
