"""Answers that make no attempt."""

import math
import re
from collections.abc import Sequence

from rtefw_plugins.light.comparison import Comparison
from rtefw_plugins.light.feature import LightFeature

_GIVES_UP = re.compile(
    r"\b(?:(?:not|don t) (?:really )?(?:know|sure|understand|remember|get it)|no (?:idea|clue)|idk|dunno|unsure"
    r"|i forgo?e?t|i (?:just )?guessed|help me|need help|tell me|give up)\b"
)


class NonAnswer(LightFeature):
    """Signs."""

    name = "non-answer"
    columns = ("gives-up", "off-topic", "terms", "unknown")

    def measure(self, pair: Comparison) -> Sequence[float]:
        from rtefw_plugins.language import lexicon

        said = pair.answer.weights.keys()
        return (
            bool(_GIVES_UP.search(" ".join(pair.answer.tokens))),
            not pair.matches and said.isdisjoint(pair.question.weights),
            math.log1p(len(said)),
            sum(it.isalpha() and not lexicon.entry(it).uses for it in said) / max(len(said), 1),
        )
