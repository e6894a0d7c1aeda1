"""Readers of the files that quiz systems export, for `rtefw grade` and `rtefw review`."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from rtefw.errors import RtefwError
from rtefw.files.table import Export, ExportRow, Header, find_exports
from rtefw.plugin.pair import Pair
from rtefw.plugin.roles import Reader

IdentityField = Literal[
    "name", "first_name", "last_name", "email", "username", "id_number", "canvas_id", "section"
]
ATTEMPT, QUIZ_ATTEMPT = "attempt", "quiz_attempt"
"""The headings that number the attempts at one question, and those at the whole quiz."""


class Item(NamedTuple):
    """A question, as far as the export tells. It is matched with the key by `id`, `text` or `position`."""

    id: str = ""
    text: str = ""
    position: int = 0
    """Its number in the quiz, from 1. Give it only where the file numbers its questions."""
    reference: str = ""
    worth: str = ""
    """The most points that it can earn, as written."""
    column: int = 0
    """Its column, where nothing else tells two questions with one wording apart."""


class Response(NamedTuple):
    item: Item
    text: str
    points: str = ""
    """What the system awarded, as written. It counts only if the teacher asks."""


class Submission(NamedTuple):
    """What one student handed in."""

    row: ExportRow
    identity: Mapping[IdentityField, str]
    responses: Sequence[Response]
    """A blank answer is a response. A question that the student was never given is not."""
    order: float | None = None
    """Higher for a later attempt. Without it, the later row is the later attempt."""
    excuse: str = ""
    """Why the row should not be graded, such as `not finished`."""
    quiz_attempt: float | None = None
    """Where a submission is one answer: the number of the attempt at the whole quiz that it is part of."""


class ExportReader(Reader):
    """Turns a quiz system's table into submissions. The table's header decides which reader is used."""

    groups = ("exports",)
    specificity: ClassVar[int] = 2
    """Of the readers that recognise a file, the most specific reads it. Plain tables have 1 and 0."""
    whole_attempts: ClassVar[bool] = True
    """Whether a submission is a whole attempt at the quiz, and not an attempt at one question."""

    @abstractmethod
    def recognizes(self, header: Header) -> bool:
        """Whether this row is the header of its system's export. It is asked about a file's first rows."""

    @abstractmethod
    def submissions(self, export: Export) -> Iterable[Submission]:
        """A submission for each row. The teacher is told of every column that this never reads."""

    def read(self, path: Path) -> Iterator[Pair]:
        """The answers as pairs, if the export holds their references."""
        exports = find_exports(path, self.recognizes)
        if not exports:
            raise RtefwError(f"{path}: there is no header that '{self.name}' knows. Choose another reader.")
        for submission in self.submissions(exports[0]):
            place = submission.row.place
            for item, text, _ in () if submission.excuse else submission.responses:
                if not item.reference:
                    raise RtefwError(f"{place}: there is no reference. Use `rtefw grade` with a key.")
                group = item.id or item.text or str(item.position)
                yield Pair(
                    text=text, references=(item.reference,), question=item.text, group=group, place=place
                )
