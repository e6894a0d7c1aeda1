"""Grading any number of answers in bounded memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from rtefw import progress
from rtefw.engine.features.code import digest_code
from rtefw.engine.model.chunks import chunked, compute_chunks
from rtefw.engine.parallel.pool import workers
from rtefw.grading.grader import Grader
from rtefw.grading.records import Answer, Grade, ItemGrade, Mark, Question
from rtefw.grading.rubric import installed_scorers, rubric_of
from rtefw.plugin import Remarks, State

ANSWERS_AT_ONCE = 5_000
# These take long enough to repay the start of other processes.
_MANY_ANSWERS = 8_000
# The remarks list words of the answer. No output needs those, so they stay off the disk.
_SAVED_FIELDS = [field.name for field in fields(Grade) if field.name not in ("remarks", "items")]
_item_values = attrgetter(*(field.name for field in fields(ItemGrade)))

_Row = tuple[Question, str, Mark | None, dict[str, float]]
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
        workers(
            [*grader.model.plugins(), *installed_scorers()], jobs, scheduler, is_long=total >= _MANY_ANSWERS
        ),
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
        return ((answer.question, answer.text, answer.mark, dict(answer.item_marks)) for answer in answers())

    # A mark in the last batch bears on the first, so several batches need a pass for the marks beforehand.
    marked = defaultdict(list)
    if total > ANSWERS_AT_ONCE:
        for position, row in enumerate(rows()):
            question, _, mark, item_marks = row
            if mark or item_marks:
                marked[question.id].append((position // ANSWERS_AT_ONCE, row))
    for number, chunk in enumerate(chunked(rows(), ANSWERS_AT_ONCE)):
        to_grade = dict.fromkeys(question.id for question, *_ in chunk)
        yield _Batch(chunk, [row for id_ in to_grade for batch, row in marked[id_] if batch != number])


def _grade(grader: Grader, batch: _Batch) -> State:
    """The grades as columns, which a checkpoint can hold."""
    answers = [Answer("", question, text, mark, {}, shares) for question, text, mark, shares in chain(*batch)]
    grades = grader.grade(answers)[: len(batch.answers)]
    return {
        "fields": {name: [getattr(grade, name) for grade in grades] for name in _SAVED_FIELDS},
        "items": [list(map(_item_values, grade.items)) for grade in grades],
        "unreadable": [grade.remarks.unreadable for grade in grades],
    }


def _grades_from_columns(state: State) -> Iterator[Grade]:
    columns, remarks = state["fields"], cache(Remarks)
    for unreadable, items, *values in zip(
        state["unreadable"], state["items"], *columns.values(), strict=True
    ):
        yield Grade(
            **dict(zip(columns, values, strict=True)),
            remarks=remarks(unreadable=unreadable),
            items=tuple(map(_item_grade, items)),
        )


def _item_grade(values: Iterable[Any]) -> ItemGrade:
    """JSON turns the tuple of evidence into a list."""
    restored: list[Any] = [tuple(value) if isinstance(value, list) else value for value in values]
    return ItemGrade(*restored)


def _contents(grader: Grader, batch: _Batch) -> object:
    """All but the model that the saved grades of a batch depend on."""
    questions = {question.id: question for question, *_ in chain(*batch)}
    texts = [(question.id, text, repr(marks)) for question, text, *marks in chain(*batch)]
    rubrics = list(map(rubric_of, questions.values()))
    # One scorer may hand a part of its item to any other.
    scorers = () if all(rubric.is_plain for rubric in rubrics) else installed_scorers()
    code = [(scorer.spec(), scorer.version, digest_code(type(scorer))) for scorer in scorers]
    return _SAVED_FIELDS, grader.min_confidence, len(batch.answers), repr((questions, rubrics)), code, texts
