"""Where an answer's words go against the reference."""

from collections.abc import Sequence

from rtefw_plugins.language.alignment import weight_ratio, weighted_mean
from rtefw_plugins.light.comparison import Comparison, LightFeature


class Antonyms(LightFeature):
    """Opposites of the reference's terms.

    `antonym-share` is the share of the reference, by weight, for which the answer has only an opposite.
    `question-antonym` is 1 if it has only the opposite of a term of the question. A negated opposite agrees,
    and so does one that the reference has too.
    """

    name = "antonyms"
    columns = ("antonym-share", "question-antonym")

    def measure(self, pair: Comparison) -> Sequence[float]:
        unmatched = {stem for stem, credit in pair.answer_credits.items() if not credit}
        asked = pair.question.antonyms.items()
        opposites = (antonyms for stem, antonyms in asked if stem not in pair.answer.weights)
        return weight_ratio(pair.reversed, pair.reference_credits), not all(
            map(unmatched.isdisjoint, opposites)
        )


class NegationScope(LightFeature):
    """Shared terms that are negated on one side only.

    `denied` and `affirmed` are the shares of the matched terms, by weight, that only the answer and only the
    reference negates. A negation reaches to the next punctuation mark or conjunction that starts a clause.
    """

    name = "negation-scope"
    columns = ("denied", "affirmed", "answer-negates")

    def measure(self, pair: Comparison) -> Sequence[float]:
        denied = [stem for stem in pair.negated if pair.reference.polarities[stem] > 0]
        affirmed = [stem for stem in pair.negated if pair.reference.polarities[stem] < 0]
        matched = pair.matches
        return weight_ratio(denied, matched), weight_ratio(affirmed, matched), bool(pair.answer.negations)


class NetAgreement(LightFeature):
    """Coverage in which a negated or opposite term counts against the answer.

    `signed-recall` runs from -1 to 1 over the terms that the question lacks. `worst-conflict` is the highest
    recall of any reference that the answer reverses, by a negation or by an antonym but not by both.
    """

    name = "net-agreement"
    columns = ("signed-recall", "worst-conflict")

    def measure(self, pair: Comparison) -> Sequence[float]:
        against = {stem: -pair.reference_credits[stem] for stem in pair.negated}
        against |= dict.fromkeys(pair.reversed, -1.0)
        signed = {stem: against.get(stem, credit) for stem, credit in pair.novel_credits.items()}
        conflicts = [
            weighted_mean(each.reference_credits | dict.fromkeys(each.reversed, 1.0))
            for each in (pair, *pair.others)
            if bool(each.negated) != bool(each.reversed)
        ]
        return weighted_mean(signed), max(conflicts, default=0)


class NearCopy(LightFeature):
    """How nearly the answer copies the reference, in one column if it keeps the sense and another if not.

    One small word can reverse a near copy, yet barely changes any overlap. Nearness is the fourth power of
    the terms' Dice coefficient. The sense is reversed by an odd number of added or dropped negations or by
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
        is_reversed = negates != opposes or renumbers or pair.swaps_roles()
        return (0, nearness) if is_reversed else (nearness, 0)
