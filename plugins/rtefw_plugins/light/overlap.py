"""How much of the reference an answer covers."""

import math
from collections.abc import Sequence, Set
from itertools import pairwise, takewhile

from rtefw_plugins.language.alignment import total_weight, weight_ratio, weighted_mean, weighted_sum
from rtefw_plugins.language.passage import Passage, weight
from rtefw_plugins.language.word_cache import word_cache
from rtefw_plugins.light.comparison import Comparison, LightFeature

_PRONOUNS = frozenset({"it", "its", "it's", "they", "them", "their", "they're", "both", "he", "she"})
_NGRAM = 4


class TermOverlap(LightFeature):
    """Terms shared with the reference, each weighted by its rarity.

    Recall and precision, the logarithms of the weight that is met and missed, and the credit of the
    reference's last term, where English tends to put what is new.
    """

    name = "term-overlap"
    columns = ("recall", "precision", "weight-met", "weight-missed", "last-term")

    def measure(self, pair: Comparison) -> Sequence[float]:
        credits = pair.reference_credits
        recall, precision = weighted_mean(credits), weighted_mean(pair.answer_credits)
        met = weighted_sum(credits)
        last = credits[pair.reference.terms[-1].stem] if credits else 0
        return recall, precision, math.log1p(met), math.log1p(total_weight(credits) - met), last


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
        met, asked = pair.novel_credits, pair.question.weights
        answer, reference = pair.answer_credits, pair.reference_credits
        used = {stem: credit for stem, credit in answer.items() if stem in met or stem not in asked}
        return (
            weighted_mean(met),
            weighted_mean(used),
            math.log1p(total_weight(met) - weighted_sum(met)),
            math.log1p(total_weight(used) - weighted_sum(used)),
            max((weight(stem) * credit for stem, credit in met.items()), default=0),
            max((weight(stem) * (1 - credit) for stem, credit in met.items()), default=0),
            weight_ratio((stem for stem in answer if stem not in used), answer),
            weight_ratio((stem for stem in reference if stem not in met), reference),
        )


class ClauseCoverage(LightFeature):
    """Recall of the worst and of the best covered clause of the reference.

    A clause's terms that stand in the question are left out, unless it has no others.
    """

    name = "clause-coverage"
    columns = ("worst-clause", "best-clause")

    def measure(self, pair: Comparison) -> Sequence[float]:
        met = pair.reference_credits
        clauses = [{stem: met.get(stem, 0) for stem in clause.weights} for clause in pair.clauses]
        recalls = [weighted_mean(pair.beyond_question(clause) or clause) for clause in clauses if clause]
        return min(recalls, default=0), max(recalls, default=0)


class Pronouns(LightFeature):
    """Recall, once the answer's pronouns are resolved against the question.

    A pronoun is taken for the reference's subject: its opening terms, as far as the question has them too.
    Asked about the pitch, `it gets higher` then covers all of `the pitch gets higher`.
    """

    name = "pronouns"

    def measure(self, pair: Comparison) -> Sequence[float]:
        if _PRONOUNS.isdisjoint(pair.answer.tokens):
            return [weighted_mean(pair.reference_credits)]
        subject = takewhile(lambda stem: stem not in pair.novel_credits, pair.reference_credits)
        return [weighted_mean(pair.reference_credits | dict.fromkeys(subject, 1.0))]


class Wording(LightFeature):
    """How closely the answer follows the reference's own wording.

    Recall and precision of the runs of four letters in their terms, and recall of the reference's tokens and
    of its pairs of tokens, function words included.
    """

    name = "wording"
    columns = ("letter-recall", "letter-precision", "token-recall", "token-pair-recall")

    def measure(self, pair: Comparison) -> Sequence[float]:
        given, wanted = _letter_ngrams(pair.answer), _letter_ngrams(pair.reference)
        return (
            _recall(wanted, given),
            _recall(given, wanted),
            _recall(set(pair.reference.tokens), set(pair.answer.tokens)),
            _recall(_token_bigrams(pair.reference), _token_bigrams(pair.answer)),
        )


def _letter_ngrams(passage: Passage) -> set[str]:
    return set().union(*(_ngrams_of(term.stem if term.quantity else term.word) for term in passage.terms))


@word_cache
def _ngrams_of(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    return tuple(padded[start : start + _NGRAM] for start in range(max(1, len(padded) - _NGRAM + 1)))


def _token_bigrams(passage: Passage) -> set[tuple[str, str]]:
    return set(pairwise(("", *passage.tokens, "")))


def _recall(items: Set[object], others: Set[object]) -> float:
    return len(items & others) / len(items) if items else 0
