"""A scorer under test."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from rtefw.errors import RtefwError
from rtefw.plugin import Credit, RubricItem, Scorer
from rtefw.plugin.cleaning import clean
from rtefw.plugin.scorers import TEXT
from rtefw.testing.samples import AWKWARD_TEXTS, ITEM_ANSWERS, ITEMS
from rtefw.testing.subject import Result, Subject

Case = tuple[RubricItem, str]
"""An item, and an answer to it."""


class _Verbatim:
    """Stands in for the other scorers and the trained model, and credits only a copy of a reference."""

    def kind_of(self, item: RubricItem, question: str) -> str:
        return item.kind or TEXT

    def score(self, item: RubricItem, question: str, answers: Sequence[str]) -> list[Credit]:
        return [Credit.of(float(answer in item.references)) for answer in answers]


class ScorerSubject(Subject[Scorer]):
    @property
    def question(self) -> str:
        return self.inputs.get("question", "")

    @cached_property
    def rubric_items(self) -> list[RubricItem]:
        """The sample items that the scorer accepts, with the kind given and, if it is recognised, without."""
        accepted = [
            form for item in self.inputs.get("items", ITEMS) for form in self._forms(item, self.question)
        ]
        self.require(accepted, "refuses every sample item. Give some of its kind as `items`.")
        return accepted

    @property
    def items(self) -> list[Case]:
        answers = self.inputs.get("answers", ITEM_ANSWERS)
        return [(item, answer) for item in self.rubric_items for answer in (*item.references, *answers)]

    def apply(self, plugin: Scorer, items: Sequence[Case]) -> list[Result]:
        return [
            result
            for item, cases in groupby(items, key=lambda case: case[0])
            for result in self._scored(plugin, item, self.question, [answer for _, answer in cases])
        ]

    def try_awkward(self) -> None:
        texts = list(filter(None, map(clean, AWKWARD_TEXTS)))
        for item in self.rubric_items:
            self._scored(self.plugin, item, self.question, texts)
        for text in texts:
            parts = self.plugin.split(RubricItem((text,)), text)
            self.require(all(isinstance(part, RubricItem) for part in parts), "must split into RubricItems.")
            for item in self._forms(RubricItem((text,)), text):
                self._scored(self.plugin, item, text, texts)

    def describe(self, item: Case) -> str:
        return f"the answer {item[1]!r} to {item[0].references[0]!r}"

    def sureness(self, item: RubricItem, question: str) -> float:
        sureness = self.plugin.recognizes(item, question)
        is_valid = isinstance(sureness, int | float) and 0 <= sureness <= 1
        self.require(is_valid, f"gave {sureness!r} from `recognizes`. Give a number from 0 to 1.")
        return sureness

    def _forms(self, item: RubricItem, question: str) -> list[RubricItem]:
        unnamed = replace(item, kind="")
        is_recognized = self.sureness(unnamed, question) > 0.5
        try:
            self.plugin.check(given := replace(item, kind=self.title), question)
        except RtefwError:
            self.require(not is_recognized, f"recognizes {item.references!r}, but its `check` refuses that.")
            return []
        return [given, unnamed] if is_recognized else [given]

    def _scored(self, plugin: Scorer, item: RubricItem, question: str, answers: list[str]) -> list[Result]:
        credits = list(plugin.score(item, question, answers, _Verbatim()))
        is_complete = len(credits) == len(answers) and all(isinstance(credit, Credit) for credit in credits)
        self.require(is_complete, f"must give a Credit for each answer, but gave {credits!r:.200}.")
        for answer, credit in zip(answers, credits, strict=True):
            gave, shares = (
                f"gave {credit!r:.200} for {self.describe((item, answer)):.200}.",
                credit.probabilities,
            )
            is_bounded = all(0 <= number <= 1 for number in (*shares, *shares.values()))
            self.require(
                is_bounded and math.isclose(sum(shares.values()), 1, abs_tol=1e-6),
                f"{gave} Shares must be from 0 to 1, with probabilities that sum to 1.",
            )
            is_quoted = not isinstance(credit.evidence, str) and all(
                words in answer for words in credit.evidence
            )
            self.require(is_quoted, f"{gave} Its evidence must be a tuple of pieces of the answer.")
        return [
            Result(list(credit.probabilities.values()), _without_probabilities(credit)) for credit in credits
        ]


def _without_probabilities(credit: Credit) -> Credit:
    return replace(credit, probabilities=dict.fromkeys(credit.probabilities, 0))
