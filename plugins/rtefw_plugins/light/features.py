"""The light features: how much of the reference an answer covers, and where it goes against it."""

import math
import re
from collections.abc import Sequence, Set
from itertools import pairwise, takewhile

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.alignment import total_weight, weight_ratio, weighted_mean, weighted_sum
from rtefw_plugins.language.passage import Passage, weight
from rtefw_plugins.language.word_cache import word_cache
from rtefw_plugins.light.comparison import Comparison, LightFeature

_PRONOUNS = frozenset({"it", "its", "it's", "they", "them", "their", "they're", "both", "he", "she"})
_NGRAM = 4
# `don t` is what the analyzer makes of don"t, a common slip for don't.
_GIVING_UP = re.compile(
    r"(?:^|\b(?:i|i'?m|sorry) )(?:\w+ )?(?:do )?(?:not|don t) (?:really )?(?:know|sure|understand|remember)\b"
    r"|\b(?:(?:no|not a) (?:idea|clue)|idk|dunno|i forg[eo]t|i (?:just )?guessed|i give up|need help)\b"
    r"|^(?:please )?(?:help|tell) me\b"
)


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
        opposes_question = not all(map(unmatched.isdisjoint, opposites))
        return weight_ratio(pair.reversed, pair.reference_credits), opposes_question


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


class Numbers(LightFeature):
    """The reference's quantities that the answer lacks, and whether it gives others.

    `numbers-missed` is their share. `numbers-instead` is 1 if the answer misses one and has one that the
    reference lacks, and `numbers-invented` if it has one that the question lacks too. `2 km` equals
    `2000 m`, `two kilometres` and a bare `2`, but not `2 m`.
    """

    name = "numbers"
    columns = ("numbers-missed", "numbers-instead", "numbers-invented")

    def measure(self, pair: Comparison) -> Sequence[float]:
        wanted, given = pair.reference.numbers, pair.answer.numbers
        return *_differences(wanted, given), bool(given - wanted - pair.question.weights.keys())


class Symbols(LightFeature):
    """The one-character labels of the reference, as in `bulb A` and `terminal 2`, that the answer lacks.

    `symbols-missed` is their share. `symbols-instead` is 1 if the answer misses one and names another.
    """

    name = "symbols"
    columns = ("symbols-missed", "symbols-instead")

    def measure(self, pair: Comparison) -> Sequence[float]:
        return _differences(_symbols(pair.reference), _symbols(pair.answer))


def _symbols(passage: Passage) -> set[str]:
    return {stem for stem in passage.weights if len(stem) == 1 and stem.isascii()}


def _differences(wanted: set[str], given: set[str]) -> tuple[float, float]:
    missed = wanted - given
    return len(missed) / max(len(wanted), 1), bool(missed and given - wanted)


class NonAnswer(LightFeature):
    """Signs that the answer makes no attempt.

    `gives-up` is 1 for a phrase such as `I don't know`, unless the reference has one too. `off-topic` is 1
    if no term is shared with the reference or the question. `terms` is the logarithm of the number of
    distinct terms, and `non-words` the share of them that match nothing and are not English words.
    """

    name = "non-answer"
    columns = ("gives-up", "off-topic", "terms", "non-words")

    def measure(self, pair: Comparison) -> Sequence[float]:
        unmatched = [stem for stem, credit in pair.beyond_question(pair.answer_credits).items() if not credit]
        non_words = sum(stem.isalpha() and not lexicon.lookup(stem).uses for stem in unmatched)
        return (
            _gives_up(pair.answer) and not _gives_up(pair.reference),
            len(unmatched) == len(pair.answer_credits),
            math.log1p(len(pair.answer_credits)),
            non_words / max(len(pair.answer_credits), 1),
        )


def _gives_up(passage: Passage) -> bool:
    return bool(_GIVING_UP.search(" ".join(passage.tokens)))
