"""Answers that say nothing, or nothing of their own."""

from itertools import pairwise

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import FUNCTION_WORDS

_FEW = 3
_SHORTEST_QUOTATION = 6


class Gibberish(Doubt):
    """Doubts an answer that says nothing, is largely non-words, repeats itself, or is unrelated words.

    Words of the key, their misspellings, numbers and formulas all count as words. Three words or more are
    unrelated if little joins them, and at most a fifth are the key's or akin to the key's.
    """

    name = "gibberish"

    def doubt(self, case: Case) -> str:
        answer, key = case.answer, case.key
        if _is_empty(case):
            return "It says nothing."
        words = [term.word for term in answer.terms if term.word.isalpha() and len(term.word) > 1]
        unknown = sum(not lexicon.is_known(it) and lexicon.root(it) not in key.roots for it in words)
        # A poor speller still joins the words up.
        is_joined = sum(it in FUNCTION_WORDS for it in answer.tokens) > len(answer.tokens) / 5
        if unknown and unknown >= min(len(answer.terms), max(_FEW, len(words) * (0.7 if is_joined else 0.4))):
            return "Much of it is not made of known words."
        runs = list(zip(answer.tokens, answer.tokens[1:], answer.tokens[2:], strict=False))
        if (runs and len(set(answer.tokens)) == 1) or len(set(runs)) < len(runs) / 2:
            return "It repeats itself over and over."
        related = len(key.kindred_roots & answer.weights.keys())
        if len(words) >= _FEW and not is_joined and related <= len(words) // 5:
            return "Its words have little to do with those of the question or the reference."
        return ""


class QuestionEcho(Doubt):
    """Doubts an answer that gives the question back, whole, or in part with little added.

    Picking one of the choices that the question offers is no echo, and neither is turning the question
    into a statement that goes on to answer it.
    """

    name = "question-echo"

    def doubt(self, case: Case) -> str:
        return "It repeats the question, which can make it look better than it is." if _echoes(case) else ""


def _is_empty(case: Case) -> bool:
    answer, references = case.answer, [it.whole for it in case.key.references]
    if answer.tokens == ("n", "/", "a"):
        return True
    if answer.negations or answer.quantities or not all(it.terms for it in references):
        return False
    # A lone letter may well stand for a brief reference: N for the newton.
    needs_words = len(answer.terms) == 1 and all(len(it.terms) > _FEW for it in references)
    return all(needs_words and len(root) == 1 and root not in case.key.roots for root in answer.weights)


def _echoes(case: Case) -> bool:
    answer, key = case.answer, case.key
    asked, given = key.question.weights.keys(), answer.weights.keys()
    neighbours = set(pairwise(key.question.tokens))
    copied = [it for it in pairwise(answer.tokens) if it in neighbours]
    own = given - asked
    needed = [it.whole.weights.keys() - asked for it in key.references]
    if neighbours and neighbours <= set(copied):
        # A sentence with a gap to fill is rightly given back with the gap filled.
        has_gap = "?" not in key.question_text or key.question.tokens[-1] == "="
        return not has_gap or not any(it and it <= own for it in needed)
    if not key.reference_roots.isdisjoint(own):
        return False
    if len(answer.tokens) < _SHORTEST_QUOTATION:
        is_ending = len(answer.tokens) > 1 and answer.tokens == key.question.tokens[-len(answer.tokens) :]
        return is_ending and not given <= key.reference_roots
    referenced = {it for reference in key.references for it in pairwise(reference.whole.tokens)}
    if len(copied) >= 0.6 * (len(answer.tokens) - 1) and len(own) <= 1 + len(given) / 10:
        return all(needed) or sum(it not in referenced for it in copied) >= len(copied) / 3
    # An answer without a word of its own can still be right if some reference has none either.
    return not own and all(needed) and len(given) >= 0.6 * len(asked) > 0
