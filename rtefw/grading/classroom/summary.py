"""Counts of what a class's answers hold, and what a teacher should hear of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from rtefw.grading.classroom.notes import counted, listed
from rtefw.grading.records import Answer
from rtefw.grading.unreadable import why_unreadable


class Summary:
    def __init__(self) -> None:
        self.answers = self.marks = 0
        self._given: Counter[str] = Counter()
        self._answered: set[str] = set()
        self._out_of_range: dict[str, None] = {}
        self._unreadable: defaultdict[tuple[str, str], list[Answer]] = defaultdict(list)

    def add(self, answer: Answer) -> None:
        question = answer.question
        self.answers += 1
        self._given[question.id] += 1
        if answer.text:
            self._answered.add(question.id)
        if why_unreadable(answer.text) and answer.text not in question.references + question.wrong_answers:
            self._unreadable[question.id, answer.text].append(answer)
        if answer.mark:
            self.marks += 1
            if not 0 <= answer.mark.points <= question.points:
                self._out_of_range[_place(answer)] = None

    def shared_unreadable(self) -> set[tuple[str, str]]:
        """The question's id and the text of each unreadable answer that several students gave."""
        students = ({answer.student for answer in answers} for answers in self._unreadable.values())
        return {key for key, own in zip(self._unreadable, students, strict=True) if len(own) > 1}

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
        by_reason: defaultdict[str, list[str]] = defaultdict(list)
        for (_, text), answers in self._unreadable.items():
            by_reason[why_unreadable(text)] += [_place(answer) for answer in answers if not answer.mark]
        for reason, places in by_reason.items():
            if places:
                yield f"For you to mark: {listed(places)}. {reason}"


def _place(answer: Answer) -> str:
    return f"{answer.student}, {answer.question.id}"
