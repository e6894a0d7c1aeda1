"""What a teacher's mark implies: for the items of its answer, and for other answers with the same text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rtefw.grading import reasons
from rtefw.grading.distribution import Distribution, of_sum
from rtefw.grading.policy import Outcome, Policy
from rtefw.grading.records import Grade, Mark

# A mark on a whole answer may show that a scorer was wrong, however sure it was.
_LEAST_PROBABILITY = 0.01
_SURE_ENOUGH_TO_TEACH = 0.8


def implied_shares(policy: Policy, mark: Mark, outcomes: Sequence[Outcome]) -> dict[int, float]:
    """By an item's index, the share that a mark on the whole answer makes all but certain, if any.

    A mark may lift a penalty, but never implies one: the teacher may have had a reason that the key lacks.
    """
    items, given = policy.rubric.items, min(max(mark.points, 0), policy.question.points)
    if len(items) == 1:
        return {0: min(given / items[0].points, 1.0)}
    possible = [_softened(outcome) for outcome in outcomes]
    shares = {}
    for index, item in enumerate(items):
        others = of_sum(items, [{0.0: 1.0} if at == index else each for at, each in enumerate(possible)])
        joint = {
            share: probability * policy.chance_of(given, others, share * item.points)
            for share, probability in possible[index].items()
        }
        best = max(joint, key=joint.__getitem__)
        if joint[best] > _SURE_ENOUGH_TO_TEACH * sum(joint.values()) and best * item.points >= 0:
            shares[index] = best
    return shares


def commonest(marks: Counter[Mark]) -> Mark:
    """The mark that counts for a text that was marked several times. A tie goes to the student."""
    return max(marks, key=lambda mark: (marks[mark], mark.points, mark.label or ""))


def copy_to_duplicate(marked: Grade, tallies: Iterable[Counter[Mark]]) -> Grade:
    """The grade of an unmarked answer with the text of marked ones. It is flagged if their marks differ.

    There is one tally of marks on the whole answer, or else one for each marked item.
    """
    agreement = min(
        sum(count for mark, count in marks.items() if mark.points == commonest(marks).points) / marks.total()
        for marks in tallies
    )
    reason = reasons.SAME_AS_MARKED if marked.by_teacher else marked.reason
    return replace(
        marked,
        confidence=min(marked.confidence, agreement),
        review=marked.review or agreement < 1,
        reason=reason if agreement == 1 else reasons.MARKED_UNEVENLY,
        by_teacher=False,
        items=tuple(replace(item, by_teacher=False) for item in marked.items),
    )


def _softened(outcome: Outcome) -> Distribution:
    if outcome.by_teacher:
        return outcome.probabilities
    possible = {share: probability for share, probability in outcome.probabilities.items() if probability}
    return possible | {share: max(possible.get(share, 0), _LEAST_PROBABILITY) for share in (0.0, 1.0)}
