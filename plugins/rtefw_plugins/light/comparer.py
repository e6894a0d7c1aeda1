"""Setting each answer beside the reference that it agrees with best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from rtefw.plugin import Batch
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.clauses import sentences
from rtefw_plugins.language.passage import Passage, Term, joined
from rtefw_plugins.language.reading import Passages
from rtefw_plugins.light.comparison import Comparison, earned, portion, share

_SENTENCES_READ_WHOLE = 2


@dataclass(frozen=True)
class Comparer:
    """Makes a comparison for each pair. Equal comparers share their work through `Batch.shared`."""

    forgive_spelling: bool
    use_thesaurus: bool

    def __call__(self, batch: Batch) -> list[Comparison]:
        passages = batch.shared(Passages)
        points = {text: passages.clauses(text) for text in set(batch.hypotheses)}
        parts = {text: sentences(text) for text in set(batch.answers)}
        passages.read(chain(batch.questions, points, *points.values(), *parts.values()))
        comparisons = []
        for span in batch.spans:
            said = [passages[it] for it in parts[batch.answers[span.start]]]
            question = passages[batch.questions[span.start]]
            each = [
                self._compare(said, passages[text], question, [passages[it] for it in points[text]])
                for text in sorted(batch.hypotheses[span])
            ]
            best, *others = sorted(each, key=_agreement, reverse=True) if len(each) > 1 else each
            best.others.extend(others)
            comparisons.append(best)
        return comparisons

    def _compare(
        self, said: Sequence[Passage], reference: Passage, question: Passage, points: list[Passage]
    ) -> Comparison:
        if reference.terms:
            said = [self._in_their_terms(sentence, reference, question) for sentence in said]
        else:
            # `He`, for helium, has nothing but a function word.
            said, reference = [sentence.literally() for sentence in said], reference.literally()
            points = [reference]
        whole = Comparison(joined(said), reference, question, points, self.use_thesaurus)
        return _to_the_point(whole, said) if len(said) > _SENTENCES_READ_WHOLE else whole

    def _in_their_terms(self, sentence: Passage, reference: Passage, question: Passage) -> Passage:
        """The sentence, with its quantities and misspellings under the roots that the others give them."""

        def restated(term: Term) -> Term:
            if quantity := term.quantity:
                # `2 m` is no match for `2 km`.
                other = term.root + quantity.unit if term.root in reference.weights else term.root
                return term._replace(root=reference.root_of(quantity) or other)
            if term.root in reference.weights or term.root in question.weights:
                return term
            may_be_slip = self.forgive_spelling and term.word.isalpha() and lexicon.is_obscure(term.word)
            if may_be_slip and (meant := reference.misspelt_by(term.word) or question.misspelt_by(term.word)):
                return term._replace(root=meant.root, word=meant.word)
            return term

        terms = tuple(map(restated, sentence.terms))
        return sentence if terms == sentence.terms else replace(sentence, terms=terms)


def _agreement(pair: Comparison) -> tuple[bool, float]:
    against = portion(pair.flipped, pair.matches) + bool(pair.reversed)
    return pair.answer.tokens == pair.reference.tokens, 2 * share(pair.met) + share(pair.used) - against


def _to_the_point(whole: Comparison, said: Sequence[Passage]) -> Comparison:
    """The comparison with only the sentences that add to the match, or go against one of the clauses."""
    said = [it for it in said if not whole.reference.kin.keys().isdisjoint(it.weights)] or said[:1]
    each = [replace(whole, answer=it, reference=whole.reference.akin_to(it)) for it in said]
    kept: list[int] = []
    covered: dict[str, float] = {}
    for at in sorted(range(len(each)), key=lambda at: -earned(each[at].met)):
        # A merely related word, at half credit, turns up in any long text.
        added = {root: credit for root, credit in each[at].met.items() if credit > covered.get(root, 0.5)}
        if added or not kept or _disputes_a_clause(each[at]):
            kept.append(at)
            covered |= added
    return replace(whole, answer=joined([said[at] for at in sorted(kept)]))


def _disputes_a_clause(pair: Comparison) -> bool:
    disputed = {*pair.opposed, *pair.flipped}
    return bool(disputed) and any(
        share({root: 1 if root in disputed else pair.met.get(root, 0) for root in clause.weights}) >= 0.5
        for clause in pair.clauses
        if not disputed.isdisjoint(clause.weights)
    )
