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
        points = self.store.points(self.texts)
        with self._lock:
            questions = [view.summary(points[view.question]) for view in self.views.values()]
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
        points = self.store.points(self.texts)[view.question]
        with self._lock:
            return view.details(points)

    def mark(self, id_: str, changes: Iterable[tuple[str, float | None, float | None]]) -> None:
        """Save an answer's id, its new points and the points that they replace, for each change."""
        view = self._view(id_)
        checked = []
        for answer, points, was in changes:
            if answer not in view.lines:
                raise RtefwError("This answer is no longer in the export. Reload the page.")
            if points is not None and not 0 <= points <= view.question.points:
                raise RtefwError(f"A mark must lie between 0 and {view.question.points:g} points.")
            checked.append(Change(view.lines[answer].stored_text, points, was))
        self.store.save(view.question, checked, self.texts)

    def export(
        self, format_: str, assignment: str | None, out_of: float | None, accept_proposals: bool
    ) -> tuple[str, bytes, list[str]]:
        """A file's name and contents, and what the teacher should know of it."""
        if format_ not in FORMATS:
            raise RtefwError(f"Choose one of the formats {', '.join(FORMATS)}.")
        points = self.store.points(self.texts)
        with self._lock:
            grades = {view.question: iter(view.grades(points[view.question])) for view in self.views.values()}
        graded = [(answer, next(grades[answer.question])) for answer in self.class_file.answers]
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
