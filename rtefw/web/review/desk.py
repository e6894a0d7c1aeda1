"""A class under review: its questions' piles, the store of marks, and the gradebook that they make."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from rtefw.errors import RtefwError
from rtefw.grading.classroom.class_file import ClassFile
from rtefw.grading.classroom.marks import Change, MarkStore, texts_of
from rtefw.grading.classroom.output import FORMATS, obstacle, write_grades
from rtefw.grading.grader import Grader
from rtefw.web.review.pile import Pile, View


class Desk:
    """The store is read for every request, so other tabs and processes are never out of step."""

    def __init__(self, class_file: ClassFile, grader: Grader, store: MarkStore) -> None:
        self._path = class_file.source.path
        self._class_file = class_file
        self._store = store
        self._texts = texts_of(class_file.answers)
        self._lock = Lock()
        self.notes = [*class_file.notes, *store.lookup(class_file.answers).notes]

        answers = defaultdict(list)
        for answer in class_file.answers:
            answers[answer.question].append(answer)
        sheets = grader.sheets(class_file.answers)
        answered = (it for it in class_file.questions if it in answers)
        piles = (Pile(sheets[it.id], answers[it], str(store.path.resolve())) for it in answered)
        self._piles = {pile.id: pile for pile in piles}

    def overview(self) -> View:
        points = self._store.points(self._texts)
        with self._lock:
            questions = [pile.summary(points[pile.question]) for pile in self._piles.values()]
        formats = [
            {"name": name, "description": it.description, "obstacle": obstacle(self._class_file, name)}
            for name, it in FORMATS.items()
        ]
        return {"title": self._path.name, "notes": self.notes, "questions": questions, "formats": formats}

    def question(self, id_: str) -> View:
        pile = self._pile(id_)
        points = self._store.points(self._texts)[pile.question]
        with self._lock:
            return pile.view(points)

    def mark(self, id_: str, changes: Iterable[tuple[str, float | None, float | None]]) -> None:
        """Save an answer's id, its new points and the points that they replace, for each change."""
        pile = self._pile(id_)
        checked = []
        for answer, points, was in changes:
            if answer not in pile.texts:
                raise RtefwError("This answer is no longer in the export. Reload the page.")
            if points is not None and not 0 <= points <= pile.question.points:
                raise RtefwError(f"A mark must lie between 0 and {pile.question.points:g} points.")
            checked.append(Change(pile.texts[answer], points, was))
        self._store.save(pile.question, checked, self._texts)

    def gradebook(self, format_: str, assignment: str | None) -> tuple[str, bytes, list[str]]:
        """A file's name and contents, and what the teacher should know of it."""
        if format_ not in FORMATS:
            raise RtefwError(f"Choose one of the formats {', '.join(FORMATS)}.")
        points = self._store.points(self._texts)
        with self._lock:
            grades = {it.question: iter(it.grades(points[it.question])) for it in self._piles.values()}
        graded = [(it, next(grades[it.question])) for it in self._class_file.answers]
        with TemporaryDirectory() as folder:
            path = Path(folder, f"{self._path.stem}-grades{FORMATS[format_].suffix}")
            notes = write_grades(path, self._class_file, graded, format_, assignment)
            return path.name, path.read_bytes(), notes

    def _pile(self, id_: str) -> Pile:
        if id_ not in self._piles:
            raise RtefwError("rtefw was started again with another class or key. Reload the page.")
        return self._piles[id_]
