"""Grading any number of answers in the same memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from rtefw import progress
from rtefw.engine.model.chunks import chunked, finished
from rtefw.engine.parallel.pool import workers
from rtefw.files.state import State
from rtefw.grading.grader import Grader
from rtefw.grading.records import Answer, Grade, Mark, Question

ANSWERS_AT_ONCE = 5_000
# These take long enough to repay the start of other processes.
_MANY_ANSWERS = 8_000

_Row = tuple[Question, str, Mark | None]
"""An answer without its student."""


class _Batch(NamedTuple):
    """All that it takes to grade some answers, so that any process could."""

    answers: list[_Row]
    lessons: list[_Row]
    """The marked answers to the same questions that lie in other batches."""


@contextmanager
def grades_in_batches(
    answers: Callable[[], Iterable[Answer]],
    total: int,
    grader: Grader,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
) -> Iterator[Iterator[Grade]]:
    """A grade for each answer. Finished batches are kept until the block succeeds, for resuming."""
    with (
        workers(grader.model.plugins(), jobs, scheduler, is_long=total >= _MANY_ANSWERS),
        progress.task(f"Grading {total:,} answers", total) as advance,
        finished(
            partial(_grade, grader),
            _batches(answers),
            model=grader.model,
            contents=partial(_contents, grader),
            out=out,
            size=lambda batch: len(batch.answers),
            advance=advance,
        ) as results,
    ):
        yield (Grade(*fields) for result in results for fields in result["grades"])


def _batches(answers: Callable[[], Iterable[Answer]]) -> Iterator[_Batch]:
    def rows() -> Iterator[_Row]:
        return ((answer.question, answer.text, answer.mark) for answer in answers())

    marked = defaultdict(list)
    for number, (question, text, mark) in enumerate(rows()):
        if mark:
            marked[question.id].append((number // ANSWERS_AT_ONCE, (question, text, mark)))
    for number, chunk in enumerate(chunked(rows(), ANSWERS_AT_ONCE)):
        to_teach = dict.fromkeys(question.id for question, _, mark in chunk if not mark)
        yield _Batch(chunk, [lesson for id_ in to_teach for home, lesson in marked[id_] if home != number])


def _grade(grader: Grader, batch: _Batch) -> State:
    grades = grader.grade([Answer("", *row) for row in chain(*batch)])
    return {
        "grades": [
            (it.label, it.score, it.points, it.confidence, it.review, it.reason, it.by_teacher)
            for it in grades[: len(batch.answers)]
        ]
    }


def _contents(grader: Grader, batch: _Batch) -> object:
    questions = {question.id: question for question, *_ in chain(*batch)}
    texts = [(question.id, text, repr(mark)) for question, text, mark in chain(*batch)]
    return grader.min_confidence, len(batch.answers), list(map(repr, questions.values())), texts
