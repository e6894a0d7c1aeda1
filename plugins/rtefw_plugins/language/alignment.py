"""Aligning the terms of an answer with those of a reference, for the light features and the checks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import mul

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import Passage, weight

Credits = Mapping[str, float]
"""The credit of each stem: 1 for the same stem, less for a similar one, and 0 for no match."""

SYNONYM_CREDIT, RELATIVE_CREDIT = 0.8, 0.5


def match_terms(
    answer: Passage, reference: Passage, use_thesaurus: bool = True
) -> dict[str, tuple[str, float]]:
    """For each stem of the reference that is matched: the answer's stem, and its credit.

    Numbers match by their stems, so restate the answer with `with_numbers_of` first.
    """
    matches, given = {}, answer.weights
    extra = given.keys() - reference.weights.keys()
    for stem in reference.weights:
        if stem in given:
            matches[stem] = stem, 1.0
            continue
        lexeme = lexicon.lookup(stem)
        antonyms = lexeme.antonyms & extra
        if use_thesaurus and (synonyms := lexeme.synonyms & extra):
            matches[stem] = min(synonyms), SYNONYM_CREDIT
        elif antonyms and (
            negated := [other for other in antonyms if _polarity_differs(reference, stem, answer, other)]
        ):
            # `not closed` means `open`.
            matches[stem] = min(negated), SYNONYM_CREDIT
        elif use_thesaurus and (relatives := lexeme.relatives & extra):
            matches[stem] = min(relatives), RELATIVE_CREDIT
    return matches


def opposed_terms(answer: Passage, reference: Passage) -> dict[str, str]:
    """For each stem of the reference, an antonym that only the answer has, with the same polarity."""
    extra = answer.weights.keys() - reference.weights.keys()
    return {
        stem: antonym
        for stem, antonyms in reference.antonyms.items()
        if not antonyms.isdisjoint(extra)
        for antonym in sorted(antonyms & extra, reverse=True)
        if not _polarity_differs(reference, stem, answer, antonym)
    }


def _polarity_differs(reference: Passage, wanted: str, answer: Passage, given: str) -> bool:
    """Whether one of the two stems is negated and the other is not."""
    may_differ = reference.negations > 0 or answer.negations > 0
    return may_differ and reference.polarities[wanted] * answer.polarities[given] < 0


@dataclass(frozen=True)
class Alignment:
    """An answer's matched and opposed terms, and what follows from them."""

    answer: Passage
    reference: Passage
    use_thesaurus: bool

    @cached_property
    def matches(self) -> dict[str, tuple[str, float]]:
        return match_terms(self.answer, self.reference, self.use_thesaurus)

    @cached_property
    def opposed(self) -> dict[str, str]:
        return opposed_terms(self.answer, self.reference)

    @cached_property
    def reference_credits(self) -> dict[str, float]:
        matches = self.matches
        return {stem: matches[stem][1] if stem in matches else 0 for stem in self.reference.weights}

    @cached_property
    def answer_credits(self) -> dict[str, float]:
        credits = dict.fromkeys(self.answer.weights, 0.0)
        for stem, credit in self.matches.values():
            credits[stem] = max(credits[stem], credit)
        return credits

    @cached_property
    def negated(self) -> list[str]:
        """The matched stems of the reference that are negated on one side only."""
        return [
            stem
            for stem, (given, _) in self.matches.items()
            if _polarity_differs(self.reference, stem, self.answer, given)
            and given not in lexicon.lookup(stem).antonyms
        ]

    @cached_property
    def reversed(self) -> list[str]:
        """The opposed stems that the answer does not also have."""
        return [stem for stem in self.opposed if stem not in self.answer.weights]

    def swaps_roles(self) -> bool:
        """Whether two terms have changed places, as in `rabbits eat foxes` for `foxes eat rabbits`.

        Adjacent terms may swap freely, and so may any terms if one of the two texts is passive.
        """
        if ("by" in self.answer.tokens) != ("by" in self.reference.tokens):
            return False
        wanted, given = (
            set(pairwise(term.stem for term in passage.terms if term.stem in self.matches))
            for passage in (self.reference, self.answer)
        )
        before, after = defaultdict(list), defaultdict(list)
        for first, second in wanted - given:
            before[second].append(first)
            after[first].append(second)
        replacements: set[tuple[str, str]] = set()
        for first, second in given - wanted:
            replacements.update((first, original) for original in before[second])
            replacements.update((second, original) for original in after[first])
        return any(
            (two, one) in replacements and wanted.isdisjoint([(one, two), (two, one)])
            for one, two in replacements
        )


def total_weight(stems: Iterable[str]) -> float:
    return sum(map(weight, stems))


def weighted_sum(credits: Credits) -> float:
    return sum(map(mul, map(weight, credits), credits.values()))


def weighted_mean(credits: Credits) -> float:
    return weighted_sum(credits) / total_weight(credits) if credits else 0.0


def weight_ratio(part: Iterable[str], whole: Iterable[str]) -> float:
    return total_weight(part) / (total_weight(whole) or 1)
