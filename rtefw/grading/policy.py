"""The grading policy: how probabilities, checks and the teacher's marks become points and a flag.

Credit for an item has three levels: all, part and none of its points. An array `credit` of shape (answers, 3)
holds their probabilities. The model's part is a half, and a scorer or a teacher may give another.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from rtefw.engine.target import LABELS
from rtefw.grading import reasons
from rtefw.grading.distribution import Distribution, of_sum
from rtefw.grading.records import Grade, ItemGrade, Mark, Question
from rtefw.grading.rubric import Rubric, common_step
from rtefw.plugin import Floats, Integers, Point, Remarks

FIVE_LABELS = LABELS[5]
CORRECT, PARTIAL, CONTRADICTORY, IRRELEVANT, NON_DOMAIN = FIVE_LABELS
SHARES = (1.0, 0.5, 0.0)
"""The share of the points at each level. The last three labels all belong to the last level."""
ALL_CREDIT, HALF_CREDIT, NO_CREDIT = range(len(SHARES))

MIN_CONFIDENCE = 0.8
_CONFIDENCE_IN_DOUBT = 0.5
# The probability of no credit after a forfeit. It is below 1, so that marks can give the credit back.
FORFEIT = 0.9
SETTLED = 0.99
"""What a scorer is this sure of is not changed for an answer that looks similar, as 751 does to 75.1."""


class Evidence(NamedTuple):
    """What is known of one answer and one item before any mark."""

    level: int
    label_probabilities: Sequence[float]
    remarks: Remarks
    override: str = ""
    """A sentence, if a check or a known wrong answer took away credit that the model gave."""
    reason: str = ""
    words: tuple[str, ...] = ()
    """Those that met the item."""

    def is_at_stake(self, level: int) -> bool:
        """Whether the answer has credit at this level, or would have but for a check."""
        return level < NO_CREDIT or self.override == reasons.FORFEITED


class Outcome(NamedTuple):
    """The share of one item that an answer is given, and the probability of each share."""

    share: float
    probabilities: Distribution
    evidence: Evidence
    by_teacher: bool = False
    is_implied: bool = False
    """Whether the teacher marked only the whole answer."""

    @classmethod
    def of(cls, level: int, credit: Sequence[float], part: Distribution, evidence: Evidence) -> Self:
        """`part` has the probability of each partial share, given that the credit is partial."""
        partial = {share: credit[HALF_CREDIT] * probability for share, probability in part.items()}
        share = max(part, key=part.__getitem__) if level == HALF_CREDIT else SHARES[level]
        return cls(share, {1.0: credit[ALL_CREDIT], **partial, 0.0: credit[NO_CREDIT]}, evidence)

    def marked(self, share: float, *, is_implied: bool = False) -> "Outcome":
        return Outcome(share, {share: 1.0}, self.evidence, by_teacher=True, is_implied=is_implied)

    @property
    def influence(self) -> str:
        """A sentence, if something other than the item's scorer decided the level."""
        if (level := level_of(self.share)) == self.evidence.level:
            return self.evidence.override
        return reasons.RAISED if level < self.evidence.level else reasons.LOWERED


