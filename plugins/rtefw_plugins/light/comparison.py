"""Which terms of a reference an answer has, and which it goes against."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import mul

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import Passage, weight

Credits = Mapping[str, float]
"""What each of some roots earns, where 1 is a full match."""

_SYNONYM, _RELATIVE = 0.8, 0.5


@dataclass(frozen=True)
class Comparison:
    answer: Passage
    reference: Passage
    question: Passage
    clauses: list[Passage]
    """Of the reference."""
    use_thesaurus: bool
    others: list["Comparison"] = field(default_factory=list)
    """With the pair's other references."""

    @cached_property
    def matches(self) -> dict[str, tuple[str, float]]:
        """For each root of the reference that the answer has in some form: that form, and its credit."""
        found, given, spare = {}, self.answer.weights, self._spare
        for root in self.reference.weights:
            if root in given:
                found[root] = root, 1.0
                continue
            known = lexicon.entry(root)
            antonyms = known.antonyms & spare
            if self.use_thesaurus and (synonyms := known.synonyms & spare):
                found[root] = min(synonyms), _SYNONYM
            elif antonyms and (denied := [it for it in antonyms if self._polarity_differs(root, it)]):
                # `not closed` says `open`.
                found[root] = min(denied), _SYNONYM
            elif self.use_thesaurus and (relatives := known.relatives & spare):
                found[root] = min(relatives), _RELATIVE
        return found

    @cached_property
    def met(self) -> dict[str, float]:
        """The credit of each root of the reference."""
        matches = self.matches
        return {root: matches[root][1] if root in matches else 0 for root in self.reference.weights}

    @cached_property
    def used(self) -> dict[str, float]:
        """The credit of each root of the answer."""
        credits = dict.fromkeys(self.answer.weights, 0.0)
        for root, credit in self.matches.values():
            credits[root] = max(credits[root], credit)
        return credits

    @cached_property
    def flipped(self) -> list[str]:
        """The matched roots of the reference that are negated on one side only."""
        return [
            root
            for root, (given, _) in self.matches.items()
            if self._polarity_differs(root, given) and given not in lexicon.entry(root).antonyms
        ]

    @cached_property
    def opposed(self) -> list[str]:
        """The roots of the reference for which the answer has an antonym that the reference lacks."""
        spare = self._spare
        return [
            root
            for root, antonyms in self.reference.antonyms.items()
            if (given := antonyms & spare) and not all(self._polarity_differs(root, it) for it in given)
        ]

    @cached_property
    def reversed(self) -> list[str]:
        """The opposed roots that the answer does not also have."""
        return [root for root in self.opposed if root not in self.answer.weights]

    @cached_property
    def news(self) -> Credits:
        """The credit of each root that the reference adds to the question; of all, if it adds none."""
        return self.beyond_question(self.met) or self.met

    def beyond_question(self, credits: Credits) -> Credits:
        return {root: credit for root, credit in credits.items() if root not in self.question.weights}

    @cached_property
    def _spare(self) -> set[str]:
        return self.answer.weights.keys() - self.reference.weights.keys()

    def _polarity_differs(self, wanted: str, given: str) -> bool:
        return self.reference.polarities[wanted].isdisjoint(self.answer.polarities[given])


def total(roots: Iterable[str]) -> float:
    return sum(map(weight, roots))


def earned(credits: Credits) -> float:
    return sum(map(mul, map(weight, credits), credits.values()))


def share(credits: Credits) -> float:
    """The mean credit by weight, and 0 of nothing."""
    return earned(credits) / total(credits) if credits else 0.0


def portion(some: Iterable[str], whole: Iterable[str]) -> float:
    """The weight of some roots over that of others, and 0 of nothing."""
    return total(some) / (total(whole) or 1)
