"""One question's answers, examined once and graded as often as the teacher's marks change."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rtefw.data.cleaning import clean
from rtefw.grading import reasons
from rtefw.grading.credit import FIVE, NO_CREDIT, SHARES, levels
from rtefw.grading.key import Key
from rtefw.grading.records import Answer, Grade, Mark, Question
from rtefw.plugin import Floats, Remarks


@dataclass(frozen=True)
class Sheet:
    question: Question
    counts: Mapping[str, int]
    """How many students gave each distinct answer. The texts are cleaned and sorted; a blank is ``""``."""
    examined: Mapping[str, tuple[Floats, Remarks]]
    min_confidence: float

    @property
    def texts(self) -> list[str]:
        return list(self.counts)

    def grades(self, marks: Mapping[str, Mark]) -> list[Grade]:
        """A grade for each of `texts`. The marks are kept, and teach the rest."""
        key = Key(self.question)
        return [
            self._marked(marks[text]) if text in marks else key.grade(text) or self._judged(text)
            for text in self.counts
        ]

    def grade(self, answers: Sequence[Answer]) -> list[Grade]:
        """A grade for each of these answers, whose texts are on this sheet, under the marks they carry."""
        texts = [clean(answer.text) for answer in answers]
        given: defaultdict[str, Counter[Mark]] = defaultdict(Counter)
        for text, answer in zip(texts, answers, strict=True):
            if answer.mark:
                given[text][answer.mark] += 1
        marks = {text: max(it, key=lambda m: (it[m], m.points, m.label or "")) for text, it in given.items()}
        grades = dict(zip(self.counts, self.grades(marks), strict=True))
        for text in marks:
            grades[text] = replace(grades[text], by_teacher=False, reason=reasons.SAME_AS_MARKED)
        return [
            self._marked(it.mark) if it.mark else grades[text]
            for text, it in zip(texts, answers, strict=True)
        ]

    def groups(self, marks: Mapping[str, Mark]) -> list[list[str]]:
        """Every text, in groups of similar ones, the most useful to check first. Marked ones come last."""
        grades = dict(zip(self.counts, self.grades(marks), strict=True))
        return [[text] for text in sorted(grades, key=lambda it: (it in marks, grades[it].confidence))]

    def _marked(self, mark: Mark) -> Grade:
        share = min(max(mark.points / self.question.points, 0.0), 1.0)
        label = mark.label or FIVE[0 if share == 1 else 1 if share else 3]
        return Grade(label, share, mark.points, 1.0, False, reasons.MARKED, by_teacher=True)

    def _judged(self, text: str) -> Grade:
        five, remarks = self.examined[text]
        chances = levels(five[None])[0]
        level = int(chances.argmax())
        label = FIVE[level if level < NO_CREDIT else NO_CREDIT + int(five[NO_CREDIT:].argmax())]
        confidence = 0.0 if remarks.unreadable else float(chances[level])
        review = confidence < self.min_confidence or bool(remarks.doubts and level < NO_CREDIT)
        points = float(SHARES[level] * self.question.points)
        reason = reasons.explain(label, remarks)
        return Grade(label, float(chances @ SHARES), points, confidence, review, reason, False, remarks)
