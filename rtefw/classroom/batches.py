"""Grading any number of answers in the same memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from rtefw import progress
from rtefw.files.state import State
from rtefw.grading.grader import Grader
from rtefw.grading.records import Answer, Grade
from rtefw.model.chunks import chunked, finished

ANSWERS_AT_ONCE = 5_000


class _Batch(NamedTuple):
    """All that it takes to grade some answers, so that any process could."""

    answers: list[Answer]
    lessons: list[Answer]
    """The marked answers to the same questions that lie in other batches."""


@contextmanager
def graded(
    grader: Grader, answers: Callable[[], Iterable[Answer]], total: int, out: Path
) -> Iterator[Iterator[tuple[Answer, Grade]]]:
    """Every answer with its grade, less the remarks. A run for `out` that was killed is resumed."""
    with (
        progress.task(f"Grading {total:,} answers", total) as advance,
        finished(
            partial(_grade, grader),
            _batches(answers),
            model=grader.model,
            contents=partial(_contents, grader),
            out=out,
            done=lambda batch: advance(len(batch.answers)),
        ) as results,
    ):
        grades = (Grade(*fields) for result in results for fields in result["grades"])
        yield zip(answers(), grades, strict=True)


def _batches(answers: Callable[[], Iterable[Answer]]) -> Iterator[_Batch]:
    marked = defaultdict(list)
    for row, answer in enumerate(answers()):
        if answer.mark:
            lesson = Answer("", answer.question, answer.text, answer.mark)
            marked[answer.question.id].append((row // ANSWERS_AT_ONCE, lesson))
    for number, chunk in enumerate(chunked(answers(), ANSWERS_AT_ONCE)):
        to_teach = dict.fromkeys(answer.question.id for answer in chunk if not answer.mark)
        yield _Batch(chunk, [lesson for id_ in to_teach for home, lesson in marked[id_] if home != number])


def _grade(grader: Grader, batch: _Batch) -> State:
    grades = grader.grade([*batch.answers, *batch.lessons])
    return {
        "grades": [
            (it.label, it.score, it.points, it.confidence, it.review, it.reason, it.by_teacher)
            for it in grades[: len(batch.answers)]
        ]
    }


def _contents(grader: Grader, batch: _Batch) -> object:
    answers = list(chain(*batch))
    questions = {answer.question.id: answer.question for answer in answers}
    texts = [(answer.question.id, answer.text, repr(answer.mark)) for answer in answers]
    return grader.min_confidence, len(batch.answers), list(map(repr, questions.values())), texts
