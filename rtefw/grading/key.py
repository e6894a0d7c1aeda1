"""The answers that a question's key settles without a model."""

import re

from rtefw.data.cleaning import clean
from rtefw.grading import reasons
from rtefw.grading.credit import CORRECT, IRRELEVANT, NON_DOMAIN
from rtefw.grading.records import Grade, Question

# Case matters in short symbols: `Aa` is not `AA`, nor `Co` `CO`.
_CASELESS = re.compile(r"^\w(?=\w?\s+\w)|[^\W\d_]{3,}")


class Key:
    def __init__(self, question: Question) -> None:
        self.references = sorted(set(map(clean, question.references)))
        self.wrong_answers = sorted(set(map(clean, question.wrong_answers)) - {""})
        right = Grade(CORRECT, 1.0, float(question.points), 1.0, False, reasons.REFERENCE)
        wrong = Grade(IRRELEVANT, 0.0, 0.0, 1.0, False, reasons.KNOWN_WRONG)
        self._exact = dict.fromkeys(self.references, right) | dict.fromkeys(self.wrong_answers, wrong)
        self._exact[""] = Grade(NON_DOMAIN, 0.0, 0.0, 1.0, False, reasons.BLANK)
        rights, wrongs = set(map(_wording, self.references)), set(map(_wording, self.wrong_answers))
        self._loose = dict.fromkeys(rights - wrongs, right) | dict.fromkeys(wrongs - rights, wrong)

    def grade(self, text: str) -> Grade | None:
        """The grade of a cleaned text that is blank, a reference or a known wrong answer."""
        return self._exact.get(text) or self._loose.get(_wording(text))


def _wording(text: str) -> str:
    """The text without its full stop or the capitals of its words."""
    return _CASELESS.sub(lambda word: word[0].casefold(), text.removesuffix(".").removesuffix("。").rstrip())
