"""The answers that need no model: blanks, those that the key lists, and those with a part missing."""

from collections.abc import Iterable

from rtefw.files.xlsx import CUT
from rtefw.grading import reasons
from rtefw.grading.policy import CORRECT, IRRELEVANT, NON_DOMAIN, no_proposal
from rtefw.grading.records import Grade, Question
from rtefw.grading.unreadable import why_unreadable
from rtefw.grading.wording import uncapitalised
from rtefw.plugin.cleaning import clean
from rtefw.plugin.pair import MOST_CHARACTERS

_BLANK = Grade(NON_DOMAIN, 0.0, 0.0, 1.0, False, reasons.BLANK)
_KNOWN_WRONG = Grade(IRRELEVANT, 0.0, 0.0, 1.0, False, reasons.KNOWN_WRONG)


def exact_grades(question: Question, texts: Iterable[str]) -> dict[str, Grade]:
    """The grades of those cleaned texts that need no model."""
    right = Grade(CORRECT, 1.0, float(question.points), 1.0, False, reasons.REFERENCE)
    references, wrong = set(map(clean, question.references)), set(map(clean, question.wrong_answers))
    exact = dict.fromkeys(references, right) | dict.fromkeys(wrong, _KNOWN_WRONG) | {"": _BLANK}
    references, wrong = set(map(_loosely, references)), set(map(_loosely, wrong - {""}))
    loose = dict.fromkeys(references - wrong, right) | dict.fromkeys(wrong - references, _KNOWN_WRONG)
    grades = {}
    for text in texts:
        if len(text) > MOST_CHARACTERS:
            grades[text] = no_proposal(reasons.TOO_LONG)
        elif listed := exact.get(text) or loose.get(_loosely(text)):
            grades[text] = listed
        elif reason := why_incomplete(text):
            grades[text] = no_proposal(reason)
    return grades


def why_incomplete(text: str) -> str:
    """A sentence if the text is not all that the student gave, as with a picture. Otherwise nothing."""
    return reasons.CUT_SHORT if text.endswith(CUT) else why_unreadable(text)


def _loosely(text: str) -> str:
    return uncapitalised(text.removesuffix(".").removesuffix("。").rstrip())
