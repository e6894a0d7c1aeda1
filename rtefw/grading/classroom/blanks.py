"""Questions that a student left unanswered, where the file does not say whether they saw them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from rtefw.grading.classroom.notes import listed
from rtefw.grading.classroom.quiz import Answered, Quiz
from rtefw.grading.records import Answer, Question
from rtefw.plugin.exports import QUIZ_ATTEMPT

MEANINGS = ("zero", "unseen")
_REMEDY = "Add --blanks unseen if students never saw those, or --blanks zero if they skipped them."
# Two students who each skip the other's question are no sign of a branch.
_FEWEST_STUDENTS = 3


def branch_ids(quiz: Quiz, answered: Answered) -> list[str]:
    """The questions that may lie in branches of a form: whoever answered one left another blank."""
    together: Counter[object] = Counter()
    for items in answered:
        ids = sorted({quiz.questions[item].id for item in items if item in quiz.questions})
        together.update([*ids, *combinations(ids, 2)])
    pairs = combinations(sorted(id_ for id_ in quiz.ids if together[id_]), 2)
    apart = {id_ for pair in pairs if not together[pair] for id_ in pair}
    return [id_ for id_ in quiz.ids if id_ in apart]


def ask_about_branches(ids: Sequence[str], answered: Answered) -> str:
    if not ids or answered.total() < _FEWEST_STUDENTS:
        return ""
    return f"The form may have branches: whoever answered one of {listed(ids)} left another blank. {_REMEDY}"


def ask_about_missing_rows(answers: Iterable[Answer]) -> str:
    """For a file with an answer on each row. Students who drew random questions have equally many."""
    given: defaultdict[tuple[str, str | None], set[str]] = defaultdict(set)
    for answer in answers:
        given[_attempt(answer)].add(answer.question.id)
    most = max(map(len, given.values()))
    if fewer := {student: None for (student, _), ids in given.items() if len(ids) < most}:
        return f"There are rows for fewer questions for {listed(fewer)} than for others. {_REMEDY}"
    return ""


def with_missing_rows(answers: Iterable[Answer], questions: Sequence[Question]) -> Iterator[Answer]:
    """The answers, and then a blank one for each question that a student has no row for."""
    first: dict[tuple[str, str | None], Answer] = {}
    given = set()
    for answer in answers:
        first.setdefault(_attempt(answer), answer)
        given.add((_attempt(answer), answer.question.id))
        yield answer
    for attempt, answer in first.items():
        for question in questions:
            if (attempt, question.id) not in given:
                yield Answer(answer.student, question, "", identity=answer.identity)


def _attempt(answer: Answer) -> tuple[str, str | None]:
    return answer.student, answer.identity.get(QUIZ_ATTEMPT)
