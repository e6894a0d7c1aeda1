"""Answers that go against a reference, or against themselves."""

import re

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt, quoted

_DISOWNS = re.compile(
    r"""\b(?:
    (?:not|never) \s (?:\w+ly \s)?
        (?:true|correct|right|so|the \s case|think|believe|agree|say|happen|what \s happens)
    | (?:is|be|was|that's|it's) \s (?:\w+ly \s | all \s | a \s)?
        (?:false|untrue|wrong|incorrect|myth|lie|mistake|nonsense|misconception|impossible)
    | the \s (?:opposite|reverse|contrary) (?:\s of | \s is | $) | no \s way | i \s (?:doubt|deny|disagree)
    | just \s kidding | fails? \s to | hardly | rarely | seldom | scarcely
    )\b | ^false \s | \s false$""",
    re.VERBOSE,
)


class Contradiction(Doubt):
    """Doubts an answer that contradicts a point of any reference, or that disowns what it says.

    Points are contradicted as in `reference-points`. "It is not true that" and its like disown.
    """

    name = "contradiction"

    def doubt(self, case: Case) -> str:
        if case.contradictions:
            point, _, opposed = case.contradictions[0]
            if opposed:
                return f"The word {quoted(opposed[0])} seems to go against the reference."
            return f"It seems to reverse {quoted(point)}."
        for found in _DISOWNS.finditer(" ".join(case.answer.tokens)):
            if not case.key.has_phrase(found[0]):
                return f"It may take back what it says: {quoted(found[0].strip())}."
        if any(case.answer.tokens == ("no", *it.whole.tokens) for it in case.key.references):
            return "It says no to the words of the reference."
        return ""
