"""Counts of what a class's answers hold, and what a teacher should hear of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from rtefw.grading.classroom.notes import counted, listed
from rtefw.grading.records import Answer
from rtefw.grading.rubric import rubric_of
from rtefw.grading.unreadable import is_scientific, why_unreadable


class Summary:
    def __init__(self) -> None:
        self.answers = self.marks = 0
        self.has_points = False
        self._given: Counter[str] = Counter()
        self._answered: set[str] = set()
        self._out_of_range: dict[str, None] = {}
        self._unreadable: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, answer: Answer) -> None:
        question = answer.question
        self.answers += 1
        self._given[question.id] += 1
        if answer.text:
            self._answered.add(question.id)
        if answer.mark:
            self.marks += 1
            self.has_points |= answer.mark.points != 0
            if not 0 <= answer.mark.points <= question.points:
                self._out_of_range[_place(answer)] = None
        elif (reason := why_unreadable(answer.text)) and not _is_graded_anyway(answer):
            self._unreadable[reason].append(_place(answer))

    def notes(self, students: int, *, expects_marks: bool) -> Iterator[str]:
        if partly := [id_ for id_, answers in self._given.items() if answers < students]:
            yield (
                f"Not every student was given {listed(partly)}. Such a question has no row for the others, "
                "and is not in what their totals are out of."
            )
        if blank := [id_ for id_ in self._given if id_ not in self._answered]:
            yield f"Every answer to {listed(blank)} is blank, and gets 0. Check that the export is whole."
        if expects_marks or self.marks:
            yield f"Your marks in the file are kept, and teach the grader: {counted(self.marks, 'mark')}."
        if self._out_of_range:
            yield f"Marks below 0 or above the question's points, kept too: {listed(self._out_of_range)}."
        for reason, places in self._unreadable.items():
            yield f"For you to mark: {listed(places)}. {reason}"


def _is_graded_anyway(answer: Answer) -> bool:
    rubric = rubric_of(answer.question)
    references = [*answer.question.references, *(text for item in rubric.items for text in item.references)]
    return answer.text in references or bool(is_scientific(answer.text) and not rubric.is_plain)


def _place(answer: Answer) -> str:
    return f"{answer.student}, {answer.question.id}"
