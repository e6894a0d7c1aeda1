"""Comparing each answer with the reference that it agrees with best, once for all the light features."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np

from rtefw.plugin import Batch, Extractor, Floats, option
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.alignment import (
    RELATIVE_CREDIT,
    Alignment,
    Credits,
    weight_ratio,
    weighted_mean,
    weighted_sum,
)
from rtefw_plugins.language.clauses import sentences
from rtefw_plugins.language.passage import Passage, Term, joined
from rtefw_plugins.language.reading import Passages

_SENTENCES_READ_WHOLE = 2


@dataclass(frozen=True)
class Comparison(Alignment):
    question: Passage
    clauses: list[Passage]
    """Of the reference."""
    others: list["Comparison"] = field(default_factory=list)
    """With the answer's other references."""

    @cached_property
    def novel_credits(self) -> Credits:
        """The credit of each stem that the reference adds to the question; of all, if it adds none."""
        return self.beyond_question(self.reference_credits) or self.reference_credits

    def beyond_question(self, credits: Credits) -> Credits:
        return {stem: credit for stem, credit in credits.items() if stem not in self.question.weights}


class LightFeature(Extractor):
    """A feature of the answer, the question and the one reference that the answer agrees with best."""

    groups = ("light",)
    requires = ("jellyfish", "snowballstemmer")

    forgive_spelling: bool = option(True, "Read a misspelling as the word of the reference or question.")
    use_thesaurus: bool = option(True, "Give part of the credit for a synonym or a related word.")

    @abstractmethod
    def measure(self, pair: Comparison) -> Sequence[float]:
        """A value for each column."""

    def extract(self, batch: Batch) -> Floats:
        comparisons = batch.shared(_Comparer(self.forgive_spelling, self.use_thesaurus))
        values = np.array(list(map(self.measure, comparisons)), float).reshape(-1, len(self.columns))
        # Every row of a pair gets the same values, so that all its columns describe one reference.
        return batch.spread(values)


@dataclass(frozen=True)
class _Comparer:
    """Makes a comparison for each pair. Equal comparers share their work through `Batch.shared`."""

    forgive_spelling: bool
    use_thesaurus: bool

    def __call__(self, batch: Batch) -> list[Comparison]:
        passages = batch.shared(Passages)
        clauses = {text: passages.clauses(text) for text in set(batch.hypotheses)}
        parts = {text: sentences(text) for text in set(batch.answers)}
        passages.read(chain(batch.questions, clauses, *clauses.values(), *parts.values()))
        comparisons = []
        for span in batch.spans:
            answer = [passages[sentence] for sentence in parts[batch.answers[span.start]]]
            question = passages[batch.questions[span.start]]
            each = [
                self._compare(answer, passages[text], question, [passages[part] for part in clauses[text]])
                for text in sorted(batch.hypotheses[span])
            ]
            best, *others = sorted(each, key=_agreement, reverse=True) if len(each) > 1 else each
            best.others.extend(others)
            comparisons.append(best)
        return comparisons

    def _compare(
        self, answer: Sequence[Passage], reference: Passage, question: Passage, clauses: list[Passage]
    ) -> Comparison:
        """`answer` has a passage for each sentence."""
        if reference.terms:
            answer = [sentence.with_numbers_of(reference) for sentence in answer]
            if self.forgive_spelling:
                answer = [_respelt(sentence, reference, question) for sentence in answer]
        else:
            # `He`, for helium, has nothing but a function word.
            answer, reference = [sentence.literally() for sentence in answer], reference.literally()
            clauses = [reference]
        whole = Comparison(joined(answer), reference, self.use_thesaurus, question, clauses)
        return _with_relevant_sentences(whole, answer) if len(answer) > _SENTENCES_READ_WHOLE else whole


def _respelt(sentence: Passage, reference: Passage, question: Passage) -> Passage:
    """The sentence, with each misspelling replaced by the term of the reference or the question."""

    def respell(term: Term) -> Term:
        if term.quantity or term.stem in reference.weights or term.stem in question.weights:
            return term
        may_be_typo = term.word.isalpha() and lexicon.is_obscure(term.word)
        if may_be_typo and (meant := reference.misspelt_by(term.word) or question.misspelt_by(term.word)):
            return term._replace(stem=meant.stem, word=meant.word)
        return term

    terms = tuple(map(respell, sentence.terms))
    return sentence if terms == sentence.terms else replace(sentence, terms=terms)


def _agreement(pair: Comparison) -> tuple[bool, float]:
    overlap = 2 * weighted_mean(pair.reference_credits) + weighted_mean(pair.answer_credits)
    conflict = weight_ratio(pair.negated, pair.matches) + bool(pair.reversed)
    return pair.answer.tokens == pair.reference.tokens, overlap - conflict


def _with_relevant_sentences(whole: Comparison, answer: Sequence[Passage]) -> Comparison:
    """The comparison with only the sentences that add to the match, or go against one of the clauses."""
    related = whole.reference.related_terms.keys()
    answer = [sentence for sentence in answer if not related.isdisjoint(sentence.weights)] or answer[:1]
    each = [replace(whole, answer=part, reference=whole.reference.related_to(part)) for part in answer]
    kept: list[int] = []
    covered: dict[str, float] = {}
    for index in sorted(range(len(each)), key=lambda index: -weighted_sum(each[index].reference_credits)):
        # A merely related word turns up in any long text, so it adds nothing.
        credits = each[index].reference_credits.items()
        added = {stem: credit for stem, credit in credits if credit > covered.get(stem, RELATIVE_CREDIT)}
        if added or not kept or _disputes_a_clause(each[index]):
            kept.append(index)
            covered |= added
    return replace(whole, answer=joined([answer[index] for index in sorted(kept)]))


def _disputes_a_clause(pair: Comparison) -> bool:
    """Whether the answer covers half of a clause, and negates or opposes one of its terms."""
    disputed = {*pair.opposed, *pair.negated}
    credits = pair.reference_credits | dict.fromkeys(disputed, 1.0)
    return bool(disputed) and any(
        weighted_mean({stem: credits.get(stem, 0) for stem in clause.weights}) >= 0.5
        for clause in pair.clauses
        if not disputed.isdisjoint(clause.weights)
    )
