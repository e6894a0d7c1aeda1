"""One question's answers, as the page shows them under the teacher's marks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, field, replace
from functools import cached_property
from typing import Any

from rtefw.files.digest import digest_value
from rtefw.grading.classroom.marks import QuestionMarks, stored_text
from rtefw.grading.reasons import hedged_verdicts
from rtefw.grading.records import Answer, Grade, Mark, Question, answer_text
from rtefw.grading.sheet import Sheet
from rtefw.plugin import Point, Remarks
from rtefw.plugin.cleaning import clean
from rtefw.web.review.highlights import Span, highlight
from rtefw.web.review.mistakes import Mistakes

Json = dict[str, Any]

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
    _latest: tuple[QuestionMarks, list[Grade]] | None = None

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
            by_text.setdefault(stored, Line(answer_text(self.question, answer.text), stored)).rows.append(row)
        return {digest_value(stored)[:_ID_LENGTH]: by_text[stored] for stored in sorted(by_text)}

    def grades(self, marks: QuestionMarks) -> list[Grade]:
        """A grade for each of `answers`, computed again only when the marks have changed."""
        if self._latest is None or self._latest[0] != marks:
            self._latest = marks, self.sheet.grade(list(map(marks.on, self.answers)))
        return self._latest[1]

    def summary(self, marks: QuestionMarks) -> Json:
        """The counts are of students' answers, so a text that several gave counts several times."""
        grades = self.grades(marks)
        return {
            "id": self.id,
            "name": self.question.id,
            "text": clean(self.question.text),
            "total": len(grades),
            "marked": sum(len(line.rows) for line in self.lines.values() if line.is_marked(grades)),
            "flagged": sum(grade.review for grade in grades),
            "unreadable": sum(grade.needs_mark for grade in grades),
        }

    def details(self, marks: QuestionMarks) -> Json:
        grades, rubric = self.grades(marks), self.sheet.rubric
        return {
            **self.summary(marks),
            "points": self.question.points,
            "step": rubric.step,
            "references": [answer_text(self.question, text) for text in self.question.references],
            "items": [
                asdict(item) | {"kind": kind} for item, kind in zip(rubric.items, rubric.kinds, strict=True)
            ],
            "is_split": rubric.is_split,
            "answers": {id_: self._describe(line, grades, marks) for id_, line in self.lines.items()},
            "groups": self._groups(grades, marks),
            "mistakes": self._common_mistakes(grades),
        }

    def _describe(self, line: Line, grades: Sequence[Grade], marks: QuestionMarks) -> Json:
        grade, remarks = line.grade(grades), self._remarks[line.text]
        typed = (self.answers[row].text for row in line.rows)
        return {
            "spans": self._spans[line.text],
            "doubts": [remarks.unreadable] if remarks.unreadable else remarks.doubts,
            "typed": list(dict.fromkeys(text for text in typed if " ".join(text.split()) != line.text)),
            "students": [(self.answers[row].student, _points(grades[row])) for row in line.rows],
            "saved": marks.points.get(line.stored_text),
            "saved_items": list(marks.items.get(line.stored_text, {}).items()),
            "items": list(map(asdict, grade.items)),
            "feedback": grade.feedback,
            "marked": line.is_marked(grades),
            "points": _points(grade),
            "label": grade.label,
            "confidence": grade.confidence,
            "flagged": any(grades[row].review for row in line.rows),
            "reason": grade.reason,
            "clauses": self._clauses(grade.label, remarks.points),
        }

    def _clauses(self, label: str, points: Sequence[Point]) -> Sequence[tuple[str, str]]:
        """The points of the reference or the members of a list. Several items are shown in their place."""
        if self.sheet.rubric.is_plain:
            return hedged_verdicts(label, points)
        return points if len(self.sheet.rubric.items) == 1 else ()

    def _groups(self, grades: Sequence[Grade], saved: QuestionMarks) -> list[list[str]]:
        lines = self.lines.values()
        unmarked = {line.text for line in lines if not line.is_marked(grades)}
        marks = {line.text: Mark(line.grade(grades).points) for line in lines if line.text not in unmarked}
        item_marks = {text: shares for text, shares in saved.items.items() if text in self.sheet.counts}
        groups = []
        for texts in self.sheet.groups(marks, item_marks):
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
    def _remarks(self) -> dict[str, Remarks]:
        """They are those before any mark, so that a row keeps its height."""
        return dict(zip(self.sheet.texts, map(_with_evidence, self.sheet.grades({})), strict=True))

    @cached_property
    def _spans(self) -> dict[str, list[Span]]:
        return {text: highlight(text, remarks) for text, remarks in self._remarks.items()}


def _with_evidence(grade: Grade) -> Remarks:
    """An item's words are underlined as a phrase, so that its "the" does not light up every other."""
    if not grade.items:
        return grade.remarks
    matched = tuple(words for item in grade.items if item.out_of > 0 for words in item.evidence)
    opposed = tuple(words for item in grade.items if item.out_of < 0 for words in item.evidence)
    return replace(grade.remarks, matched=matched, opposed=opposed)


def _points(grade: Grade) -> float | None:
    return None if grade.needs_mark else grade.points
