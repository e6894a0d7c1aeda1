"""Counts of what a class's answers hold, and what a teacher should hear of them."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rtefw.files.spreadsheet import is_error
from rtefw.grading.classroom.notes import counted, listed
from rtefw.grading.records import Answer
from rtefw.grading.unreadable import has_picture


class Stock:
    def __init__(self, answers: Iterable[Answer]) -> None:
        self._by_question: Counter[str] = Counter()
        self._answered: set[str] = set()
        self._with_pictures: dict[str, None] = {}
        self._lost: dict[str, None] = {}
        self._out_of_range: dict[str, None] = {}
        self.marks = 0
        for answer in answers:
            self._by_question[answer.question.id] += 1
            if answer.text:
                self._answered.add(answer.question.id)
            if answer.mark:
                self.marks += 1
                if not 0 <= answer.mark.points <= answer.question.points:
                    self._out_of_range[f"{answer.student}, {answer.question.id}"] = None
            elif has_picture(answer.text):
                self._with_pictures[f"{answer.student}, {answer.question.id}"] = None
            elif is_error(answer.text) and answer.text not in answer.question.references:
                self._lost[f"{answer.student}, {answer.question.id}"] = None

    @property
    def answers(self) -> int:
        return self._by_question.total()

    def notes(self, students: int, *, expects_marks: bool) -> Iterator[str]:
        if partly := [id_ for id_, answers in self._by_question.items() if answers < students]:
            yield (
                f"Not every student was given {listed(partly)}. Such a question has no row for the others, "
                "and is not in what their totals are out of."
            )
        if blank := [id_ for id_ in self._by_question if id_ not in self._answered]:
            yield f"Every answer to {listed(blank)} is blank, and gets 0. Check that the export is whole."
        if expects_marks or self.marks:
            yield f"Your marks in the file are kept, and teach the grader: {counted(self.marks, 'mark')}."
        if self._out_of_range:
            yield f"Marks below 0 or above the question's points, kept too: {listed(self._out_of_range)}."
        if self._with_pictures:
            yield f"The grader cannot see the pictures in these answers: {listed(self._with_pictures)}."
        if self._lost:
            yield (
                f"A spreadsheet put an error such as #NAME? in the place of answers: {listed(self._lost)}. "
                "Use the export as it was downloaded, or type them in after an apostrophe."
            )