@dataclass(frozen=True)
class Policy:
    question: Question
    rubric: Rubric
    min_confidence: float

    def with_marks(self, points: Iterable[float]) -> "Policy":
        """Unless the key gives a step, it becomes as fine as the points that the teacher gives."""
        if self.question.step or not (points := list(points)):
            return self
        return replace(self, rubric=replace(self.rubric, step=common_step([self.rubric.step, *points])))

    def points(self, total: float) -> float:
        """The nearest step from 0 to the question's points. A part stays one, if the steps allow."""
        most, step = self.question.points, self.rubric.step
        if step >= most or not 1e-6 < total < most - 1e-6:
            return float(most) if total > most / 2 else 0.0
        # A tie goes towards the middle, and in the middle to the student.
        steps = round(total / step + (1e-6 if total <= most / 2 else -1e-6))
        return round(min(max(steps, 1), math.ceil(most / step - 1e-6) - 1) * step, 9)

    def chance_of(self, points: float, totals: Distribution, extra: float = 0) -> float:
        """The probability that the items' sum, and `extra`, come to these points."""
        return sum(
            chance for total, chance in totals.items() if abs(self.points(total + extra) - points) < 1e-6
        )

    def parts(self, credit: Floats) -> list[Distribution]:
        """What the model's "partly right" is worth for each answer: the step nearest its expected points."""
        most = self.question.points
        shares = np.where(award(credit) == HALF_CREDIT, credit @ SHARES, SHARES[HALF_CREDIT]).tolist()
        nearest = {share: {self.points(share * most) / most: 1.0} for share in set(shares)}
        # Where the step is the whole question, the part stays a half until the points are rounded.
        return [nearest[share] if self.rubric.step < most else {0.5: 1.0} for share in shares]

    def propose(self, outcomes: Sequence[Outcome]) -> Grade:
        """The grade of an answer with an outcome for each item."""
        return self._propose_text(outcomes[0]) if self.rubric.is_plain else self._add_up(outcomes)

    def keep(self, mark: Mark, proposed: Grade, outcomes: Sequence[Outcome]) -> Grade:
        """The grade of an answer that the teacher marked. Its points are exactly the mark's."""
        share = mark.share(self.question)
        label = mark.label or label_of(level_of(share), outcomes[0].evidence.label_probabilities)
        items = self.item_grades(outcomes)
        feedback = "" if share == 1 else _feedback(items) if items else self.rubric.items[0].feedback
        points = float(mark.points)
        return Grade(
            label, share, points, 1.0, False, reasons.MARKED, True, proposed.remarks, items, feedback
        )

    def settle(self, grade: Grade) -> tuple[Grade, list[Outcome]]:
        """An exact match's grade with its items and feedback, and the outcomes that it stands for."""
        labels = [float(label == grade.label and not grade.needs_mark) for label in FIVE_LABELS]
        outcomes = []
        for item in self.rubric.items:
            share = float(grade.points > 0 and item.points > 0)
            evidence = Evidence(level_of(share), labels, Remarks(), reason=grade.reason)
            outcomes.append(
                Outcome(share, {0.0: 0.5, 1.0: 0.5} if grade.needs_mark else {share: 1.0}, evidence)
            )
        if grade.needs_mark:
            return grade, outcomes
        proposed = self.propose(outcomes)
        return replace(grade, items=proposed.items, feedback=proposed.feedback), outcomes

    def item_grades(self, outcomes: Sequence[Outcome]) -> tuple[ItemGrade, ...]:
        if self.rubric.is_plain:
            return ()
        grades = []
        for item, kind, outcome in zip(self.rubric.items, self.rubric.kinds, outcomes, strict=True):
            share, probabilities, evidence, by_teacher, is_implied = outcome
            # A low mark on a whole answer need not be for an item that its scorer found met.
            is_known = evidence.level != ALL_CREDIT or len(outcomes) == 1 or (by_teacher and not is_implied)
            has_feedback = (share < 1 and is_known) if item.points > 0 else share > 0
            is_doubted = bool(evidence.remarks.doubts) and not by_teacher
            grades.append(
                ItemGrade(
                    item.name,
                    kind,
                    share,
                    points=share * item.points + 0.0,  # The sum turns -0.0 into 0.0.
                    out_of=item.points,
                    confidence=min(probabilities[share], _CONFIDENCE_IN_DOUBT if is_doubted else 1.0),
                    reason=reasons.MARKED if by_teacher else f"{evidence.reason} {outcome.influence}".strip(),
                    evidence=evidence.words if share else (),
                    feedback=item.feedback if has_feedback else "",
                    by_teacher=by_teacher,
                )
            )
        return tuple(grades)

    def _propose_text(self, outcome: Outcome) -> Grade:
        """A doubt flags any credit that is at stake."""
        share, probabilities, evidence, *_ = outcome
        level = level_of(share)
        is_doubted = evidence.is_at_stake(level) and bool(evidence.remarks.doubts)
        confidence = min(probabilities[share], _CONFIDENCE_IN_DOUBT if is_doubted else 1.0)
        label = label_of(level, evidence.label_probabilities)
        return Grade(
            label,
            score=min(sum(share * probability for share, probability in probabilities.items()), 1.0),
            points=self.points(share * self.question.points),
            confidence=confidence,
            review=is_doubted or confidence < self.min_confidence,
            reason=reasons.explain(label, evidence.remarks, outcome.influence),
            remarks=evidence.remarks,
            feedback=self.rubric.items[0].feedback if share < 1 else "",
        )

    def _add_up(self, outcomes: Sequence[Outcome]) -> Grade:
        """A doubt counts unless the other items make it moot."""
        items, most = self.item_grades(outcomes), self.question.points
        points = self.points(sum(item.points for item in items))
        unsure = [outcome.evidence.remarks.doubts and not outcome.by_teacher for outcome in outcomes]
        sure_total = sum(item.points for item, is_unsure in zip(items, unsure, strict=True) if not is_unsure)
        stakes = [item.out_of for item, is_unsure in zip(items, unsure, strict=True) if is_unsure]
        lowest, highest = (sure_total + sum(bound(stake, 0) for stake in stakes) for bound in (min, max))
        is_doubted = self.points(lowest) != self.points(highest)

        totals = of_sum(self.rubric.items, [outcome.probabilities for outcome in outcomes])
        confidence = min(self.chance_of(points, totals), _CONFIDENCE_IN_DOUBT if is_doubted else 1.0)
        remarks = _remarks(items, outcomes, is_doubted)
        is_whole = points >= self.points(sum(max(item.out_of, 0) for item in items)) and points > 0
        level = ALL_CREDIT if is_whole else HALF_CREDIT if points else NO_CREDIT
        label = label_of(level, outcomes[0].evidence.label_probabilities)
        return Grade(
            CONTRADICTORY if not points and any(item.points < 0 for item in items) else label,
            score=min(sum(min(max(total, 0), most) * chance for total, chance in totals.items()) / most, 1.0),
            points=points,
            # A confidence of 0 is kept for an answer that could not be read.
            confidence=max(confidence, 1e-6),
            review=is_doubted or confidence < self.min_confidence - 1e-9,
            reason=reasons.explain_items(items, remarks.doubts) or reasons.SUMMARIES[label],
            by_teacher=all(item.by_teacher for item in items),
            remarks=remarks,
            items=items,
            feedback="" if is_whole else _feedback(items),
        )


