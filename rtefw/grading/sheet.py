"""One question's answers, scored once and graded as often as the teacher's marks change."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rtefw.errors import RtefwError
from rtefw.grading.exact_match import why_incomplete
from rtefw.grading.policy import (
    FIVE_LABELS,
    Evidence,
    Policy,
    award,
    commonest,
    copy_to_duplicate,
    nearest_level,
)
from rtefw.grading.records import Answer, Grade, Mark, Question
from rtefw.grading.scoring import Scores
from rtefw.grading.wording import Wording, wordings
from rtefw.plugin import Analyzer, Floats
from rtefw.plugin.cleaning import clean

if TYPE_CHECKING:
    from rtefw.grading.active_learning import ActiveLearner


@dataclass(frozen=True, repr=False, eq=False)
class Sheet:
    counts: Mapping[str, int]
    """How many students gave each distinct answer. The texts are cleaned and sorted, and a blank is empty."""
    fixed: Mapping[str, Grade]
    """The grades of exact matches and unreadable texts. These neither teach nor learn from other texts."""
    scores: Scores
    """Of the other texts."""
    policy: Policy
    analyzer: Analyzer
    _latest_learner: dict[tuple[tuple[int, int], ...], "ActiveLearner"] = field(
        default_factory=dict, init=False
    )
    """The review page asks for the grades and then for the groups, under the same marks."""

    @property
    def question(self) -> Question:
        return self.policy.question

    @property
    def texts(self) -> list[str]:
        return list(self.counts)

    def grades(self, marks: Mapping[str, Mark]) -> list[Grade]:
        """A grade for each of `texts`. The marks, which are on some of these, are kept and teach the rest."""
        self._check(marks)
        proposals = self._proposals(self._learner(marks).credit if marks else self.scores.credit)
        return [self._marked(text, marks[text]) if text in marks else proposals[text] for text in self.counts]

    def grade(self, answers: Sequence[Answer]) -> list[Grade]:
        """A grade for each of these answers, under the marks that they carry.

        An unmarked answer takes the mark of those with its text. If they differ it takes the commonest, and
        is flagged.
        """
        texts = [clean(answer.text) for answer in answers]
        self._check(texts)
        given: defaultdict[str, Counter[Mark]] = defaultdict(Counter)
        for text, answer in zip(texts, answers, strict=True):
            # A mark on a blank or on `#NAME?` is for work that the teacher saw elsewhere: one student's.
            if answer.mark and text and not why_incomplete(text):
                given[text][answer.mark] += 1
        marks = {text: commonest(counts) for text, counts in given.items()}
        grades = dict(zip(self.counts, self.grades(marks), strict=True))
        grades |= {text: copy_to_duplicate(grades[text], counts) for text, counts in given.items()}
        return [
            self._marked(text, answer.mark) if answer.mark else grades[text]
            for text, answer in zip(texts, answers, strict=True)
        ]

    def groups(self, marks: Mapping[str, Mark]) -> list[list[str]]:
        """Every text, in groups that can be marked as one. Groups and their texts come most useful first.

        The marks change the order and never the groups. Texts that need no mark come last.
        """
        self._check(marks)
        learner = self._learner(marks)
        students = np.array([self.counts[text] for text in self.scores.texts], float)
        usefulness = dict(zip(self.scores.texts, learner.usefulness(students).tolist(), strict=True))
        for text, grade in self._proposals(learner.credit).items():
            # The learner's probabilities know nothing of doubts and unreadable texts.
            is_suspect = grade.needs_mark or (grade.remarks.doubts and grade.points)
            least = self.counts[text] * (1 - grade.confidence) if is_suspect else 0.0
            usefulness[text] = 0.0 if text in marks else max(usefulness.get(text, 0.0), least)
        groups: defaultdict[object, list[str]] = defaultdict(list)
        for text in sorted(self.counts, key=lambda text: (text in marks, -usefulness[text])):
            groups[self._group_keys[text]].append(text)
        return list(groups.values())

    def __repr__(self) -> str:
        return f"<rtefw.Sheet: {len(self.counts):,} distinct answers to question '{self.question.id}'>"

    def _check(self, texts: Iterable[str]) -> None:
        if not all(text in self.counts for text in texts):
            raise RtefwError(f"{self.question.place} has no such answer. Use the texts of `sheet.texts`.")

    def _learner(self, marks: Mapping[str, Mark]) -> "ActiveLearner":
        # Imported here, so that grading without marks does not wait for SciPy.
        from rtefw.grading.active_learning import fit_learner

        levels = tuple(
            (row, nearest_level(marks[text].share(self.question)))
            for row, text in enumerate(self.scores.texts)
            if text in marks
        )
        if (learner := self._latest_learner.get(levels)) is None:
            learner = fit_learner(
                self.scores, [self._wordings[text] for text in self.scores.texts], dict(levels)
            )
            self._latest_learner.clear()
            self._latest_learner[levels] = learner
        return learner

    def _proposals(self, credit: Floats) -> dict[str, Grade]:
        scored = map(self.policy.propose, award(credit).tolist(), credit.tolist(), self.scores.evidence)
        return {**dict(zip(self.scores.texts, scored, strict=True)), **self.fixed}

    def _marked(self, text: str, mark: Mark) -> Grade:
        if evidence := self._evidence.get(text):
            return self.policy.keep(mark, evidence.label_probabilities, evidence.remarks)
        grade = self.fixed[text]
        known = [float(label == grade.label and not grade.needs_mark) for label in FIVE_LABELS]
        return self.policy.keep(mark, known, grade.remarks)

    @cached_property
    def _evidence(self) -> dict[str, Evidence]:
        return dict(zip(self.scores.texts, self.scores.evidence, strict=True))

    @cached_property
    def _wordings(self) -> dict[str, Wording]:
        return dict(zip(self.counts, wordings(self.texts, self.question, self.analyzer), strict=True))

    @cached_property
    def _group_keys(self) -> dict[str, object]:
        """Readable answers share a group if they are worded alike and get the same points unmarked."""
        return {
            text: text if grade.needs_mark else (self._wordings[text], grade.points)
            for text, grade in self._proposals(self.scores.credit).items()
        }
