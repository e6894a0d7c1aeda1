"""Where an answer goes against the reference."""

from collections.abc import Sequence
from itertools import combinations

from rtefw_plugins.language import lexicon
from rtefw_plugins.light.comparison import Comparison, share, total
from rtefw_plugins.light.feature import LightFeature


class Antonyms(LightFeature):
    """Opposites of the reference's terms."""

    name = "antonyms"
    columns = ("antonym-instead", "antonym-besides", "contrast-met", "antonym-share")

    def measure(self, pair: Comparison) -> Sequence[float]:
        spare = pair.answer.weights.keys() - pair.reference.weights.keys()
        opposed = [
            root
            for root in pair.met
            if any(not pair.polarity_differs(root, it) for it in lexicon.entry(root).antonyms & spare)
        ]
        instead = [root for root in opposed if pair.met[root] < 1]
        polar = {root: worth for root, worth in pair.met.items() if lexicon.entry(root).antonyms}
        return (
            bool(instead),
            len(opposed) > len(instead),
            share(polar, share(pair.met)),
            total(instead) / total(pair.met) if instead else 0,
        )


class NegationScope(LightFeature):
    """Terms that are negated on one side only."""

    name = "negation-scope"
    columns = ("denied", "affirmed", "answer-negates", "reference-negates", "negation-differs")

    def measure(self, pair: Comparison) -> Sequence[float]:
        flipped = [
            root
            for root, (given, _) in pair.matches.items()
            if pair.polarity_differs(root, given) and given not in lexicon.entry(root).antonyms
        ]
        denied = [root for root in flipped if False in pair.reference.polarities[root]]
        whole = total(pair.matches) or 1
        a, r = bool(pair.answer.negations), bool(pair.reference.negations)
        return total(denied) / whole, (total(flipped) - total(denied)) / whole, a, r, a != r


class SwappedRoles(LightFeature):
    """Shared terms in another order."""

    name = "swapped-roles"
    columns = ("disorder", "repaired")

    def measure(self, pair: Comparison) -> Sequence[float]:
        place = {root: at for at, root in enumerate(pair.answer.weights)}
        order = [place[pair.matches[root][0]] for root in pair.met if root in pair.matches][:30]
        inversions = [a > b for a, b in combinations(order, 2)]
        # A term whose partner in the reference has given way to the partner's opposite.
        from itertools import pairwise

        R = [t.root for t in pair.reference.terms]
        A = [t.root for t in pair.answer.terms]
        near = lambda S: {(x, y) for i, x in enumerate(S) for y in S[max(0, i - 2) : i + 3] if x != y}
        nr, na = near(R), near(A)
        bad = any(
            (x, y) not in na and any((x, o) in na and (x, o) not in nr for o in lexicon.entry(y).antonyms)
            for x, y in nr
        )
        return sum(inversions) / (len(inversions) + 1), bad


class Numbers(LightFeature):
    """Quantities."""

    name = "numbers"
    columns = ("numbers-missed", "numbers-wrong", "numbers-instead")

    def measure(self, pair: Comparison) -> Sequence[float]:
        wanted, given = pair.reference.quantities, pair.answer.quantities
        missed = sum(not any(map(it.equals, given)) for it in wanted)
        wrong = any(not any(map(it.equals, wanted + pair.question.quantities)) for it in given)
        other = any(not any(map(it.equals, wanted)) for it in given)
        return missed / len(wanted) if wanted else 0, wrong, bool(missed and other)


class Symbols(LightFeature):
    """Labels."""

    name = "symbols"
    columns = ("symbols-missed", "symbols-wrong", "symbols-instead")

    def measure(self, pair: Comparison) -> Sequence[float]:
        wanted, given = ({it for it in p.weights if len(it) == 1} for p in (pair.reference, pair.answer))
        return (
            len(wanted - given) / len(wanted) if wanted else 0,
            bool(given - wanted),
            bool(given - wanted and wanted - given),
        )
