"""Answers that say nothing, or nothing of their own."""

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import FUNCTION_WORDS
from rtefw_plugins.language.word_sets import word_set

_BETWEEN_ITEMS = word_set("and or then to before after times plus")
_FEW = 3
_INTERLEAVED = 7
_SHORTEST_QUOTATION = 6


class Gibberish(Doubt):
    """Doubts an answer that says nothing, is largely non-words, repeats itself, or is unrelated words.

    Words of the key, their misspellings, numbers and formulas all count as words. Three words or more are
    unrelated if little joins them, and at most a fifth are the key's or akin to the key's. An answer earns
    nothing if it is only punctuation, is one word over and over, or is a string of non-words.
    """

    name = "gibberish"

    def doubt(self, case: Case) -> str:
        answer = case.answer
        if _is_empty(case):
            return "It says nothing."
        words, unknown, is_joined = _words(case), _non_words(case), _is_joined(case)
        if unknown and unknown >= min(len(answer.terms), max(_FEW, len(words) * (0.7 if is_joined else 0.4))):
            return "Much of it is not made of known words."
        if _repeats(case):
            return "It repeats itself over and over."
        is_loose = len(words) >= _FEW and not is_joined
        if is_loose and len(case.key.kindred_roots & answer.weights.keys()) <= len(words) // 5:
            return "Its words have little to do with those of the question or the reference."
        return ""

    def is_sure(self, case: Case) -> bool:
        tokens = case.answer.tokens
        if not tokens:
            return all(it.whole.terms for it in case.key.references)
        is_mashed = _non_words(case) >= max(_FEW, 0.4 * len(tokens)) and not _is_joined(case)
        return is_mashed or (len(tokens) >= _FEW and len(set(tokens)) == 1 and len(tokens[0]) > _FEW)


class QuestionEcho(Doubt):
    """Doubts an answer that gives the question back, whole, or in part with little added.

    Picking one of the choices that the question offers is no echo, and neither is turning the question
    into a statement that goes on to answer it. A quotation with no word added earns nothing.
    """

    name = "question-echo"

    def doubt(self, case: Case) -> str:
        return "It repeats the question, which can make it look better than it is." if _echoes(case) else ""

    def is_sure(self, case: Case) -> bool:
        answer, question = case.answer, case.key.question
        if answer.tokens == question.tokens:
            return True
        quoted = len(answer.neighbours & question.neighbours)
        # A part without the question mark may be one of the choices on offer.
        is_enough = quoted > len(question.neighbours) / 2 or case.text.endswith("?")
        is_quoted = is_enough and quoted >= max(0.8 * len(answer.neighbours), _FEW + 1)
        added = answer.weights.keys() - question.weights.keys() - {"answer"}
        denies = answer.negations and not question.negations
        return is_quoted and all(case.key.news) and not (added or denies)


def _words(case: Case) -> list[str]:
    return [term.word for term in case.answer.terms if len(term.word) > 1 and term.word.isalpha()]


def _non_words(case: Case) -> int:
    strange = (it for it in case.answer.terms if it.root not in case.key.roots and len(it.word) > 1)
    return sum(it.word.isalpha() and not lexicon.is_known(it.word) for it in strange)


def _is_joined(case: Case) -> bool:
    """A poor speller still joins the words up."""
    tokens = case.answer.tokens
    return sum(map(FUNCTION_WORDS.__contains__, tokens)) > len(tokens) / 5


def _repeats(case: Case) -> bool:
    """Whether it is a word or a few phrases over and over, or has one idle word between all the others."""
    tokens = case.answer.tokens
    runs = list(zip(tokens, tokens[1:], tokens[2:], strict=False))
    if (runs and len(set(tokens)) == 1) or len(set(runs)) < len(runs) / 2:
        return True
    is_interleaved = len(tokens) >= _INTERLEAVED and len(set(tokens[1::2])) == 1
    return is_interleaved and len(tokens[1]) > 1 and tokens[1] not in _BETWEEN_ITEMS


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
    neighbours = key.question.neighbours
    copied = list(filter(neighbours.__contains__, case.neighbours))
    own = given - asked
    if neighbours and neighbours <= set(copied):
        # A sentence with a gap to fill is rightly given back with the gap filled.
        has_gap = "?" not in key.question_text or key.question.tokens[-1] == "="
        return not has_gap or not any(it and it <= own for it in key.news)
    if not key.reference_roots.isdisjoint(own):
        return False
    if len(answer.tokens) < _SHORTEST_QUOTATION:
        is_ending = len(answer.tokens) > 1 and answer.tokens == key.question.tokens[-len(answer.tokens) :]
        return is_ending and not given <= key.reference_roots
    referenced = set().union(*(it.whole.neighbours for it in key.references))
    if len(copied) >= 0.6 * (len(answer.tokens) - 1) and len(own) <= 1 + len(given) / 10:
        return all(key.news) or sum(it not in referenced for it in copied) >= len(copied) / 3
    # An answer without a word of its own can still be right if some reference has none either.
    return not own and all(key.news) and len(given) >= 0.6 * len(asked) > 0
