"""The clauses of a reference that an answer meets, misses or contradicts."""

import re
from collections import Counter
from functools import partial

from rtefw.plugin import Point, Remarks, Verdict, option
from rtefw_plugins.checks.case import Case, Reference
from rtefw_plugins.checks.check import Check
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.alignment import RELATIVE_CREDIT, Credits, weighted_mean
from rtefw_plugins.language.negation import CONTRACTIONS, PLAIN_APOSTROPHES
from rtefw_plugins.language.passage import GRAMMAR_WORDS, Passage

_WORD = re.compile(r"[\w']+")
_LONGEST_LIST = 5


class ReferencePoints(Check):
    """Which points of the closest reference an answer meets, misses or contradicts, judged by its words.

    A point is a clause. It is contradicted if the clause of the answer that is closest to it negates it or
    has an antonym or another number. Otherwise it is met if the answer has enough of its terms, by weight
    and leaving out the question's own. Misspellings and synonyms count, and related words half. A bare list
    ("Paris and Lyon") needs every item. A contradicted point of any other reference is listed too. The
    columns are the shares of the listed points. A text that is not English gets matched words, but no points.
    """

    name = "reference-points"
    columns = ("points-met", "points-contradicted")

    enough: float = option(0.3, "The share of a point's terms that meets it.", gt=0, le=1)

    def remark(self, case: Case) -> Remarks:
        references = case.key.references
        closest = max(references, key=partial(_closeness, case)) if references[1:] else references[0]
        alignment = case.alignments[closest.text]
        credits = alignment.answer_credits
        matched = [term.word for term in alignment.answer.terms if credits[term.stem] > RELATIVE_CREDIT]
        if not case.is_english:
            return Remarks(matched=_as_written(matched, case))
        verdicts: dict[str, Verdict] = {
            text: "met" if self._meets(clause, case) else "missed" for text, clause in closest.clauses.items()
        }
        verdicts |= dict.fromkeys((stance.clause for stance in case.contradictions), "contradicted")
        opposed = dict.fromkeys(word for stance in case.contradictions for word in stance.opposed or ())
        return Remarks(
            points=tuple(map(Point._make, verdicts.items())),
            matched=_as_written([word for word in matched if word not in opposed], case),
            opposed=_as_written(list(opposed), case),
        )

    def values(self, remarks: Remarks) -> list[float]:
        counts = Counter(point.verdict for point in remarks.points)
        return [counts["met"] / max(counts.total(), 1), counts["contradicted"] / max(counts.total(), 1)]

    def _meets(self, clause: Passage, case: Case) -> bool:
        if not clause.terms:
            return set(clause.tokens) <= set(case.answer.tokens)
        credits = _credits(clause, case)
        is_list = "and" in clause.tokens and GRAMMAR_WORDS.isdisjoint(clause.tokens)
        if is_list and len(clause.terms) <= _LONGEST_LIST:
            return all(credits.values())
        return weighted_mean(credits) >= self.enough


def _credits(passage: Passage, case: Case) -> Credits:
    """The credit of each stem that the passage adds to the question; of all, if it adds none."""
    novel = [stem for stem in passage.weights if stem not in case.key.question.weights] or passage.weights
    given = case.answer.weights.keys()
    return {
        stem: 1 if stem in case.found else RELATIVE_CREDIT * bool(given & lexicon.lookup(stem).relatives)
        for stem in novel
    }


def _closeness(case: Case, reference: Reference) -> float:
    addressed = sum(stance.closeness for stance in case.stances if stance.clause in reference.clauses)
    return weighted_mean(_credits(reference.whole, case)) + addressed / max(len(case.claims), 1)


def _as_written(words: list[str], case: Case) -> tuple[str, ...]:
    """These words in each way that the student spelt them. A `not` may come from a contraction."""
    wanted = dict.fromkeys(words)
    if not case.misspellings and "not" not in wanted:
        return tuple(wanted)
    written = _WORD.findall(case.written.lower().translate(PLAIN_APOSTROPHES))
    read_as = {word: "not" for word in written if word in CONTRACTIONS} | case.misspellings
    never_written = set(read_as.values()).difference(written)
    others = (word for word, meant in read_as.items() if meant in wanted)
    return (*(word for word in wanted if word not in never_written), *others)
