"""Answers that make no attempt."""

import math
import re
from collections.abc import Sequence

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import Passage
from rtefw_plugins.light.comparison import Comparison, LightFeature

# `don t` is what the analyzer makes of don"t, a common slip for don't.
_GIVING_UP = re.compile(
    r"(?:^|\b(?:i|i'?m|sorry) )(?:\w+ )?(?:do )?(?:not|don t) (?:really )?(?:know|sure|understand|remember)\b"
    r"|\b(?:(?:no|not a) (?:idea|clue)|idk|dunno|i forg[eo]t|i (?:just )?guessed|i give up|need help)\b"
    r"|^(?:please )?(?:help|tell) me\b"
)


class NonAnswer(LightFeature):
    """Signs that the answer makes no attempt.

    `gives-up` is 1 for a phrase such as `I don't know`, unless the reference has one too. `off-topic` is 1
    if no term is shared with the reference or the question. `terms` is the logarithm of the number of
    distinct terms, and `non-words` the share of them that match nothing and are not English words.
    """

    name = "non-answer"
    columns = ("gives-up", "off-topic", "terms", "non-words")

    def measure(self, pair: Comparison) -> Sequence[float]:
        unmatched = [stem for stem, credit in pair.beyond_question(pair.answer_credits).items() if not credit]
        non_words = sum(stem.isalpha() and not lexicon.lookup(stem).uses for stem in unmatched)
        return (
            _gives_up(pair.answer) and not _gives_up(pair.reference),
            len(unmatched) == len(pair.answer_credits),
            math.log1p(len(pair.answer_credits)),
            non_words / max(len(pair.answer_credits), 1),
        )


def _gives_up(passage: Passage) -> bool:
    return bool(_GIVING_UP.search(" ".join(passage.tokens)))
