"""The points of a reference that an answer meets, misses or contradicts."""

import re
from collections import Counter

from rtefw.plugin import Point, Remarks, Verdict, option
from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Check
from rtefw_plugins.checks.key import Reference
from rtefw_plugins.checks.lists import GRAMMAR
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.negation import CONTRACTIONS, PLAIN_APOSTROPHES
from rtefw_plugins.language.passage import Passage, weight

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
        closest = max(references, key=lambda it: _closeness(it, case)) if references[1:] else references[0]
        agreeing = {case.found.get(root) for root in closest.whole.weights}
        matched = [term.word for term in case.answer.terms if term.root in agreeing]
        if not case.is_english:
            return Remarks(matched=_as_written(matched, case))
        verdicts: dict[str, Verdict] = {
            text: "met" if self._meets(point, case) else "missed" for text, point in closest.points.items()
        }
        verdicts |= dict.fromkeys((it.point for it in case.contradictions), "contradicted")
        opposed = dict.fromkeys(word for it in case.contradictions for word in it.opposed or ())
        return Remarks(
            points=tuple(map(Point._make, verdicts.items())),
            matched=_as_written([word for word in matched if word not in opposed], case),
            opposed=_as_written(list(opposed), case),
        )

    def values(self, remarks: Remarks) -> list[float]:
        counts = Counter(point.verdict for point in remarks.points)
        return [counts["met"] / max(counts.total(), 1), counts["contradicted"] / max(counts.total(), 1)]

    def _meets(self, point: Passage, case: Case) -> bool:
        if not point.terms:
            return set(point.tokens) <= set(case.answer.tokens)
        if "and" in point.tokens and GRAMMAR.isdisjoint(point.tokens) and len(point.terms) <= _LONGEST_LIST:
            return all(_credit(root, case) for root in _wanted(point, case))
        return _share(point, case) >= self.enough


def _wanted(passage: Passage, case: Case) -> list[str]:
    """The roots that it adds to the question; all of them, if it adds none."""
    return [root for root in passage.weights if root not in case.key.question.weights] or [*passage.weights]


def _share(passage: Passage, case: Case) -> float:
    roots = _wanted(passage, case)
    return sum(weight(root) * _credit(root, case) for root in roots) / sum(map(weight, roots)) if roots else 0


def _credit(root: str, case: Case) -> float:
    if root in case.found:
        return 1
    return 0 if case.answer.weights.keys().isdisjoint(lexicon.entry(root).relatives) else 0.5


def _closeness(reference: Reference, case: Case) -> float:
    taken_up = sum(it.closeness for it in case.stances if it.point in reference.points)
    return _share(reference.whole, case) + taken_up / max(len(case.statements), 1)


def _as_written(words: list[str], case: Case) -> tuple[str, ...]:
    """The analyzer takes `can't` apart, so its `not` stands for the contraction too."""
    written = _WORD.findall(case.text.lower().translate(PLAIN_APOSTROPHES)) if "not" in words else []
    kept = [word for word in words if word != "not" or word in written]
    return case.as_written([*kept, *(it for it in written if it in CONTRACTIONS)])
