"""Scoring answers against rubric items: by the scorer of each item's kind or, for `text`, by the model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rtefw.engine.model.model import Model
from rtefw.grading import text_items
from rtefw.grading.policy import SETTLED
from rtefw.grading.records import Question
from rtefw.grading.rubric import Rubric, calling, kind_of, placed, scorer_of
from rtefw.grading.scoring import Scores, after_wrong_answers
from rtefw.plugin import Credit, Floats, RubricItem, Scorer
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
        unread = np.zeros_like(next(iter(features.values()), np.zeros(1)))
        rows = np.array([features.get(text, unread) for text in texts]).reshape(len(texts), len(unread))
        return Scores.of(texts, credits, rows)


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
