"""Scoring answers against rubric items: by the scorer of each item's kind or, for `text`, by the model."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rtefw.engine.model.model import Model
from rtefw.grading import text_items
from rtefw.grading.policy import SETTLED
from rtefw.grading.records import Question
from rtefw.grading.rubric import Rubric, calling, kind_of, placed, scorer_of
from rtefw.grading.scoring import Scores, after_wrong_answers
from rtefw.plugin import Credit, Floats, Pair, RubricItem, Scorer
from rtefw.plugin.cleaning import clean
from rtefw.plugin.scorers import TEXT


@dataclass(frozen=True)
class ModelScorers:
    """The installed scorers, with a model for the kind `text`. `Grader.scorers` gives one."""

    model: Model
    plugins: tuple[Scorer, ...]
    _features: dict[str, Floats] | None = None
    """If given, it collects the features of the answers that reach the model, as marks teach by them."""

    def kind_of(self, item: RubricItem, question: str) -> str:
        return kind_of(item, question, self.plugins)

    def score(self, item: RubricItem, question: str, answers: Sequence[str]) -> Sequence[Credit]:
        if not answers:
            return []
        if (kind := self.kind_of(item, question)) == TEXT:
            credits, features = text_items.whole_answers(self.model, item, question, answers)
            if self._features is not None:
                self._features.update(features)
            return credits
        with calling(scorer := scorer_of(kind, self.plugins), "score"):
            credits = list(scorer.score(item, question, answers, self))
            _check_credits(credits, len(answers))
        return credits

    def score_rubric(self, question: Question, rubric: Rubric, texts: list[str]) -> list[Scores]:
        """The scores of each item."""
        asked, scores = clean(question.text), []
        of_text = [item for item, kind in zip(rubric.items, rubric.kinds, strict=True) if kind == TEXT]
        by_passage = {}
        if len(of_text) > 1:
            by_passage = dict(zip(of_text, text_items.score(self.model, of_text, asked, texts), strict=True))
        for item in rubric.items:
            with placed(question, item):
                own = by_passage.get(item) or self._item_scores(item, asked, texts)
            if item.points > 0:
                own = after_wrong_answers(own, question, self.model.preparation.analyzer, SETTLED)
            scores.append(own)
        # An answer gets no proposal only if it could be read for no item.
        unreadable = {
            text: reason
            for text, reason in scores[0].unreadable.items()
            if all(text in own.unreadable for own in scores)
        }
        return [own.without(unreadable) for own in scores]

    def _item_scores(self, item: RubricItem, question: str, texts: list[str]) -> Scores:
        features: dict[str, Floats] = {}
        credits = replace(self, _features=features).score(item, question, texts)
        if not item.kind and item.is_alone and self.kind_of(item, question) != TEXT:
            credits = self._with_checks(credits, item, question, texts)
        unread = np.zeros_like(next(iter(features.values()), np.zeros(1)))
        rows = np.array([features.get(text, unread) for text in texts]).reshape(len(texts), len(unread))
        return Scores.of(texts, credits, rows)

    def _with_checks(
        self, credits: Sequence[Credit], item: RubricItem, question: str, texts: list[str]
    ) -> list[Credit]:
        """A scorer finds the right value, and the model's checks judge the words around it.

        The answer's own words for the value are the reference, so `20.8 m/s` is no conflict with `75 km/h`.
        """
        known = set(_words(" ".join([question, *item.references])))
        pairs = {
            row: Pair(text=text, references=(span,), question=question)
            for row, (credit, text) in enumerate(zip(credits, texts, strict=True))
            if credit.share and not credit.doubt and (span := _inner_span(text, credit.evidence, known))
        }
        checked = list(credits)
        for row, remarks in zip(pairs, self.model.check(list(pairs.values())) if pairs else (), strict=True):
            checked[row] = replace(checked[row], doubt=" ".join(remarks.doubts))
        return checked


def _inner_span(text: str, evidence: Sequence[str], known: set[str]) -> str:
    """The text from the first to the last piece of evidence, or nothing if all other words are `known`."""
    if not (found := [(start, start + len(words)) for words in evidence if (start := text.find(words)) >= 0]):
        return ""
    start, end = min(found)[0], max(end for _, end in found)
    return "" if known.issuperset(_words(f"{text[:start]} {text[end:]}")) else text[start:end]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())


def _check_credits(credits: Sequence[object], answers: int) -> None:
    if len(credits) != answers:
        raise ValueError(f"it gave {len(credits)} judgements for {answers} answers")
    for credit in credits:
        if not isinstance(credit, Credit):
            raise TypeError(f"it gave a {type(credit).__name__} for a Credit")
        numbers = [*credit.probabilities, *credit.probabilities.values()]
        is_in_range = all(-1e-9 <= number <= 1 + 1e-9 for number in numbers)
        if not (is_in_range and math.isclose(sum(credit.probabilities.values()), 1, abs_tol=1e-3)):
            raise ValueError(f"{credit.probabilities} are not shares with probabilities that add up to 1")
