"""The answers that need no model: blanks, those that the key lists, and those with a part missing."""

from collections.abc import Iterable

from rtefw.files.xlsx import CUT
from rtefw.grading import reasons
from rtefw.grading.policy import CORRECT, IRRELEVANT, NON_DOMAIN, no_proposal
from rtefw.grading.records import Grade, Question, answer_text
from rtefw.grading.rubric import Rubric
from rtefw.grading.unreadable import is_scientific, why_unreadable
from rtefw.grading.wording import uncapitalised
from rtefw.plugin.pair import MOST_CHARACTERS

_BLANK = Grade(NON_DOMAIN, 0.0, 0.0, 1.0, False, reasons.BLANK)
_KNOWN_WRONG = Grade(IRRELEVANT, 0.0, 0.0, 1.0, False, reasons.KNOWN_WRONG)


def exact_grades(question: Question, rubric: Rubric, texts: Iterable[str]) -> dict[str, Grade]:
    """The grades of those cleaned texts that need no scorer."""
    right = Grade(CORRECT, 1.0, float(question.points), 1.0, False, reasons.REFERENCE)
    of_items = {text for item in rubric.items for text in item.references}
    references = _whole_references(question, rubric, of_items)
    wrong = {answer_text(question, text) for text in question.wrong_answers}
    exact = dict.fromkeys(references, right) | dict.fromkeys(wrong, _KNOWN_WRONG) | {"": _BLANK}
    references, wrong = set(map(_loosely, references | of_items)), set(map(_loosely, wrong - {""}))
    loose = dict.fromkeys(wrong - references, _KNOWN_WRONG)
    # For any other kind, its scorer knows whether capitals and full stops count.
    if rubric.is_plain:
        loose |= dict.fromkeys(references - wrong, right)
    grades = {}
    for text in texts:
        if len(text) > MOST_CHARACTERS:
            grades[text] = no_proposal(reasons.TOO_LONG)
        elif listed := exact.get(text) or loose.get(_loosely(text)):
            grades[text] = listed
        elif not rubric.is_plain and (text in of_items or is_scientific(text)):
            continue
        elif reason := why_incomplete(text):
            grades[text] = no_proposal(reason)
    return grades


def _whole_references(question: Question, rubric: Rubric, of_items: set[str]) -> set[str]:
    """The texts that earn all the points. An item's reference may be one of many, or a pattern."""
    references = {answer_text(question, text) for text in question.references}
    [first, *others] = rubric.items
    if rubric.is_plain or not (others or first.kind or first.points < question.points):
        return references | of_items
    if sum(max(item.points, 0) for item in rubric.items) < question.points - 1e-6:
        return set()
    return references - of_items


def why_incomplete(text: str) -> str:
    """A sentence if the text is not all that the student gave, as with a picture. Otherwise nothing."""
    return reasons.CUT_SHORT if text.endswith(CUT) else why_unreadable(text)


def _loosely(text: str) -> str:
    return uncapitalised(text.removesuffix(".").removesuffix("。").rstrip())
