"""One question's answers, as the page shows them under the teacher's marks."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Any

from rtefw.files.digest import digest_value
from rtefw.grading.classroom.marks import stored_text, with_mark
from rtefw.grading.reasons import hedged_verdicts
from rtefw.grading.records import Answer, Grade, Mark, Question
from rtefw.grading.sheet import Sheet
from rtefw.plugin.cleaning import clean
from rtefw.web.review.highlights import Span, highlight
from rtefw.web.review.mistakes import Mistakes

Json = dict[str, Any]
Points = Mapping[str, float]
"""The marks from the page, by the text that each is stored under."""

_ID_LENGTH = 16


@dataclass(frozen=True)
class Line:
    """A line of the page: the answers that one mark goes to."""

    text: str
    stored_text: str
    rows: list[int] = field(default_factory=list)
    """Indices into the question's answers."""

    def grade(self, grades: Sequence[Grade]) -> Grade:
        """The grade that its students share, or the commonest where an export's own marks differ."""
        own = [grades[row] for row in self.rows]
        given = Counter(grade.points for grade in own)
        return max(own, key=lambda grade: (given[grade.points], grade.by_teacher))

    def is_marked(self, grades: Sequence[Grade]) -> bool:
        return any(grades[row].by_teacher for row in self.rows)


@dataclass
class QuestionView:
    """Its ids are digests, so a tab left open across a restart marks what it shows, or nothing."""

    sheet: Sheet
    answers: Sequence[Answer]
    class_id: str
    _latest: tuple[Points, list[Grade]] | None = None

    @property
    def question(self) -> Question:
        return self.sheet.question

    @cached_property
    def id(self) -> str:
        return digest_value([self.class_id, astuple(self.question)])[:_ID_LENGTH]

    @cached_property
    def lines(self) -> dict[str, Line]:
        by_text: dict[str, Line] = {}
        for row, answer in enumerate(self.answers):
            stored = stored_text(answer)
            by_text.setdefault(stored, Line(clean(answer.text), stored)).rows.append(row)
        return {digest_value(stored)[:_ID_LENGTH]: by_text[stored] for stored in sorted(by_text)}

    def grades(self, points: Points) -> list[Grade]:
        """A grade for each of `answers`, computed again only when the marks have changed."""
        if self._latest is None or self._latest[0] != points:
            self._latest = points, self.sheet.grade([with_mark(answer, points) for answer in self.answers])
        return self._latest[1]

    def summary(self, points: Points) -> Json:
        """The counts are of students' answers, so a text that several gave counts several times."""
        grades = self.grades(points)
        return {
            "id": self.id,
            "name": self.question.id,
            "text": clean(self.question.text),
            "total": len(grades),
            "marked": sum(len(line.rows) for line in self.lines.values() if line.is_marked(grades)),
            "flagged": sum(grade.review for grade in grades),
            "unreadable": sum(grade.needs_mark for grade in grades),
        }

    def details(self, points: Points) -> Json:
        grades = self.grades(points)
        return {
            **self.summary(points),
            "points": self.question.points,
            "references": list(map(clean, self.question.references)),
            "answers": {id_: self._describe(line, grades, points) for id_, line in self.lines.items()},
            "groups": self._groups(grades),
            "mistakes": self._common_mistakes(grades),
        }

    def _describe(self, line: Line, grades: Sequence[Grade], points: Points) -> Json:
        grade, remarks = line.grade(grades), grades[line.rows[0]].remarks
        typed = (self.answers[row].text for row in line.rows)
        return {
            "spans": self._spans[line.text],
            "doubts": [remarks.unreadable] if remarks.unreadable else remarks.doubts,
            "typed": list(dict.fromkeys(text for text in typed if " ".join(text.split()) != line.text)),
            "students": [(self.answers[row].student, _points(grades[row])) for row in line.rows],
            "saved": points.get(line.stored_text),
            "marked": line.is_marked(grades),
            "points": _points(grade),
            "label": grade.label,
            "confidence": grade.confidence,
            "flagged": any(grades[row].review for row in line.rows),
            "reason": grade.reason,
            "clauses": hedged_verdicts(grade.label, remarks.points),
        }

    def _groups(self, grades: Sequence[Grade]) -> list[list[str]]:
        lines = self.lines.values()
        unmarked = {line.text for line in lines if not line.is_marked(grades)}
        marks = {line.text: Mark(line.grade(grades).points) for line in lines if line.text not in unmarked}
        groups = []
        for texts in self.sheet.groups(marks):
            ids = [id_ for text in texts for id_ in self._ids[text]]
            # Lines with one text, such as `#NAME?`, are different answers and must not be marked as one.
            groups += [ids] if len(ids) == len(texts) else [[id_] for id_ in ids]
        return groups

    def _common_mistakes(self, grades: Sequence[Grade]) -> list[Json]:
        judged = (line for line in self.lines.values() if line.text == line.stored_text)
        points = {line.text: _points(line.grade(grades)) for line in judged}
        wrong = {text for text, given in points.items() if given is not None and given <= 0}
        return [
            {
                "students": sum(self.sheet.counts[text] for text in texts),
                "answers": [id_ for text in texts for id_ in self._ids[text]],
            }
            for texts in self._mistakes.among(wrong)
        ]

    @cached_property
    def _ids(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for id_, line in self.lines.items():
            ids[line.text].append(id_)
        return ids

    @cached_property
    def _mistakes(self) -> Mistakes:
        return Mistakes.of(self.sheet)

    @cached_property
    def _spans(self) -> dict[str, list[Span]]:
        graded = zip(self.sheet.texts, self.sheet.grades({}), strict=True)
        return {text: highlight(text, grade.remarks) for text, grade in graded}


def _points(grade: Grade) -> float | None:
    return None if grade.needs_mark else grade.points
