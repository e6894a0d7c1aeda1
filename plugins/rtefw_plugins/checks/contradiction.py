"""Answers that go against a reference, or against themselves."""

import re

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt, quoted
from rtefw_plugins.language import lexicon

_DISOWNS = re.compile(
    r"""\b(?:
    (?:not|never) \s (?:\w+ly \s)?
        (?:true|correct|right|so|the \s case|think|believe|agree|say|happen|what \s happens)
    | (?:is|are|be|was|that's|it's) \s (?:\w+ly \s | all \s | a \s)?
        (?:false|untrue|wrong|incorrect|myth|lie|mistaken?|nonsense|misconception|impossible)
    | the \s (?:opposite|reverse|contrary) (?:\s of | \s is | $) | no \s way | i \s (?:doubt|deny|disagree)
    | just \s kidding | fails? \s to | unable | i \s reject
    | barely | hardly | rarely | seldom | scarcely
    )\b | ^false \s | \s (?:false|wrong)$""",
    re.VERBOSE,
)
_DENIES = re.compile(
    r"""(?: (?:it \s is|it's) \s (?:not \s (?:true|correct|the \s case) | false | untrue | wrong | a \s myth)
            \s (?:that | to \s say (?:\s that)?)
        | i \s (?:do \s not \s (?:think|believe|agree) | doubt | deny) (?:\s that)?
    ) \s""",
    re.VERBOSE,
)
_MOST = 0.7
_RULES_OUT = re.compile(
    r"(?<!\S)(?:(\S+) not|((?:rather|other) than|instead of|(?:any|every)thing (?:but|except)|far from))"
    r"(?: (?:an?|the|that))? (\S+)"
)


class Contradiction(Doubt):
    """Doubts an answer that contradicts a point of any reference, or that disowns what it says.

    Points are contradicted as in `reference-points`. "It is not true that" and its like disown, and so
    does "rather than" or "anything but" before a word of the reference. A whole reference with nothing but
    such a denial before it earns nothing.
    """

    name = "contradiction"

    def doubt(self, case: Case) -> str:
        if case.contradictions:
            point, _, opposed = case.contradictions[0]
            if opposed:
                return f"The word {quoted(opposed[0])} seems to go against the reference."
            return f"It seems to reverse {quoted(point)}."
        for found in _DISOWNS.finditer(case.line):
            if not case.key.has_phrase(found[0]):
                return f"It may take back what it says: {quoted(found[0].strip())}."
        if word := _ruled_out(case):
            return f"It seems to rule out {quoted(word)}."
        if any(case.answer.tokens == ("no", *it.whole.tokens) for it in case.key.references):
            return "It says no to the words of the reference."
        return ""

    def is_sure(self, case: Case) -> bool:
        opening, copy, rest = case.line.partition(" ".join(case.nearest.whole.tokens))
        return bool(copy and not rest and _DENIES.fullmatch(opening))


def _ruled_out(case: Case) -> str:
    """A word of the reference that it sets aside: "lower, not higher", "anything but higher"."""
    if case.share_of(case.nearest) <= _MOST:
        return ""
    for preferred, phrase, word in _RULES_OUT.findall(case.line):
        is_opposed = lexicon.root(preferred) in lexicon.entry(lexicon.root(word)).antonyms
        is_set_aside = not case.key.has_phrase(phrase) if phrase else is_opposed
        if is_set_aside and word in case.nearest.whole.tokens:
            return word
    return ""
