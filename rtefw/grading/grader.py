"""From students' answers to grades."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from rtefw.engine.model.model import Model
from rtefw.engine.model.storage import load
from rtefw.errors import RtefwError
from rtefw.grading.exact_match import exact_grades
from rtefw.grading.policy import MIN_CONFIDENCE, Policy, no_proposal
from rtefw.grading.records import Answer, Grade, Mark, Question, answer_text
from rtefw.grading.rubric import installed_scorers, rubric_of
from rtefw.grading.scorers import ModelScorers
from rtefw.grading.scoring import ANSWERS_AT_ONCE, check_gives_credit, score
from rtefw.grading.sheet import Sheet
from rtefw.plugin import Scorer


class Grader:
    """Grades answers with a shipped or saved model, and flags those less sure than `min_confidence`.

    A grade depends only on the question, the answer's text and the marked answers to that question.
    So a large class may be graded in parts, each with all the marked answers.
    """

    _sent_scorers: tuple[Scorer, ...] | None = None

    def __init__(
        self, model: str | os.PathLike[str] | Model = "default", *, min_confidence: float = MIN_CONFIDENCE
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise RtefwError(f"The least confidence is {min_confidence}. Give a probability from 0 to 1.")
        self.model = model if isinstance(model, Model) else load(model)
        self.min_confidence = min_confidence
        check_gives_credit(self.model)

    @property
    def scorers(self) -> ModelScorers:
        """What scores one item: `grader.scorers.score(item, question, answers)` gives a `Credit` for each."""
        return ModelScorers(
            self.model, installed_scorers() if self._sent_scorers is None else self._sent_scorers
        )

    def __getstate__(self) -> dict[str, object]:
        """Another process has not registered this one's plugin files, so the scorers go with the grader."""
        return vars(self) | {"_sent_scorers": self.scorers.plugins}

    def grade(self, answers: Iterable[Answer]) -> list[Grade]:
        """A grade for each answer. The teacher's marks are kept, and teach the rest."""
        return self.grade_classes([answers])[0]

    def grade_classes(self, classes: Iterable[Iterable[Answer]]) -> list[list[Grade]]:
        """As `grade` for each class. They share the model's batches, but no question and no mark."""
        listed = [list(answers) for answers in classes]
        questions = [_by_question(answers) for answers in listed]
        sheets = self._sheets(own for class_ in questions for own in class_.values())
        graded = []
        for answers, class_ in zip(listed, questions, strict=True):
            grades = {id_: iter(next(sheets).grade(own)) for id_, own in class_.items()}
            graded.append([next(grades[answer.question.id]) for answer in answers])
        return graded

    def grade_text(self, answer: str, references: str | Iterable[str], question: str = "") -> Grade:
        """The grade of one answer, out of 1 point."""
        return self.grade_texts([answer], references, question)[0]

    def grade_texts(
        self,
        answers: str | Iterable[str],
        references: str | Iterable[str],
        question: str = "",
        *,
        points: float = 1,
        wrong_answers: str | Iterable[str] = (),
        marks: Mapping[str, float] | None = None,
    ) -> list[Grade]:
        """The grades of answers to one question. `marks` has a teacher's points for these texts or others."""
        asked = Question(
            "", question, _strings(references, "references"), points, _strings(wrong_answers, "wrong_answers")
        )
        marked = {text: Mark(given) for text, given in (marks or {}).items()}
        texts = _strings(answers, "answers")
        examples = _strings(marked.keys() - set(texts), "marks")
        grades = self.grade(Answer("", asked, text, marked.get(text)) for text in texts + examples)
        return grades[: len(texts)]

    def sheets(self, answers: Iterable[Answer]) -> dict[str, Sheet]:
        """A sheet for each question's id. The sheets grade and regrade without running the model again."""
        questions = _by_question(answers)
        return dict(zip(questions, self._sheets(questions.values()), strict=True))

    def _sheets(self, questions: Iterable[Sequence[Answer]]) -> Iterator[Sheet]:
        scorers = self.scorers
        for batch in _batches(questions):
            started, plain = [], []
            for answers in batch:
                question = answers[0].question
                rubric = rubric_of(question, scorers.plugins)
                counts = dict(Counter(sorted(answer_text(question, answer.text) for answer in answers)))
                fixed = exact_grades(question, rubric, counts)
                texts = [text for text in counts if text not in fixed]
                started.append((counts, fixed, texts, Policy(question, rubric, self.min_confidence)))
                if rubric.is_plain:
                    asked = (
                        replace(question, references=rubric.items[0].references)
                        if question.items
                        else question
                    )
                    plain.append((asked, texts))
            # The plain questions share the model's batches.
            by_model = iter(score(self.model, plain))
            for counts, fixed, texts, policy in started:
                if policy.rubric.is_plain:
                    own = next(by_model)
                    scores = [replace(own, parts=policy.parts(own.credit))]
                else:
                    scores = scorers.score_rubric(policy.question, policy.rubric, texts)
                fixed |= {text: no_proposal(reason) for text, reason in scores[0].unreadable.items()}
                yield Sheet(counts, fixed, scores, policy, self.model.preparation.analyzer)


def _by_question(answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    questions: defaultdict[str, list[Answer]] = defaultdict(list)
    for answer in answers:
        own = questions[answer.question.id]
        if own and own[0].question is not answer.question and own[0].question != answer.question:
            raise RtefwError(f"Two different questions have the id '{answer.question.id}'. Rename one.")
        own.append(answer)
    return questions


def _batches(questions: Iterable[Sequence[Answer]]) -> Iterator[list[Sequence[Answer]]]:
    """Enough questions at a time to fill the model's batches, so that only their features are in memory."""
    batch, size = [], 0
    for answers in questions:
        batch.append(answers)
        if (size := size + len(answers)) >= ANSWERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _strings(given: str | Iterable[str], name: str) -> tuple[str, ...]:
    listed = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    for index, text in enumerate(listed):
        if not isinstance(text, str):
            raise RtefwError(f"Item {index} of `{name}` is {text!r}. Give a string, and '' for a blank.")
    return listed