def award(credit: Floats) -> Integers:
    """Each answer's level: all if that is likelier than not, or else the likelier of half and none."""
    lesser = np.where(credit[:, HALF_CREDIT] > credit[:, NO_CREDIT], HALF_CREDIT, NO_CREDIT)
    return np.where(credit[:, ALL_CREDIT] > 0.5, ALL_CREDIT, lesser)


def after_checks(credit: Floats, remarks: Sequence[Remarks]) -> Floats:
    """The probabilities once the answers that a check found to be plain tricks have lost their credit."""
    return towards_no_credit(credit, FORFEIT * np.array([remark.forfeits for remark in remarks], float))


def towards_no_credit(credit: Floats, weights: Floats) -> Floats:
    """A mixture of `credit` and certainly no credit, the latter with `weights` of shape (answers,)."""
    mixed = credit * (1 - weights[:, None])
    mixed[:, NO_CREDIT] += weights
    return mixed


def no_proposal(reason: str) -> Grade:
    """The grade of an answer that could not be read, for which `Grade.needs_mark` holds."""
    return Grade(NON_DOMAIN, 0.0, 0.0, 0.0, True, reason, remarks=Remarks(unreadable=reason))


def level_of(share: float) -> int:
    return ALL_CREDIT if share >= 1 else HALF_CREDIT if share > 0 else NO_CREDIT


def label_of(level: int, probabilities: Sequence[float]) -> str:
    """The likeliest label that earns this level of credit. A tie goes to `irrelevant`."""
    if level < NO_CREDIT:
        return FIVE_LABELS[level]
    by_label = dict(zip(FIVE_LABELS, probabilities, strict=True))
    return max((IRRELEVANT, CONTRADICTORY, NON_DOMAIN), key=by_label.__getitem__)


def _feedback(items: Sequence[ItemGrade]) -> str:
    return " ".join(dict.fromkeys(item.feedback for item in items if item.feedback))


def _remarks(items: Sequence[ItemGrade], outcomes: Sequence[Outcome], is_doubted: bool) -> Remarks:
    """The points are the parts of a lone item, or else the items with any parts in their place."""
    points, matched, opposed = list[Point](), list[str](), list[str]()
    for item, outcome in zip(items, outcomes, strict=True):
        (matched if item.out_of > 0 else opposed).extend(" ".join(item.evidence).lower().split())
        if item.out_of > 0:
            own = [Point(item.name, "met" if item.share else "missed")] if len(items) > 1 else []
            points += outcome.evidence.remarks.points or own
    unmarked = (outcome.evidence.remarks for outcome in outcomes if is_doubted and not outcome.by_teacher)
    doubts = dict.fromkeys(doubt for remarks in unmarked for doubt in remarks.doubts)
    return Remarks(points=tuple(points), doubts=tuple(doubts), matched=tuple(matched), opposed=tuple(opposed))
