"""One question's answers, examined once and graded as often as the teacher's marks change."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rtefw.errors import RtefwError
from rtefw.grading import reasons
from rtefw.grading.credit import ALL_CREDIT, FIVE, HALF_CREDIT, NO_CREDIT, SHARES, awarded, label_of
from rtefw.grading.findings import Findings
from rtefw.grading.key import Key
from rtefw.grading.records import Answer, Grade, Mark, Question
from rtefw.grading.wording import Wording, wordings
from rtefw.plugin import Analyzer, Floats
from rtefw.plugin.cleaning import clean

if TYPE_CHECKING:
    from rtefw.grading.teaching import Teaching

_CONFIDENCE_IN_DOUBT = 0.5


@dataclass(frozen=True, repr=False, eq=False)
class Sheet:
    key: Key
    counts: Mapping[str, int]
    """How many students gave each distinct answer. The texts are cleaned and sorted, and a blank is empty."""
    found: Findings
    """On the texts that the key does not settle."""
    analyzer: Analyzer
    min_confidence: float
    _latest: list[tuple[dict[int, int], "Teaching"]] = field(default_factory=list, init=False)
    """The last marks and their teaching, as a page asks for the grades and then for the groups."""

    @property
    def question(self) -> Question:
        return self.key.question

    @property
    def texts(self) -> list[str]:
        return list(self.counts)

    def grades(self, marks: Mapping[str, Mark]) -> list[Grade]:
        """A grade for each of `texts`. The marks, which are on some of these, are kept and teach the rest."""
        self._check(marks)
        judged = self._judged(self._teaching(marks).chances if marks else self.found.chances)
        grades = dict(zip(self.found.texts, judged, strict=True)) | self._settled
        return [self._kept(marks[it], it, grades[it]) if it in marks else grades[it] for it in self.counts]

    def grade(self, answers: Sequence[Answer]) -> list[Grade]:
        """A grade for each of these answers, under the marks that they carry.

        An unmarked answer takes the mark of its twins. If they differ it takes the commonest, and is flagged.
        """
        texts = [clean(answer.text) for answer in answers]
        self._check(texts)
        given: defaultdict[str, Counter[Mark]] = defaultdict(Counter)
        for text, answer in zip(texts, answers, strict=True):
            if answer.mark:
                given[text][answer.mark] += 1
        # A mark on one student's blank is about that student, as for work handed in on paper.
        given.pop("", None)
        marks = {text: _commonest(counts) for text, counts in given.items()}
        grades = dict(zip(self.counts, self.grades(marks), strict=True))
        for text, counts in given.items():
            agreed = sum(counts[it] for it in counts if it.points == marks[text].points) / counts.total()
            reason = reasons.SAME_AS_MARKED if agreed == 1 else reasons.MARKED_UNEVENLY
            grades[text] = replace(
                grades[text], confidence=agreed, review=agreed < 1, reason=reason, by_teacher=False
            )
        return [
            self._kept(answer.mark, text, grades[text]) if answer.mark else grades[text]
            for text, answer in zip(texts, answers, strict=True)
        ]

    def groups(self, marks: Mapping[str, Mark]) -> list[list[str]]:
        """Every text, in groups that can be marked as one. Groups and their texts come most useful first.

        The marks change the order and never the groups. Texts that need no mark come last.
        """
        self._check(marks)
        teaching = self._teaching(marks)
        students = np.array([self.counts[text] for text in self.found.texts], float)
        useful = dict(zip(self.found.texts, teaching.usefulness(students).tolist(), strict=True))
        grades = dict(zip(self.found.texts, self._judged(teaching.chances), strict=True)) | self._settled
        for text, grade in grades.items():
            # The probabilities know nothing of the remarks.
            suspect = grade.remarks.unreadable or (grade.remarks.doubts and grade.points)
            least = self.counts[text] * (1 - grade.confidence) if suspect else 0.0
            useful[text] = 0.0 if text in marks else max(useful.get(text, 0.0), least)
        groups: defaultdict[object, list[str]] = defaultdict(list)
        for text in sorted(self.counts, key=lambda it: (it in marks, -useful[it])):
            groups[self._kinds[text]].append(text)
        return list(groups.values())

    def __repr__(self) -> str:
        return f"<rtefw.Sheet: {len(self.counts):,} distinct answers to question '{self.question.id}'>"

    def _check(self, texts: Sequence[str] | Mapping[str, Mark]) -> None:
        if not all(text in self.counts for text in texts):
            raise RtefwError(f"{self.question.place} has no such answer. Use the texts of `sheet.texts`.")

    def _teaching(self, marks: Mapping[str, Mark]) -> "Teaching":
        # Grading without marks is spared SciPy's start-up.
        from rtefw.grading.teaching import Teaching

        marked = {
            row: _nearest_level(marks[text].share(self.question))
            for row, text in enumerate(self.found.texts)
            if text in marks
        }
        for earlier, teaching in self._latest:
            if earlier == marked:
                return teaching
        teaching = Teaching(self.found, [self._wordings[text] for text in self.found.texts], marked)
        self._latest[:] = [(marked, teaching)]
        return teaching

    def _judged(self, chances: Floats) -> Iterator[Grade]:
        found = self.found
        columns = (it.tolist() for it in (chances, awarded(chances), awarded(found.chances), found.beliefs))
        rows = zip(*columns, found.remarks, found.influences, strict=True)
        for chance, level, before, five, remarks, influence in rows:
            doubted = bool(remarks.doubts) and (level < NO_CREDIT or influence == reasons.FORFEITED)
            if level != before:
                influence = reasons.RAISED if level < before else reasons.LOWERED
            ceiling = 0.0 if remarks.unreadable else _CONFIDENCE_IN_DOUBT if doubted else 1.0
            confidence, label = min(chance[level], ceiling), label_of(level, five)
            yield Grade(
                label,
                score=min(chance[ALL_CREDIT] + SHARES[HALF_CREDIT] * chance[HALF_CREDIT], 1.0),
                points=SHARES[level] * self.question.points,
                confidence=confidence,
                review=ceiling < 1 or confidence < self.min_confidence,
                reason=reasons.explain(label, remarks, influence),
                remarks=remarks,
            )

    def _kept(self, mark: Mark, text: str, unmarked: Grade) -> Grade:
        share = mark.share(self.question)
        level = SHARES.index(share) if share in SHARES else HALF_CREDIT
        if text in self._rows:
            five = self.found.beliefs[self._rows[text]].tolist()
        else:
            five = [float(label == self._settled[text].label) for label in FIVE]
        label = mark.label or label_of(level, five)
        return Grade(label, share, float(mark.points), 1.0, False, reasons.MARKED, True, unmarked.remarks)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {text: row for row, text in enumerate(self.found.texts)}

    @cached_property
    def _settled(self) -> dict[str, Grade]:
        unexamined = (text for text in self.counts if text not in self._rows)
        return {text: grade for text in unexamined if (grade := self.key.grade(text))}

    @cached_property
    def _wordings(self) -> dict[str, Wording]:
        return dict(zip(self.counts, wordings(self.texts, self.question, self.analyzer), strict=True))

    @cached_property
    def _kinds(self) -> dict[str, tuple[Wording, float]]:
        """Answers share a group if they are worded alike and get the same points before any mark."""
        graded = zip(self.counts, self.grades({}), strict=True)
        return {text: (self._wordings[text], grade.points) for text, grade in graded}


def _commonest(counts: Counter[Mark]) -> Mark:
    """A tie goes to the student."""
    return max(counts, key=lambda mark: (counts[mark], mark.points, mark.label or ""))


def _nearest_level(share: float) -> int:
    return min((HALF_CREDIT, ALL_CREDIT, NO_CREDIT), key=lambda level: abs(SHARES[level] - share))
