"""Where an answer's words go against the reference."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from rtefw_plugins.light.comparison import Comparison, portion, share
from rtefw_plugins.light.feature import LightFeature


class Antonyms(LightFeature):
    """Opposites of the reference's terms.

    `antonym-share` is the share of the reference, by weight, for which the answer has only an opposite.
    `question-antonym` is 1 if it has only the opposite of a term of the question. A negated opposite agrees,
    and so does one that the reference has too.
    """

    name = "antonyms"
    columns = ("antonym-share", "question-antonym")

    def measure(self, pair: Comparison) -> Sequence[float]:
        unmatched = {root for root, credit in pair.used.items() if not credit}
        unsaid = (it for root, it in pair.question.antonyms.items() if root not in pair.answer.weights)
        return portion(pair.reversed, pair.met), not all(map(unmatched.isdisjoint, unsaid))


class NegationScope(LightFeature):
    """Shared terms that are negated on one side only.

    `denied` and `affirmed` are the shares of the matched terms, by weight, that only the answer and only the
    reference negates. A negation reaches to the next punctuation mark or conjunction that starts a clause.
    """

    name = "negation-scope"
    columns = ("denied", "affirmed", "answer-negates")

    def measure(self, pair: Comparison) -> Sequence[float]:
        denied = [root for root in pair.flipped if False in pair.reference.polarities[root]]
        affirmed = [root for root in pair.flipped if True in pair.reference.polarities[root]]
        return portion(denied, pair.matches), portion(affirmed, pair.matches), bool(pair.answer.negations)


class NetAgreement(LightFeature):
    """Coverage in which a negated or opposite term counts against the answer.

    `signed-recall` runs from -1 to 1 over the terms that the question lacks. `worst-conflict` is the highest
    recall of any reference that the answer turns round, by a negation or by an antonym but not by both.
    """

    name = "net-agreement"
    columns = ("signed-recall", "worst-conflict")

    def measure(self, pair: Comparison) -> Sequence[float]:
        against = {root: -pair.met[root] for root in pair.flipped} | dict.fromkeys(pair.reversed, -1.0)
        turned = [it for it in (pair, *pair.others) if bool(it.flipped) != bool(it.reversed)]
        return (
            share({root: against.get(root, credit) for root, credit in pair.news.items()}),
            max((share(it.met | dict.fromkeys(it.reversed, 1.0)) for it in turned), default=0),
        )


class NearCopy(LightFeature):
    """How nearly the answer copies the reference, in one column if it keeps the sense and another if not.

    One small word turns a near copy round, and barely moves any share. Nearness is the fourth power of the
    Dice coefficient of the terms. The sense is turned by an odd number of added or dropped negations or by
    an antonym (but not by both), by another number, or by swapped roles, as in `sound is faster than light`.
    """

    name = "near-copy"
    columns = ("faithful-copy", "turned-copy")

    def measure(self, pair: Comparison) -> Sequence[float]:
        given, wanted = pair.answer.weights.keys(), pair.reference.weights.keys()
        added, dropped = given - wanted, wanted - given
        nearness = (2 * len(given & wanted) / max(len(given) + len(wanted), 1)) ** 4
        opposes = not all(map(added.isdisjoint, pair.reference.antonyms.values()))
        renumbers = bool(dropped & pair.reference.numbers and added & pair.answer.numbers)
        negates = (pair.answer.denials + pair.reference.denials) % 2 == 1
        return (0, nearness) if negates != opposes or renumbers or _swaps_roles(pair) else (nearness, 0)


def _swaps_roles(pair: Comparison) -> bool:
    """Whether each of two terms stands beside a neighbour that the reference gives the other.

    Two terms that are next to each other may swap freely, and so may any where one text is a passive.
    """
    if ("by" in pair.answer.tokens) != ("by" in pair.reference.tokens):
        return False
    wanted, given = (
        set(pairwise(term.root for term in passage.terms if term.root in pair.matches))
        for passage in (pair.reference, pair.answer)
    )
    before, after = defaultdict(list), defaultdict(list)
    for first, second in wanted - given:
        before[second].append(first)
        after[first].append(second)
    stands_for: set[tuple[str, str]] = set()
    for first, second in given - wanted:
        stands_for.update((first, rightful) for rightful in before[second])
        stands_for.update((second, rightful) for rightful in after[first])
    return any(
        (two, one) in stands_for and wanted.isdisjoint([(one, two), (two, one)]) for one, two in stands_for
    )
