"""How much of the reference an answer covers."""

import math
from collections.abc import Sequence
from itertools import pairwise

from rtefw_plugins.light.comparison import Comparison, earned, share, total
from rtefw_plugins.light.feature import LightFeature
from rtefw_plugins.light.passage import Passage


class TermOverlap(LightFeature):
    """Terms shared with the reference, weighted by rarity."""

    name = "term-overlap"
    columns = ("recall", "precision", "weight-met", "weight-missed", "phrase-recall", "last-term")

    def measure(self, pair: Comparison) -> Sequence[float]:
        met = earned(pair.met)
        wanted = _neighbours(pair.reference)
        recall = share(pair.met)
        return (
            recall,
            share(pair.used),
            math.log1p(met),
            math.log1p(total(pair.met) - met),
            len(wanted & _neighbours(pair.answer)) / len(wanted) if wanted else recall,
            pair.met[pair.reference.terms[-1].root] if pair.met else 0,
        )


class QuestionDiscount(LightFeature):
    """Overlap that leaves out the question's own words."""

    name = "question-discount"
    columns = (
        "new-recall",
        "new-precision",
        "new-weight-met",
        "new-weight-missed",
        "echo",
        "unrelated-weight",
        "given-away",
    )

    def measure(self, pair: Comparison) -> Sequence[float]:
        met, used = pair.beyond_question(pair.met), pair.beyond_question(pair.used)
        return (
            share(met, share(pair.met)),
            share(used),
            math.log1p(earned(met)),
            math.log1p(total(met) - earned(met)),
            1 - total(used) / total(pair.used) if pair.used else 0,
            math.log1p(total(used) - earned(used)),
            1 - total(met) / total(pair.met) if pair.met else 0,
        )


class ClauseCoverage(LightFeature):
    """Recall of the reference's best and worst covered clause."""

    name = "clause-coverage"
    columns = ("worst-clause", "best-clause", "clauses")

    def measure(self, pair: Comparison) -> Sequence[float]:
        credits = [{root: pair.met.get(root, 0) for root in it.weights} for it in pair.clauses if it.weights]
        shares = [share(pair.beyond_question(it) or it) for it in credits] or [0.0]
        return min(shares), max(shares), math.log(len(shares))


class Pronouns(LightFeature):
    """Recall once pronouns are resolved against the question."""

    name = "pronouns"
    columns = ("resolved-recall",)

    def measure(self, pair: Comparison) -> Sequence[float]:
        met = dict(pair.met)
        if not {"it", "its", "it's", "they", "them", "their", "they're", "both", "he", "she"}.isdisjoint(
            pair.answer.tokens
        ):
            for root in met:
                if root not in pair.question.weights:
                    break
                met[root] = 1
        return (share(met),)


class Letters(LightFeature):
    """x"""

    name = "letter-overlap"
    columns = ("letter-recall", "letter-precision", "token-recall", "token-bigram-recall")

    def measure(self, pair: Comparison) -> Sequence[float]:
        def grams(p):
            return {w[i : i + 4] for t in p.terms for w in [f" {t.word} "] for i in range(max(1, len(w) - 3))}

        a, r = grams(pair.answer), grams(pair.reference)
        ta, tr = set(pair.answer.tokens), set(pair.reference.tokens)
        ba, br = set(pairwise(("", *pair.answer.tokens, ""))), set(pairwise(("", *pair.reference.tokens, "")))
        return (
            len(a & r) / max(len(r), 1),
            len(a & r) / max(len(a), 1),
            len(ta & tr) / max(len(tr), 1),
            len(ba & br) / len(br),
        )


def _neighbours(passage: Passage) -> set[tuple[str, str]]:
    return set(pairwise(term.root for term in passage.terms))
