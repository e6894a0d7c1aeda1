"""The bodies of requests and replies. Their descriptions are the OpenAPI documentation."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from rtefw.engine.target import LABELS
from rtefw.grading.records import Answer, Grade, Mark, Question
from rtefw.plugin import Verdict
from rtefw.plugin.pair import MOST_CHARACTERS, MOST_REFERENCES

MOST_ANSWERS = 1000
MOST_WORD_PAIRS = 10_000
_LONGEST_WORD = 100
_CHARACTERS_PER_COST = 1000

Text = Annotated[str, Field(max_length=MOST_CHARACTERS)]
Word = Annotated[str, Field(max_length=_LONGEST_WORD)]
Label = Annotated[str, Field(json_schema_extra={"enum": [*LABELS[5]]})]


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, use_attribute_docstrings=True)


class _Request(_Message):
    model: Word | None = Field(None, examples=[None])
    """A name from `/models`. By default, the first."""


class AnswerToGrade(_Message):
    answer: Text = Field(examples=["It turns into liquid water."])
    references: list[Text] = Field(
        min_length=1, max_length=MOST_REFERENCES, examples=[["The ice melts into liquid water."]]
    )
    """Correct answers."""
    question: Text = Field("", examples=["What happens to ice in a warm room?"])
    points: float = Field(1, gt=0)
    """What the question is worth."""
    wrong_answers: list[Text] = Field([], max_length=MOST_REFERENCES, examples=[["It freezes."]])
    """Answers known to earn nothing."""
    mark: float | None = Field(None, examples=[None])
    """The teacher's own points. They are kept, and teach this request's other answers to the question."""

    def cost(self) -> int:
        """1 for each reference, and 1 more for every 1,000 characters that the model must read."""
        read = len(self.references) * len(self.answer)
        read += sum(map(len, (self.question, *self.references, *self.wrong_answers)))
        return len(self.references) + read // _CHARACTERS_PER_COST


class GradeRequest(_Request, AnswerToGrade):
    pass


class GradesRequest(_Request):
    answers: list[AnswerToGrade] = Field(max_length=MOST_ANSWERS)
    """Those with the same question, references, points and wrong answers belong to one question."""


def as_class(items: list[AnswerToGrade]) -> list[Answer]:
    """The items as answers. A question's id is the place of the first item that has it."""
    questions: dict[object, Question] = {}
    answers = []
    for index, item in enumerate(items):
        asked = item.question, tuple(item.references), item.points, tuple(item.wrong_answers)
        if asked not in questions:
            questions[asked] = Question(f"answers[{index}]" if len(items) > 1 else "", *asked)
        mark = None if item.mark is None else Mark(item.mark)
        answers.append(Answer("", questions[asked], item.answer, mark))
    return answers


class ReferencePoint(BaseModel):
    text: str
    verdict: Verdict


class GradeReply(BaseModel, use_attribute_docstrings=True):
    label: Label
    score: float
    """The expected share of the points, from 0 to 1."""
    points: float
    """All, half or none of the question's points, or the teacher's mark."""
    confidence: float
    """The probability that the points are right."""
    review: bool
    """Whether a teacher should look at the answer."""
    needs_mark: bool
    """Whether the answer could not be read. Then the label, score and points are no proposal."""
    reason: str
    by_teacher: bool
    reference_points: list[ReferencePoint]
    """The points of the closest reference, each met, missed or contradicted."""

    @classmethod
    def of(cls, grade: Grade) -> Self:
        plain = {name: getattr(grade, name) for name in cls.model_fields if name != "reference_points"}
        points = [ReferencePoint(**point._asdict()) for point in grade.remarks.points]
        return cls(**plain, reference_points=points)


class GradesReply(BaseModel):
    grades: list[GradeReply]


class WordPair(_Message):
    word1: Word = Field(examples=["狗"])
    word2: Word = Field(examples=["犬"])


class SimilarityRequest(_Request, WordPair):
    pass


class SimilaritiesRequest(_Request):
    pairs: list[WordPair] = Field(max_length=MOST_WORD_PAIRS)


class SimilarityReply(BaseModel):
    score: float | None = Field(description="From 0 to 1, or null if a word is unknown.")


class SimilaritiesReply(BaseModel):
    scores: list[float | None]


class ModelsReply(BaseModel):
    graders: list[str]
    word_models: list[str]


class HealthReply(BaseModel):
    status: Literal["ok"] = "ok"


class Problem(BaseModel):
    detail: str
