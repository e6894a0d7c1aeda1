"""One question's answers, as the page shows them under the teacher's marks."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from functools import cached_property
from typing import Any

from rtefw.files.digest import digest_value
from rtefw.grading.classroom.marks import with_mark
from rtefw.grading.reasons import as_told
from rtefw.grading.records import Answer, Grade, Mark
from rtefw.grading.sheet import Sheet
from rtefw.plugin.cleaning import clean
from rtefw.web.review.highlights import stretches
from rtefw.web.review.mistakes import Mistakes

View = dict[str, Any]
Points = Mapping[str, float]

_ID_LENGTH = 16


class Pile:
    def __init__(self, sheet: Sheet, answers: Sequence[Answer], class_id: str) -> None:
        self.sheet = sheet
        self.question = sheet.question
        self.answers = answers
        # Ids come from contents: a tab left open across a restart marks what it shows, or nothing.
        self.id = digest_value([class_id, astuple(self.question)])[:_ID_LENGTH]
        self.ids = {text: digest_value(text)[:_ID_LENGTH] for text in sheet.texts}
        self.texts = {id_: text for text, id_ in self.ids.items()}
        self._rows: defaultdict[str, list[int]] = defaultdict(list)
        for row, answer in enumerate(answers):
            self._rows[clean(answer.text)].append(row)
        self._latest: tuple[Points, list[Grade]] | None = None

    def grades(self, points: Points) -> list[Grade]:
        """A grade for each of `answers`, computed again only when the marks have changed."""
        if self._latest is None or self._latest[0] != points:
            self._latest = points, self.sheet.grade([with_mark(it, points) for it in self.answers])
        return self._latest[1]

    def summary(self, points: Points) -> View:
        """The counts are of students' answers, so a text that several gave counts several times."""
        grades = self.grades(points)
        return {
            "id": self.id,
            "name": self.question.id,
            "text": clean(self.question.text),
            "total": len(grades),
            "marked": sum(map(len, (self._rows[text] for text in self._marks(points)))),
            "flagged": sum(it.review for it in grades),
        }

    def view(self, points: Points) -> View:
        marks = self._marks(points)
        return {
            **self.summary(points),
            "points": self.question.points,
            "references": list(map(clean, self.question.references)),
            "answers": {self.ids[text]: self._answer(text, points, text in marks) for text in self.ids},
            "groups": [[self.ids[text] for text in group] for group in self.sheet.groups(marks)],
            "mistakes": self._common_mistakes(points),
        }

    def _grade(self, text: str, points: Points) -> Grade:
        """The grade that a text's students share. An export's own marks may differ; this is the usual one."""
        grades = [self.grades(points)[row] for row in self._rows[text]]
        given = Counter(it.points for it in grades)
        return max(grades, key=lambda it: (given[it.points], it.by_teacher))

    def _marks(self, points: Points) -> dict[str, Mark]:
        grades = self.grades(points)
        marked = (text for text, rows in self._rows.items() if any(grades[it].by_teacher for it in rows))
        return {text: Mark(self._grade(text, points).points) for text in marked}

    def _answer(self, text: str, points: Points, is_marked: bool) -> View:
        grade, grades = self._grade(text, points), self.grades(points)
        rows = self._rows[text]
        typed = (self.answers[row].text for row in rows)
        return {
            **self._remarks[text],
            "typed": list(dict.fromkeys(it for it in typed if " ".join(it.split()) != text)),
            "students": [(self.answers[row].student, grades[row].points) for row in rows],
            "saved": points.get(text),
            "marked": is_marked,
            "points": grade.points,
            "label": grade.label,
            "confidence": grade.confidence,
            "flagged": any(grades[row].review for row in rows),
            "reason": grade.reason,
            "clauses": as_told(grade.label, grade.remarks.points),
        }

    def _common_mistakes(self, points: Points) -> list[View]:
        wrong = {text for text in self.ids if self._grade(text, points).points <= 0}
        return [
            {
                "students": sum(self.sheet.counts[it] for it in texts),
                "answers": [self.ids[it] for it in texts],
            }
            for texts in self._mistakes.among(wrong)
        ]

    @cached_property
    def _mistakes(self) -> Mistakes:
        return Mistakes(self.sheet)

    @cached_property
    def _remarks(self) -> dict[str, View]:
        """What no mark changes."""
        remarks = (grade.remarks for grade in self.sheet.grades({}))
        return {
            text: {
                "stretches": stretches(text, it),
                "doubts": [it.unreadable] if it.unreadable else it.doubts,
            }
            for text, it in zip(self.sheet.texts, remarks, strict=True)
        }
