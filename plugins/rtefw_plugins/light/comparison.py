"""Which terms of a reference an answer has, and what it has instead."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from rtefw.plugin import Batch
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.clauses import clauses
from rtefw_plugins.language.spelling import misspells
from rtefw_plugins.light.passage import Passage, Term, read, weight

_SYNONYM, _RELATIVE = 0.8, 0.5


@dataclass(frozen=True)
class Comparison:
    answer: Passage
    reference: Passage
    question: Passage
    clauses: list[Passage]
    """Of the reference."""
    use_thesaurus: bool

    @cached_property
    def matches(self) -> dict[str, tuple[str, float]]:
        """For each root of the reference that the answer has in some form: that form, and its credit."""
        given, wanted = self.answer.weights, self.reference.weights
        found = {root: (root, 1.0) for root in wanted if root in given}
        spare = given.keys() - wanted.keys()
        for root in wanted if spare else ():
            if root in found:
                continue
            known = lexicon.entry(root)
            if self.use_thesaurus and (synonyms := known.synonyms & spare):
                found[root] = min(synonyms), _SYNONYM
            elif any(self.polarity_differs(root, it) for it in known.antonyms & spare):
                found[root] = min(known.antonyms & spare), _SYNONYM
            elif self.use_thesaurus and (relatives := known.relatives & spare):
                found[root] = min(relatives), _RELATIVE
        return found

    @cached_property
    def met(self) -> dict[str, float]:
        """The credit that each root of the reference earns, from 0 to 1."""
        return {root: self.matches.get(root, ("", 0.0))[1] for root in self.reference.weights}

    @cached_property
    def used(self) -> dict[str, float]:
        """The credit that each root of the answer earns, from 0 to 1."""
        credit = dict.fromkeys(self.answer.weights, 0.0)
        for root, worth in self.matches.values():
            credit[root] = max(credit[root], worth)
        return credit

    def polarity_differs(self, wanted: str, given: str) -> bool:
        """Whether a root of the reference and one of the answer are negated on one side only."""
        return self.reference.polarities[wanted].isdisjoint(self.answer.polarities[given])

    def beyond_question(self, credit: dict[str, float]) -> dict[str, float]:
        return {root: worth for root, worth in credit.items() if root not in self.question.weights}


@dataclass(frozen=True)
class Comparer:
    """Makes a comparison for each row. Equal comparers share their work through `Batch.shared`."""

    forgive_spelling: bool
    use_thesaurus: bool

    def __call__(self, batch: Batch) -> list[Comparison]:
        points = {text: clauses(text) for text in set(batch.hypotheses)}
        texts = [*batch.answers, *batch.questions, *points, *(it for its in points.values() for it in its)]
        passage = read(texts, batch.analyze)
        rows = list(zip(batch.answers, batch.hypotheses, batch.questions, strict=True))
        comparisons = {}
        for row in set(rows):
            answer, reference, question = (passage[text] for text in row)
            if self.forgive_spelling:
                answer = _respelt(answer, reference, question)
            parts = [passage[it] for it in points[row[1]]]
            comparisons[row] = Comparison(answer, reference, question, parts, self.use_thesaurus)
        return [comparisons[row] for row in rows]


def total(roots: Iterable[str]) -> float:
    return sum(map(weight, roots))


def earned(credit: dict[str, float]) -> float:
    return sum(weight(root) * worth for root, worth in credit.items())


def share(credit: dict[str, float], otherwise: float = 0.0) -> float:
    """The mean credit of these roots, by weight."""
    return earned(credit) / total(credit) if credit else otherwise


def _respelt(answer: Passage, reference: Passage, question: Passage) -> Passage:
    """The answer, with each misspelling of a word of the reference or the question put right."""
    right: dict[str, Term] = {}
    for root in answer.weights.keys() - reference.weights.keys() - question.weights.keys():
        if root.isalpha() and len(root) > 2 and lexicon.entry(root).uses <= 1:
            written = next(term.word for term in answer.terms if term.root == root)
            candidates = (*reference.terms, *question.terms)
            if meant := next((term for term in candidates if misspells(written, term.word)), None):
                right[root] = meant
    if not right:
        return answer
    terms = (right[it.root]._replace(negated=it.negated) if it.root in right else it for it in answer.terms)
    return replace(answer, terms=tuple(terms))
