"""A class under review: its questions, the store of marks, and the files that they give."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from rtefw.errors import RtefwError
from rtefw.grading.classroom.class_file import ClassFile
from rtefw.grading.classroom.marks import Change, MarkStore, Texts, find_marks, texts_of
from rtefw.grading.classroom.output import FORMATS, obstacle, write_grades
from rtefw.grading.grader import Grader
from rtefw.web.review.question_view import Json, QuestionView


@dataclass(frozen=True)
class ReviewSession:
    """The store is read for every request, so other tabs and processes are never out of step."""

    class_file: ClassFile
    store: MarkStore
    texts: Texts
    views: dict[str, QuestionView]
    notes: Sequence[str]
    _lock: Lock = field(default_factory=Lock)

    def overview(self) -> Json:
        marks = self.store.marks(self.texts)
        with self._lock:
            questions = [view.summary(marks[view.question]) for view in self.views.values()]
        formats = [
            {
                "name": name,
                "description": format_.description,
                "is_gradebook": bool(format_.gradebook),
                "obstacle": obstacle(self.class_file, name),
            }
            for name, format_ in FORMATS.items()
        ]
        title = self.class_file.path.name
        return {"title": title, "notes": self.notes, "questions": questions, "formats": formats}

    def question(self, id_: str) -> Json:
        view = self._view(id_)
        marks = self.store.marks(self.texts)[view.question]
        with self._lock:
            return view.details(marks)

    def mark(self, id_: str, changes: Iterable[tuple[str, float | None, float | None, str]]) -> None:
        """Save an answer's id, its new points, those that they replace and any item, for each change."""
        view = self._view(id_)
        checked = []
        for answer, points, was, item in changes:
            if answer not in view.lines:
                raise RtefwError("This answer is no longer in the export. Reload the page.")
            if item and item not in (known.name for known in view.sheet.rubric.items):
                raise RtefwError("The question no longer has this item. Reload the page.")
            most = 1 if item else view.question.points
            if points is not None and not 0 <= points <= most:
                raise RtefwError(f"A mark must lie between 0 and {most:g}{'' if item else ' points'}.")
            checked.append(Change(view.lines[answer].stored_text, points, was, item))
        self.store.save(view.question, checked, self.texts)

    def export(
        self, format_: str, assignment: str | None, out_of: float | None, accept_proposals: bool
    ) -> tuple[str, bytes, list[str]]:
        """A file's name and contents, and what the teacher should know of it."""
        if format_ not in FORMATS:
            raise RtefwError(f"Choose one of the formats {', '.join(FORMATS)}.")
        marks = self.store.marks(self.texts)
        with self._lock:
            grades = {view.question: iter(view.grades(marks[view.question])) for view in self.views.values()}
        graded = [
            (marks[answer.question].on(answer), next(grades[answer.question]))
            for answer in self.class_file.answers
        ]
        with TemporaryDirectory() as folder:
            path = Path(folder, f"{self.class_file.path.stem}-grades{FORMATS[format_].suffix}")
            notes = write_grades(
                path,
                self.class_file,
                graded,
                format_,
                assignment,
                out_of=out_of,
                accept_proposals=accept_proposals,
            )
            return path.name, path.read_bytes(), notes

    def _view(self, id_: str) -> QuestionView:
        if id_ not in self.views:
            raise RtefwError("rtefw was started again with another class or key. Reload the page.")
        return self.views[id_]


def start_review(
    class_file: ClassFile, grader: Grader, marks: Path, *, look_nearby: bool = False
) -> ReviewSession:
    """Open the file of marks, and run the model on the class. `look_nearby` is as for `find_marks`."""
    store = MarkStore(marks)
    notes = [*class_file.notes, *find_marks(marks, class_file.answers, look_nearby=look_nearby).notes]
    answers = defaultdict(list)
    for answer in class_file.answers:
        answers[answer.question].append(answer)
    sheets = grader.sheets(class_file.answers)
    answered = (question for question in class_file.questions if question in answers)
    views = (
        QuestionView(sheets[question.id], answers[question], str(marks.resolve())) for question in answered
    )
    return ReviewSession(
        class_file, store, texts_of(class_file.answers), {view.id: view for view in views}, notes
    )
