"""The scorer of regular expressions."""

import math
import re
from collections.abc import Sequence
from typing import Any

from rtefw.plugin import Credit, RtefwError, RubricItem, Scorer, Scorers, option
from rtefw_plugins.scorers.values.context import doubted

_LONGEST = 1000
_MOST_REPEATS = 100_000


class Pattern(Scorer):
    """A regular expression that the whole answer must match. It is never recognised, only given.

    The syntax is Python's. Case counts unless the pattern starts with `(?i)`. A pattern that is too large or
    backtracks without end is refused, and an answer that still takes too long is flagged.
    """

    name = "pattern"

    seconds: float = option(0.1, "The longest that matching one answer may take.", gt=0)

    def check(self, item: RubricItem, question: str) -> None:
        for reference in item.references:
            pattern = _compiled(reference)
            # Backtracking shows on a long run of something that the pattern accepts, with a wrong end.
            runs = sorted(
                {*re.findall(r"\w", reference), *re.findall(r"\w+", reference), "a", "1", " ", "a "}
            )
            if any(self._matches(pattern, run * 40 + "\0\n") is None for run in runs[:100]):
                raise RtefwError(
                    f"The pattern '{reference:.60}' takes too long on some answers. Remove any repeat "
                    "within a repeat, as in (a+)+."
                )

    def score(
        self, item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers
    ) -> list[Credit]:
        patterns = [_compiled(reference) for reference in item.references]
        return [self._judge(answer, patterns) for answer in answers]

    def _judge(self, answer: str, patterns: list[Any]) -> Credit:
        matches = [self._matches(pattern, answer) for pattern in patterns]
        if any(matches):
            return Credit.of(1, "It matches the pattern.", evidence=[answer])
        if None in matches:
            return doubted(0, "The pattern took too long on it.")
        return Credit.of(0, "It does not match the pattern.")

    def _matches(self, pattern: Any, text: str) -> bool | None:
        """None if the time ran out."""
        try:
            return bool(pattern.fullmatch(text, timeout=self.seconds))
        except (TimeoutError, MemoryError):
            return None


def _compiled(reference: str) -> Any:
    import regex

    def refusal(problem: str) -> RtefwError:
        return RtefwError(f"The pattern '{reference:.60}' {problem}. Mend it, or choose another kind.")

    if len(reference) > _LONGEST:
        raise refusal(f"has over {_LONGEST} characters")
    # Compiling has no timeout, and writes out each counted repeat. Verbose mode could hide a count.
    if re.search(r"\(\?[\w-]*x[\w-]*[:)]", reference):
        raise refusal("is in verbose mode")
    counts = [max(int(count), 1) for count in re.findall(r"\{(\d+)[,}]", reference)]
    nested = [max(int(count), 1) for count in re.findall(r"[)}]\{(\d+)[,}]", reference)]
    if math.prod(nested) * 2 ** reference.count(")+") * sum(counts, len(reference)) > _MOST_REPEATS:
        raise refusal("repeats too much")
    try:
        # Python's own parser refuses the extensions of `regex`, such as recursion.
        re.compile(reference)
        return regex.compile(reference)
    except (re.error, regex.error, RecursionError, OverflowError, ValueError) as error:
        raise refusal(f"is no regular expression: {error}") from error
