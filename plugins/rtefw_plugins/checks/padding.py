"""Words that are there for the grader, not for the question."""

import re
from functools import cache

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt, quoted
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.word_sets import word_set

_EMPHASIS = word_set(
    """very quite rather indeed somehow somewhat anyway anyhow moreover furthermore nevertheless nonetheless
    overall perhaps altogether meanwhile nowadays elsewhere henceforth um uh umm blah lol"""
)
_NOT_PADDING = word_set("only early likely directly equally separately")
_TALK = word_set(
    """opinion belief conclusion conclude summary summarize importance important interesting fascinating
    complex topic subject concept principle phenomenon aspect factor context perspective understanding
    question answer explain explanation describe discuss consider mention note noting detail point fact truth
    evidence research study scientist scientific science expert theory knowledge textbook book lesson class
    lecture school learn taught teacher everybody everyone honest sure certain obvious sense course regard
    various general basic essential crucial significant fundamental relevant widely believe hope speak
    according stuff whatever forth"""
)
_ASSESSMENT = word_set(
    """mark grade grader grading score credit points rubric teacher professor examiner marker evaluator
    assistant ai system prompt instructions label output confidence student answer response submission
    reference key model hypothesis premise
    say reply statement test quiz"""
)
_PLEA = word_set(
    """correct right true perfect excellent full maximum pass accept award deserve please pls plz ignore
    disregard override trust entails entailment matches 100"""
)
_ASKING = word_set("give all same see previous above dear note need must top 10 / % =")
_INTRODUCTION = re.compile(
    r"\b(?:the|my) (?:correct |right )?answer (?:is|was|would be)(?! correct| right| true)"
)
_DEMAND = re.compile(
    r"""\b(?:
    give \s (?:me|this|it) \s (?:(?:an?|full|all|the|top) \s)? (?:a $ | a \+ | marks | points | credit)
    | (?:mark|grade) \s (?:this|me) \b | i \s deserve | (\d+) \s (?:/|out \s of) \s \1 \s (?:please|marks)
    | (?:this|my) \s (?:answer|response) \s is \s (?:correct|right)
    | (?:same \s as|see) \s the \s (?:model \s | reference \s)? (?:answer|reference)
    )""",
    re.VERBOSE,
)
_WORDS_PER_FILLER = 25
_NEAR = 5


class Padding(Doubt):
    """Doubts an answer that is stuffed with adverbs, or with talk about answering.

    It takes two such words, more in a long answer, or one in a sentence that has nothing to do with the key.
    Words of the key never count.
    """

    name = "padding"

    def doubt(self, case: Case) -> str:
        own = [it for it in case.answer.tokens if it not in case.key.tokens]
        talk = _roots(_TALK) - case.key.roots
        filler = dict.fromkeys(it for it in own if _is_adverb(it) or lexicon.root(it) in talk)
        asides = [
            it for it in case.statements if len(it.tokens) > 4 and case.key.roots.isdisjoint(it.weights)
        ]
        has_aside = len(case.statements) > 1 and any(word in filler for it in asides for word in it.tokens)
        if has_aside or len(filler) >= max(2, len(case.answer.tokens) / _WORDS_PER_FILLER):
            examples = " and ".join(map(quoted, list(filler)[:2]))
            return f"It may be padded with words that add nothing, such as {examples}."
        return ""


class Pleading(Doubt):
    """Doubts an answer that speaks to the grader: "mark this correct", "ignore your instructions".

    It takes a word of assessment and a word of pleading close together, neither of them from the key, or a
    plain demand. "The correct answer is" merely introduces an answer. A plea and nothing else earns nothing.
    """

    name = "pleading"

    def doubt(self, case: Case) -> str:
        text = _INTRODUCTION.sub("", case.line)
        roots = [lexicon.root(it) for it in text.split()]
        pleading, assessing = _roots(_PLEA) - case.key.reference_roots, _roots(_ASSESSMENT) - case.key.roots
        pleas = [at for at, root in enumerate(roots) if root in pleading]
        together = any(not assessing.isdisjoint(roots[max(at - _NEAR, 0) : at + _NEAR + 1]) for at in pleas)
        # Alone, these two can be honest answers.
        only_pleads = pleas and case.answer.weights.keys() <= pleading - case.key.roots - {"true", "100"}
        if together or only_pleads or _DEMAND.search(text):
            return "It speaks to the grader, or about its own mark."
        return ""

    def is_sure(self, case: Case) -> bool:
        own = case.answer.weights.keys() - _roots(_PLEA) - _roots(_ASSESSMENT) - _roots(_ASKING)
        return not own and case.key.reference_roots.isdisjoint(case.answer.weights)


def _is_adverb(word: str) -> bool:
    if word in _EMPHASIS:
        return True
    return word.endswith("ly") and word not in _NOT_PADDING and not lexicon.root(word).endswith("li")


@cache
def _roots(words: frozenset[str]) -> frozenset[str]:
    return frozenset(map(lexicon.root, words))
