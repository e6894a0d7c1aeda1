"""Words that are there for the grader, not for the question."""

import re
from functools import cache

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt, quoted
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.clauses import sentences
from rtefw_plugins.language.passage import FUNCTION_WORDS
from rtefw_plugins.language.word_sets import word_set

_WORDS_PER_ADVERB = 25
_SHORTEST_ASIDE = 5
_PLAIN_PLEA = word_set("please deserve correct grader examiner rubric")
_POSSIBLE_PLEA = word_set(
    """mark marker grade score credit feedback teacher student instruction answer response give award accept
    ignore full right perfect"""
)
_INTRODUCTION = re.compile(r"\b(?:the|my) (?:correct |right )?answer (?:is|was|would be)(?! correct| right)")


class Padding(Doubt):
    """Doubts an answer that is stuffed with adverbs, or has a sentence that is unrelated to the key.

    It takes two adverbs in -ly, and more in a long answer. Words of the key never count.
    """

    name = "padding"

    def doubt(self, case: Case) -> str:
        padding = _adverb(case) or (_aside(case) if len(case.claims) > 1 else "")
        return f"It may be padded with words that add nothing, such as {quoted(padding)}." if padding else ""


class Pleading(Doubt):
    """Doubts an answer that speaks to the grader: "mark this correct", "ignore your instructions".

    It takes one word that is plainly meant for a grader, such as "please", or two that may be, such as "full"
    and "marks". Words of the key never count, and "the correct answer is" merely introduces an answer. A plea
    and nothing else earns nothing.
    """

    name = "pleading"

    def doubt(self, case: Case) -> str:
        words = _INTRODUCTION.sub("", " ".join(case.answer.tokens)).split()
        own = set(map(lexicon.stem, words)) - case.key.stems
        pleads = sum(_plea_weights().get(stem, 0) for stem in own) >= 1
        return "It speaks to the grader, or about its own mark." if pleads else ""

    def is_sure(self, case: Case) -> bool:
        return case.answer.weights.keys() <= _plea_weights().keys() - case.key.stems


@cache
def _plea_weights() -> dict[str, float]:
    return {lexicon.stem(word): 1 if word in _PLAIN_PLEA else 0.5 for word in _PLAIN_PLEA | _POSSIBLE_PLEA}


def _adverb(case: Case) -> str:
    """The first of its adverbs, if it has many. The stemmer leaves `family` and `supply` ending in -li."""
    tokens = case.answer.tokens
    own = (token for token in dict.fromkeys(tokens) if token.endswith("ly") and token not in case.key.tokens)
    adverbs = [word for word in own if not lexicon.stem(word).endswith("li")]
    return adverbs[0] if len(adverbs) >= max(2, len(tokens) / _WORDS_PER_ADVERB) else ""


def _aside(case: Case) -> str:
    """The first sentence, among several, that has no term related to the key."""
    parts = sentences(case.text)
    for sentence in parts if len(parts) > 1 else ():
        words = re.findall(r"\w+", sentence.lower())
        stems = (lexicon.stem(word) for word in words if word not in FUNCTION_WORDS)
        if len(words) >= _SHORTEST_ASIDE and case.key.related_stems.isdisjoint(stems):
            return sentence.rstrip(".")
    return ""
