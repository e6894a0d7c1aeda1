"""Readers of the files that quiz systems export, for `rtefw grade` and `rtefw review`."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, product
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

# The colon before the options follows the question's own punctuation, if that has any.
_BEFORE_OPTIONS = (re.compile(r"(?<=[\s?.:!？。：]): "), re.compile(": "))
_MATCHING = re.compile(r"([^{}]*)\{([^{}]{1,2000})\} -> \{([^{}]{1,2000})\}")


def split_options(text: str) -> tuple[str, list[str]]:
    """The question and the options in `Which metal?: Tin; Iron`, as Moodle words multiple choice.

    The options of a matching question, `Match: {Iron; Tin} -> {Fe; Sn}`, are its possible pairs.
    """
    if matching := _MATCHING.fullmatch(text):
        pairs = product(chosen_options(matching[2]), chosen_options(matching[3]))
        return matching[1].strip(), [f"{stem} -> {option}" for stem, option in pairs]
    for colon in _BEFORE_OPTIONS:
        if found := list(colon.finditer(text)):
            options = chosen_options(text[found[-1].end() :])
            return (text[: found[-1].start()].strip(), options) if len(options) > 1 else (text, [])
    return text, []


def chosen_options(text: str) -> list[str]:
    """The options in `Tin; Iron`. They are sorted, since each student sees them in another order."""
    return sorted(" ".join(option.split()) for option in text.split("; ") if option.strip())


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
    choice: str | None = None
    """For a multiple-choice question, what this student chose. `Response.as_choice` sets it."""
    is_detail: bool = False
    """Whether the column seems to tell of the student. It is then a question only if the key lists it."""


class Response(NamedTuple):
    item: Item
    text: str
    points: str = ""
    """What the system awarded, as written. It counts only if the teacher asks."""

    def as_choice(self) -> "Response":
        """This response as a choice, if the question's text lists options and the answer is among them."""
        if "; " not in self.item.text:
            return self
        options, chosen = split_options(self.item.text)[1], chosen_options(self.text)
        if not options or not set(chosen) <= set(options):
            return self
        choice, right = "; ".join(chosen), "; ".join(chosen_options(self.item.reference))
        return Response(self.item._replace(reference=right, choice=choice), choice, self.points)


class Submission(NamedTuple):
    """What one student handed in."""

    row: ExportRow
    identity: Mapping[IdentityField, str]
    responses: Sequence[Response]
    """A blank answer is a response. A question that the student was never given is not."""
    order: float | None = None
    """Higher for a later attempt. It decides where `time` does not."""
    excuse: str = ""
    """Why the row should not be graded, such as `not finished`."""
    quiz_attempt: float | None = None
    """Where a submission is one answer: the number of the attempt at the whole quiz that it is part of."""
    time: str = ""
    """When it was handed in, as the file writes it."""


class ExportReader(Reader):
    """Turns a quiz system's table into submissions. The table's header decides which reader is used."""

    groups = ("exports",)
    specificity: ClassVar[int] = 2
    """Of the readers that recognise a file, the most specific reads it. Plain tables have 1 and 0."""
    whole_attempts: ClassVar[bool] = True
    """Whether a submission is a whole attempt at the quiz, and not an attempt at one question."""
    may_branch: ClassVar[bool] = False
    """Whether a blank may be a question that the student never saw, as in a form with branches."""

    @abstractmethod
    def recognizes(self, header: Header) -> bool:
        """Whether this row is the header of its system's export. `header.sample` has the rows below it."""

    @abstractmethod
    def submissions(self, export: Export) -> Iterable[Submission]:
        """A submission for each row. The teacher is told of every column that this never reads."""

    def read(self, path: Path) -> Iterator[Pair]:
        """The answers as pairs, if the export holds their references."""
        if next(find_exports(path, self.recognizes), None) is None:
            raise RtefwError(f"{path}: there is no header that '{self.name}' knows. Choose another reader.")
        for submission in chain.from_iterable(map(self.submissions, find_exports(path, self.recognizes))):
            place = submission.row.place
            for item, text, _ in () if submission.excuse else submission.responses:
                if not item.reference:
                    raise RtefwError(f"{place}: there is no reference. Use `rtefw grade` with a key.")
                group = item.id or item.text or str(item.position)
                yield Pair(
                    text=text, references=(item.reference,), question=item.text, group=group, place=place
                )
