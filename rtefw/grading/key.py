"""What a question's key says about an answer, without a model."""

from collections.abc import Sequence

import numpy as np

from rtefw.files.spreadsheet import is_error
from rtefw.grading import reasons
from rtefw.grading.credit import CORRECT, IRRELEVANT, NON_DOMAIN
from rtefw.grading.records import Grade, Question
from rtefw.grading.wording import Shapes, uncapitalised, wordings
from rtefw.plugin import Analyzer, Floats, Integers, Remarks
from rtefw.plugin.cleaning import clean
from rtefw.plugin.pair import MOST_CHARACTERS

_BLANK = Grade(NON_DOMAIN, 0.0, 0.0, 1.0, False, reasons.BLANK)
_KNOWN_WRONG = Grade(IRRELEVANT, 0.0, 0.0, 1.0, False, reasons.KNOWN_WRONG)
_TOO_LONG, _LOST = (
    Grade(NON_DOMAIN, 0.0, 0.0, 0.0, True, reason, remarks=Remarks(unreadable=reason))
    for reason in (reasons.TOO_LONG, reasons.LOST)
)
# In the training data, an answer less close than this to a wrong one is no likelier to be wrong itself.
_UNRELATED = 0.4
_STRONGEST_PULL = 0.95


class Key:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.references = sorted(set(map(clean, question.references)))
        self.wrong_answers = sorted(set(map(clean, question.wrong_answers)) - {""})
        right = Grade(CORRECT, 1.0, float(question.points), 1.0, False, reasons.REFERENCE)
        self._exact = dict.fromkeys(self.references, right) | dict.fromkeys(self.wrong_answers, _KNOWN_WRONG)
        rights, wrongs = set(map(_plain, self.references)), set(map(_plain, self.wrong_answers))
        self._loose = dict.fromkeys(rights - wrongs, right) | dict.fromkeys(wrongs - rights, _KNOWN_WRONG)

    def grade(self, text: str) -> Grade | None:
        """The grade of a cleaned text that is blank, too long, lost, a reference or a known wrong answer."""
        if not text:
            return _BLANK
        if len(text) > MOST_CHARACTERS:
            return _TOO_LONG
        return self._exact.get(text) or self._loose.get(_plain(text)) or (_LOST if is_error(text) else None)

    def pulls(self, texts: Sequence[str], analyzer: Analyzer) -> tuple[Floats, Integers]:
        """For each text: how far, up to 1, the nearest known wrong answer draws it to no credit; and which.

        A text that is as close to a reference is not drawn at all.
        """
        shapes, right, wrong = (
            Shapes.of(wordings(it, self.question, analyzer))
            for it in (texts, self.references, self.wrong_answers)
        )
        closeness = shapes.closeness(wrong)
        floor = shapes.closeness(right).max(axis=1).clip(_UNRELATED, 1)
        lead = (closeness.max(axis=1) - floor).clip(0) / (1 - floor).clip(1e-6)
        return _STRONGEST_PULL * np.square(lead), closeness.argmax(axis=1)


def _plain(text: str) -> str:
    return uncapitalised(text.removesuffix(".").removesuffix("。").rstrip())
