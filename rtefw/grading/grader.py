"""From students' answers to grades."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from rtefw.data.cleaning import clean
from rtefw.grading.credit import beliefs, check_gives_credit
from rtefw.grading.key import Key
from rtefw.grading.records import Answer, Grade, Mark, Question
from rtefw.grading.sheet import Sheet
from rtefw.model.model import Model
from rtefw.model.storage import load
from rtefw.plugin import Pair

MIN_CONFIDENCE = 0.75


class Grader:
    def __init__(
        self, model: str | os.PathLike[str] | Model = "default", *, min_confidence: float = MIN_CONFIDENCE
    ) -> None:
        self.model = model if isinstance(model, Model) else load(model)
        self.min_confidence = min_confidence
        check_gives_credit(self.model)

    def grade(self, answers: Sequence[Answer]) -> list[Grade]:
        """A grade for each answer. The teacher's marks are kept, and teach the rest."""
        rows = defaultdict(list)
        for row, answer in enumerate(answers):
            rows[answer.question.id].append(row)
        grades = {}
        for id_, sheet in self.sheets(answers).items():
            grades.update(zip(rows[id_], sheet.grade([answers[row] for row in rows[id_]]), strict=True))
        return [grades[row] for row in range(len(answers))]

    def grade_text(self, answer: str, references: str | Iterable[str], question: str = "") -> Grade:
        """The grade of one answer, out of 1 point."""
        return self.grade_texts([answer], references, question)[0]

    def grade_texts(
        self,
        answers: Iterable[str],
        references: str | Iterable[str],
        question: str = "",
        *,
        points: float = 1,
        wrong_answers: Iterable[str] = (),
        marks: Mapping[str, float] | None = None,
    ) -> list[Grade]:
        """The grades of answers to one question. `marks` holds the points that a teacher gave to some."""
        listed = (references,) if isinstance(references, str) else tuple(references)
        asked = Question("", question, listed, points, tuple(wrong_answers))
        marked = {text: Mark(it) for text, it in (marks or {}).items()}
        return self.grade([Answer("", asked, text, marked.get(text)) for text in answers])

    def sheets(self, answers: Iterable[Answer]) -> dict[str, Sheet]:
        """A sheet for each question's id. This is the only step that runs the model."""
        counts: defaultdict[Question, Counter[str]] = defaultdict(Counter)
        for answer in answers:
            counts[answer.question][clean(answer.text)] += 1
        return {it.id: self._sheet(it, dict(sorted(texts.items()))) for it, texts in counts.items()}

    def _sheet(self, question: Question, counts: dict[str, int]) -> Sheet:
        key = Key(question)
        examined = {}
        if texts := [text for text in counts if not key.grade(text)]:
            pairs = [Pair(text=it, references=question.references, question=question.text) for it in texts]
            found = self.model.examine(pairs)
            rows = zip(beliefs(self.model, found.judgements), found.remarks, strict=True)
            examined = dict(zip(texts, rows, strict=True))
        return Sheet(question, counts, examined, self.min_confidence)
