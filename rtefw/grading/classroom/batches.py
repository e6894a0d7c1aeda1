"""Grading any number of answers in bounded memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from rtefw import progress
from rtefw.engine.model.chunks import chunked, compute_chunks
from rtefw.engine.parallel.pool import workers
from rtefw.grading.grader import Grader
from rtefw.grading.records import Answer, Grade, Mark, Question
from rtefw.plugin import Remarks, State

ANSWERS_AT_ONCE = 5_000
# These take long enough to repay the start of other processes.
_MANY_ANSWERS = 8_000
# The remarks list words of the answer. No output needs those, so they stay off the disk.
_SAVED_FIELDS = [field.name for field in fields(Grade) if field.name != "remarks"]

_Row = tuple[Question, str, Mark | None]
"""An answer without its student."""


class _Batch(NamedTuple):
    """All that another process needs to grade some answers."""

    answers: list[_Row]
    marked_elsewhere: list[_Row]
    """The marked answers to the same questions that lie in other batches."""


def grade_in_batches(
    answers: Callable[[], Iterable[Answer]],
    total: int,
    grader: Grader,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
) -> Iterator[Grade]:
    """Grade all the answers, and return an iterator of their grades, whose remarks have only `unreadable`.

    A later call for the same `out` reuses the finished batches, until `remove_checkpoints(out)`.
    """
    with (
        workers(grader.model.plugins(), jobs, scheduler, is_long=total >= _MANY_ANSWERS),
        progress.task(f"Grading {total:,} answers", total) as advance,
    ):
        results = compute_chunks(
            partial(_grade, grader),
            _batches(answers, total),
            model=grader.model,
            contents=partial(_contents, grader),
            out=out,
            size=lambda batch: len(batch.answers),
            advance=advance,
        )
    return chain.from_iterable(map(_grades_from_columns, results))


def _batches(answers: Callable[[], Iterable[Answer]], total: int) -> Iterator[_Batch]:
    def rows() -> Iterator[_Row]:
        return ((answer.question, answer.text, answer.mark) for answer in answers())

    # A mark in the last batch bears on the first, so several batches need a pass for the marks beforehand.
    marked = defaultdict(list)
    if total > ANSWERS_AT_ONCE:
        for position, (question, text, mark) in enumerate(rows()):
            if mark:
                marked[question.id].append((position // ANSWERS_AT_ONCE, (question, text, mark)))
    for number, chunk in enumerate(chunked(rows(), ANSWERS_AT_ONCE)):
        to_grade = dict.fromkeys(question.id for question, _, mark in chunk if not mark)
        yield _Batch(chunk, [row for id_ in to_grade for batch, row in marked[id_] if batch != number])


def _grade(grader: Grader, batch: _Batch) -> State:
    """The grades as columns, which a checkpoint can hold."""
    grades = grader.grade([Answer("", *row) for row in chain(*batch)])[: len(batch.answers)]
    return {
        "fields": {name: [getattr(grade, name) for grade in grades] for name in _SAVED_FIELDS},
        "unreadable": [grade.remarks.unreadable for grade in grades],
    }


def _grades_from_columns(state: State) -> Iterator[Grade]:
    columns, remarks = state["fields"], cache(Remarks)
    for unreadable, *values in zip(state["unreadable"], *columns.values(), strict=True):
        yield Grade(**dict(zip(columns, values, strict=True)), remarks=remarks(unreadable=unreadable))


def _contents(grader: Grader, batch: _Batch) -> object:
    """All but the model that the saved grades of a batch depend on."""
    questions = {question.id: question for question, *_ in chain(*batch)}
    texts = [(question.id, text, repr(mark)) for question, text, mark in chain(*batch)]
    return _SAVED_FIELDS, grader.min_confidence, len(batch.answers), repr(questions), texts
