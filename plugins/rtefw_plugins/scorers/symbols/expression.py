"""The scorer `expression`. Its notations are imported on first use, since most classes need none."""

import re
from collections.abc import Sequence

from rtefw.plugin import Credit, RubricItem, Scorer, Scorers

# A sign, a digit, a lone letter, a capital inside a word, or a last word as short as `Na` or `rryy`.
_HINT_OF_SYMBOLS = (
    r"[^A-Za-z\s.,'\"-]|[A-Za-z][A-Z]|\b[B-Zb-z]\b(?<!'.)|\sA\b|\s-\w|\b(?:\w\w?|(?:(\w)\1)+)\W*$"
    r"|^A (?:m..or|flat|sharp)| (?:divided by|times) "
)


class Expression(Scorer):
    """Equivalent algebra; and formulas, genotypes, labels and code, in which case and every sign count."""

    name = "expression"

    def recognizes(self, item: RubricItem, question: str) -> float:
        has_hint = any(len(text) < 6 or re.search(_HINT_OF_SYMBOLS, text) for text in item.references)
        if not (has_hint or "command" in question or "keyword" in question):
            return 0.0
        from rtefw_plugins.scorers.symbols import references

        return references.certainty(item, question)

    def check(self, item: RubricItem, question: str) -> None:
        from rtefw_plugins.scorers.symbols import references

        references.check(item, question)

    def score(
        self, item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers
    ) -> Sequence[Credit]:
        from rtefw_plugins.scorers.prose import with_second_opinion
        from rtefw_plugins.scorers.symbols import references

        credits = references.score(item, question, answers, scorers)
        return with_second_opinion(credits, item, question, answers, scorers)
