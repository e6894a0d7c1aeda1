"""How much of the reference an answer covers."""

import math
from collections.abc import Sequence, Set
from itertools import pairwise, takewhile

from rtefw_plugins.language.passage import Passage, weight
from rtefw_plugins.language.word_cache import word_cache
from rtefw_plugins.light.comparison import Comparison, earned, portion, share, total
from rtefw_plugins.light.feature import LightFeature

_PRONOUNS = frozenset({"it", "its", "it's", "they", "them", "their", "they're", "both", "he", "she"})
_RUN = 4


class TermOverlap(LightFeature):
    """Terms shared with the reference, each weighted by its rarity.

    Recall and precision, the logarithms of the weight that is met and missed, and the credit of the
    reference's last term, where English tends to put what is new.
    """

    name = "term-overlap"
    columns = ("recall", "precision", "weight-met", "weight-missed", "last-term")

    def measure(self, pair: Comparison) -> Sequence[float]:
        met = earned(pair.met)
        last = pair.met[pair.reference.terms[-1].root] if pair.met else 0
        return share(pair.met), share(pair.used), math.log1p(met), math.log1p(total(pair.met) - met), last


class QuestionDiscount(LightFeature):
    """Overlap that leaves out the question's own words.

    Of the terms that the question lacks: recall, precision, the logarithms of the weight that the answer
    misses and of the weight that it adds, and the weights of the rarest term met and missed. `echo` and
    `given-away` are the shares of the answer and of the reference that stand in the question. A reference
    that adds nothing to its question, as in a choice between two words, counts whole.
    """

    name = "question-discount"
    columns = (
        "new-recall",
        "new-precision",
        "new-weight-missed",
        "unrelated-weight",
        "rarest-met",
        "rarest-missed",
        "echo",
        "given-away",
    )

    def measure(self, pair: Comparison) -> Sequence[float]:
        met, asked = pair.news, pair.question.weights
        used = {root: credit for root, credit in pair.used.items() if root in met or root not in asked}
        return (
            share(met),
            share(used),
            math.log1p(total(met) - earned(met)),
            math.log1p(total(used) - earned(used)),
            max((weight(root) * credit for root, credit in met.items()), default=0),
            max((weight(root) * (1 - credit) for root, credit in met.items()), default=0),
            portion((root for root in pair.used if root not in used), pair.used),
            portion((root for root in pair.met if root not in met), pair.met),
        )


class ClauseCoverage(LightFeature):
    """Recall of the worst and of the best covered clause of the reference.

    A clause's terms that stand in the question are left out, unless it has no others.
    """

    name = "clause-coverage"
    columns = ("worst-clause", "best-clause")

    def measure(self, pair: Comparison) -> Sequence[float]:
        credits = [{root: pair.met.get(root, 0) for root in it.weights} for it in pair.clauses if it.weights]
        shares = [share(pair.beyond_question(it) or it) for it in credits] or [0.0]
        return min(shares), max(shares)


class Pronouns(LightFeature):
    """Recall, once the answer's pronouns are resolved against the question.

    A pronoun is taken for the reference's subject: its opening terms, as far as the question has them too.
    Asked about the pitch, `it gets higher` then covers all of `the pitch gets higher`.
    """

    name = "pronouns"

    def measure(self, pair: Comparison) -> Sequence[float]:
        if _PRONOUNS.isdisjoint(pair.answer.tokens):
            return [share(pair.met)]
        subject = takewhile(lambda root: root not in pair.news, pair.met)
        return [share(pair.met | dict.fromkeys(subject, 1.0))]


class Wording(LightFeature):
    """How closely the answer follows the reference's own wording.

    Recall and precision of the runs of four letters in their terms, and recall of the reference's tokens and
    of its pairs of tokens, function words included.
    """

    name = "wording"
    columns = ("letter-recall", "letter-precision", "token-recall", "token-pair-recall")

    def measure(self, pair: Comparison) -> Sequence[float]:
        given, wanted = _letter_runs(pair.answer), _letter_runs(pair.reference)
        return (
            _within(wanted, given),
            _within(given, wanted),
            _within(set(pair.reference.tokens), set(pair.answer.tokens)),
            _within(_token_pairs(pair.reference), _token_pairs(pair.answer)),
        )


def _letter_runs(passage: Passage) -> set[str]:
    return set().union(*(_runs_of(term.root if term.quantity else term.word) for term in passage.terms))


@word_cache
def _runs_of(word: str) -> tuple[str, ...]:
    spaced = f" {word} "
    return tuple(spaced[at : at + _RUN] for at in range(max(1, len(spaced) - _RUN + 1)))


def _token_pairs(passage: Passage) -> set[tuple[str, str]]:
    return set(pairwise(("", *passage.tokens, "")))


def _within(items: Set[object], others: Set[object]) -> float:
    return len(items & others) / len(items) if items else 0
