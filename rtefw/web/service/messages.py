"""The bodies of requests and replies. Their descriptions are the OpenAPI documentation."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from rtefw.engine.target import LABELS
from rtefw.grading.records import MOST_ITEMS, Answer, Grade, Mark, Question
from rtefw.grading.rubric import rubric_of
from rtefw.plugin import RubricItem, Verdict
from rtefw.plugin.pair import MOST_CHARACTERS, MOST_REFERENCES
from rtefw.plugin.scorers import TEXT

MOST_ANSWERS = 1000
MOST_WORD_PAIRS = 10_000
_LONGEST_WORD = 100
_CHARACTERS_PER_COST = 1000
_BETWEEN_MEMBERS = re.compile(r"[,;/>→，；、]|\b(?:and|or|then)\b")

Text = Annotated[str, Field(max_length=MOST_CHARACTERS)]
Word = Annotated[str, Field(max_length=_LONGEST_WORD)]
Label = Annotated[str, Field(json_schema_extra={"enum": [*LABELS[5]]})]


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, use_attribute_docstrings=True)


class _Request(_Message):
    model: Word | None = Field(None, examples=[None])
    """A name from `/models`. By default, the first."""


class _Scoring(_Message):
    kind: Word = ""
    """A scorer's name, such as `text`, `number` or `list`. By default it is recognised."""
    tolerance: Annotated[Word | float, AfterValidator(str)] = ""
    """For a number: `0.2` or `2%`. By default it follows the reference's precision."""
    feedback: Text = ""
    """What a student who misses it is told."""


class Item(_Scoring):
    references: list[Text] = Field(min_length=1, max_length=MOST_REFERENCES)
    """The alternatives. An answer needs to meet only one."""
    name: Text = ""
    """By default, the start of the first reference."""
    points: float = 1
    """Its worth, which is negative for a penalty."""

    def as_item(self, defaults: _Scoring) -> RubricItem:
        scoring = {name: getattr(self, name) or getattr(defaults, name) for name in _Scoring.model_fields}
        return RubricItem(tuple(self.references), self.name, self.points, **scoring)


class AnswerToGrade(_Scoring):
    answer: Text = Field(examples=["It turns into liquid water."])
    references: list[Text] = Field(
        [], max_length=MOST_REFERENCES, examples=[["The ice melts into liquid water."]]
    )
    """Correct answers. They may be left out if there are `items`."""
    question: Text = Field("", examples=["What happens to ice in a warm room?"])
    points: float | None = Field(None, gt=0, examples=[1])
    """What the question is worth. By default 1, or the sum of the items that earn points."""
    wrong_answers: list[Text] = Field([], max_length=MOST_REFERENCES, examples=[["It freezes."]])
    """Answers known to earn nothing."""
    items: list[Item] = Field([], max_length=MOST_ITEMS, examples=[[]])
    """The rubric. Its items add up, to between 0 and `points`."""
    step: float | None = Field(None, gt=0, examples=[None])
    """The smallest part of a point that is proposed."""
    mark: float | None = Field(None, examples=[None])
    """The teacher's own points. They are kept, and teach this request's other answers to the question."""
    item_marks: dict[Text, Annotated[float, Field(ge=0, le=1)]] = Field(
        {}, max_length=MOST_ITEMS, examples=[{}]
    )
    """For an item's name, the share of it that the teacher finds met. These are kept, and teach too."""

    @model_validator(mode="after")
    def _has_a_key(self) -> Self:
        if not (self.references or self.items):
            raise ValueError("Give `references` or `items`.")
        return self

    def asked(
        self,
    ) -> tuple[str, tuple[str, ...], float, tuple[str, ...], tuple[RubricItem, ...], float | None]:
        """The fields of its `Question` after the id."""
        points = self.points or sum(max(item.points, 0) for item in self.items) or 1
        items = self.items
        if not items and (self.kind or self.tolerance or self.feedback):
            items = [Item(references=self.references, points=points)]
        rubric = tuple(item.as_item(self) for item in items)
        return self.question, tuple(self.references), points, tuple(self.wrong_answers), rubric, self.step

    def cost(self) -> int:
        """The work that shows before any scorer has looked at the question."""
        references = [text for item in self.items for text in item.references] or self.references
        return _cost(self.answer, references, [self.question, *self.wrong_answers])


def full_cost(answer: Answer) -> int:
    """As `AnswerToGrade.cost`, with the items of a split, and the members of a list or the like."""
    question, rubric = answer.question, rubric_of(answer.question)
    references = [
        part
        for item, kind in zip(rubric.items, rubric.kinds, strict=True)
        for text in item.references
        for part in ([text] if kind == TEXT else _BETWEEN_MEMBERS.split(text))
    ]
    return _cost(answer.text, references, [question.text, *question.wrong_answers])


def _cost(answer: str, references: Sequence[str], others: Sequence[str]) -> int:
    """1 for each reference, and 1 more for every 1,000 characters that the model must read."""
    read = len(references) * len(answer) + sum(map(len, (*references, *others)))
    return len(references) + read // _CHARACTERS_PER_COST


class GradeRequest(_Request, AnswerToGrade):
    pass


class GradesRequest(_Request):
    answers: list[AnswerToGrade] = Field(max_length=MOST_ANSWERS)
    """Those that differ only in the answer and its marks belong to one question."""


def as_class(items: list[AnswerToGrade]) -> list[Answer]:
    """The items as answers. A question's id is the place of the first item that has it."""
    questions: dict[object, Question] = {}
    answers = []
    for index, item in enumerate(items):
        asked = item.asked()
        if asked not in questions:
            questions[asked] = Question(f"answers[{index}]" if len(items) > 1 else "", *asked)
        mark = None if item.mark is None else Mark(item.mark)
        answers.append(Answer("", questions[asked], item.answer, mark, item_marks=item.item_marks))
    return answers


class ReferencePoint(BaseModel):
    text: str
    verdict: Verdict


class ItemReply(BaseModel, use_attribute_docstrings=True):
    name: str
    kind: str
    share: float
    """How much of the item is met, from 0 to 1."""
    points: float
    out_of: float
    confidence: float
    reason: str
    evidence: list[str]
    """The words of the answer that met it."""
    feedback: str
    by_teacher: bool


class GradeReply(BaseModel, use_attribute_docstrings=True):
    label: Label
    score: float
    """The expected share of the points, from 0 to 1."""
    points: float
    """From 0 to the question's points, in its steps, or else the teacher's mark."""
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
    items: list[ItemReply]
    """The grade of each rubric item. It is empty for a question that is one item of the kind `text`."""
    feedback: str
    """What the key says to a student who gave this answer."""

    @classmethod
    def of(cls, grade: Grade) -> Self:
        plain = {name: getattr(grade, name) for name in cls.model_fields if name != "reference_points"}
        points = [ReferencePoint(**point._asdict()) for point in grade.remarks.points]
        return cls.model_validate(plain | {"reference_points": points}, from_attributes=True)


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
