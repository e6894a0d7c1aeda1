"""The grading policy: how probabilities, checks and the teacher's marks become points and a flag.

Credit has three levels: all, half and none of the points. An array `credit` of shape (answers, 3) holds
their probabilities.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rtefw.engine.target import LABELS
from rtefw.grading import reasons
from rtefw.grading.records import Grade, Mark, Question
from rtefw.plugin import Floats, Integers, Remarks

FIVE_LABELS = LABELS[5]
CORRECT, PARTIAL, CONTRADICTORY, IRRELEVANT, NON_DOMAIN = FIVE_LABELS
SHARES = (1.0, 0.5, 0.0)
"""The share of the points at each level. The last three labels all belong to the last level."""
ALL_CREDIT, HALF_CREDIT, NO_CREDIT = range(len(SHARES))

MIN_CONFIDENCE = 0.8
_CONFIDENCE_IN_DOUBT = 0.5
# The probability of no credit after a forfeit. It is below 1, so that marks can give the credit back.
_FORFEIT = 0.9


class Evidence(NamedTuple):
    """What is known of one answer before any mark."""

    level: int
    label_probabilities: Sequence[float]
    remarks: Remarks
    override: str
    """A sentence, if a check or a known wrong answer took away credit that the model gave."""


@dataclass(frozen=True)
class Policy:
    question: Question
    min_confidence: float

    def propose(self, level: int, credit: Sequence[float], evidence: Evidence) -> Grade:
        """The grade at the `level` that `award` chose. A doubt flags any credit that is at stake."""
        at_stake = level < NO_CREDIT or evidence.override == reasons.FORFEITED
        is_doubted = at_stake and bool(evidence.remarks.doubts)
        confidence = min(credit[level], _CONFIDENCE_IN_DOUBT if is_doubted else 1.0)
        label = _label(level, evidence.label_probabilities)
        influence = evidence.override
        if level != evidence.level:
            influence = reasons.RAISED if level < evidence.level else reasons.LOWERED
        return Grade(
            label,
            score=min(credit[ALL_CREDIT] + SHARES[HALF_CREDIT] * credit[HALF_CREDIT], 1.0),
            points=SHARES[level] * self.question.points,
            confidence=confidence,
            review=is_doubted or confidence < self.min_confidence,
            reason=reasons.explain(label, evidence.remarks, influence),
            remarks=evidence.remarks,
        )

    def keep(self, mark: Mark, label_probabilities: Sequence[float], remarks: Remarks) -> Grade:
        """The grade of an answer that the teacher marked. Its points are exactly the mark's."""
        share = mark.share(self.question)
        level = SHARES.index(share) if share in SHARES else HALF_CREDIT
        label = mark.label or _label(level, label_probabilities)
        return Grade(label, share, float(mark.points), 1.0, False, reasons.MARKED, True, remarks)


def award(credit: Floats) -> Integers:
    """Each answer's level: all if that is likelier than not, or else the likelier of half and none."""
    lesser = np.where(credit[:, HALF_CREDIT] > credit[:, NO_CREDIT], HALF_CREDIT, NO_CREDIT)
    return np.where(credit[:, ALL_CREDIT] > 0.5, ALL_CREDIT, lesser)


def after_checks(credit: Floats, remarks: Sequence[Remarks]) -> Floats:
    """The probabilities once the answers that a check found to be plain tricks have lost their credit."""
    return towards_no_credit(credit, _FORFEIT * np.array([remark.forfeits for remark in remarks], float))


def towards_no_credit(credit: Floats, weights: Floats) -> Floats:
    """A mixture of `credit` and certainly no credit, the latter with `weights` of shape (answers,)."""
    mixed = credit * (1 - weights[:, None])
    mixed[:, NO_CREDIT] += weights
    return mixed


def no_proposal(reason: str) -> Grade:
    """The grade of an answer that could not be read, for which `Grade.needs_mark` holds."""
    return Grade(NON_DOMAIN, 0.0, 0.0, 0.0, True, reason, remarks=Remarks(unreadable=reason))


def commonest(marks: Counter[Mark]) -> Mark:
    """The mark that counts for a text that was marked several times. A tie goes to the student."""
    return max(marks, key=lambda mark: (marks[mark], mark.points, mark.label or ""))


def copy_to_duplicate(marked: Grade, marks: Counter[Mark]) -> Grade:
    """The grade of an unmarked answer with the text of marked ones. It is flagged if their `marks` differ."""
    agreement = sum(count for mark, count in marks.items() if mark.points == marked.points) / marks.total()
    reason = reasons.SAME_AS_MARKED if agreement == 1 else reasons.MARKED_UNEVENLY
    return replace(marked, confidence=agreement, review=agreement < 1, reason=reason, by_teacher=False)


def nearest_level(share: float) -> int:
    """The level that a mark teaches. A quarter or three quarters counts as half."""
    return min((HALF_CREDIT, ALL_CREDIT, NO_CREDIT), key=lambda level: abs(SHARES[level] - share))


def _label(level: int, probabilities: Sequence[float]) -> str:
    """The likeliest label that earns this level of credit. A tie goes to `irrelevant`."""
    if level < NO_CREDIT:
        return FIVE_LABELS[level]
    by_label = dict(zip(FIVE_LABELS, probabilities, strict=True))
    return max((IRRELEVANT, CONTRADICTORY, NON_DOMAIN), key=by_label.__getitem__)
