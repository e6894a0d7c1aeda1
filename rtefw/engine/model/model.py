"""A trained pipeline, from texts to predictions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rtefw.engine.features.extraction import Extraction
from rtefw.engine.features.preparation import Preparation
from rtefw.engine.model.predictor import Predictions, Predictor, feature_matrix
from rtefw.engine.target import Target
from rtefw.errors import RtefwError
from rtefw.plugin import Check, Extractor, Floats, Pair, Plugin, Remarks


@dataclass(frozen=True)
class Explanation:
    """Predictions, with the features and the remarks behind them."""

    predictions: Predictions
    features: Floats
    """Of shape (n_pairs, n_columns)."""
    remarks: list[Remarks]
    """An item for each pair."""


@dataclass(frozen=True, repr=False)
class Model:
    """A trained pipeline, from texts to labels or scores. `rtefw.load` and `Run.models` give one."""

    target: Target
    preparation: Preparation
    extractors: dict[str, Extractor]
    predictor: Predictor
    checks: Mapping[str, Check | Extractor] = field(default_factory=dict)
    """They only remark on answers. The learner does not see them."""

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that it predicts, in the order of the probabilities. Empty for scores."""
        return self.predictor.labels

    def predict(
        self,
        answers: Iterable[str],
        references: str | Iterable[str | Sequence[str]],
        questions: str | Iterable[str] | None = None,
    ) -> list[Any]:
        """A label or a score for each answer.

        `references` has an item for each answer: one reference, or a list of them. `questions` has one for
        each answer too. Either may instead be a single string, which then serves for all the answers.
        """
        return self.judge(answers, references, questions).predicted.tolist()

    def judge(
        self,
        answers: Iterable[str],
        references: str | Iterable[str | Sequence[str]],
        questions: str | Iterable[str] | None = None,
    ) -> Predictions:
        """As `predict`, but gives a record of three arrays.

        `predicted` has shape (n_answers,). For labels, `probabilities` has shape (n_answers, n_labels) and
        `confidence` is the probability of each predicted label. For scores, both are None.
        """
        if questions is None and self.preparation.text == "question+answer":
            raise RtefwError("This model reads the question along with the answer. Pass `questions` too.")
        return self.predict_pairs(list(pairs_of(answers, references, "" if questions is None else questions)))

    def predict_pairs(self, pairs: Sequence[Pair]) -> Predictions:
        columns = Extraction(self.preparation).extract(self.extractors, pairs)
        return self.predictor.predict(feature_matrix(columns, self.extractors, self.predictor.learner, pairs))

    def check(self, pairs: Sequence[Pair]) -> list[Remarks]:
        """The remarks of the checks alone, without the features or the learner."""
        return Extraction(self.preparation).extract_with_remarks({}, self.checks.values(), pairs)[1]

    def explain(self, pairs: Sequence[Pair]) -> Explanation:
        columns, remarks = Extraction(self.preparation).extract_with_remarks(
            self.extractors, self.checks.values(), pairs
        )
        features = feature_matrix(columns, self.extractors, self.predictor.learner, pairs)
        return Explanation(self.predictor.predict(features), features, remarks)

    def plugins(self) -> Iterator[Plugin]:
        extractors = [*self.extractors.values(), *self.checks.values()]
        for plugin in [*self.preparation.analyzers, *extractors, self.predictor.learner]:
            yield from plugin.parts()

    def __repr__(self) -> str:
        predicts = ", ".join(self.labels) or "scores"
        return f"<rtefw.Model: {self.predictor.learner.name} on {len(self.extractors)} features; {predicts}>"


def pairs_of(
    answers: Iterable[str], references: str | Iterable[str | Sequence[str]], questions: str | Iterable[str]
) -> Iterator[Pair]:
    """The arguments of `Model.predict` as pairs."""
    texts = _listed(answers)
    references = _one_each(references, "references", len(texts))
    questions = _one_each(questions, "questions", len(texts))
    for index, (text, reference, question) in enumerate(zip(texts, references, questions, strict=True)):
        place, several = f"item {index}", _listed(reference)
        if not all(isinstance(value, str) for value in (text, question, *several)):
            raise RtefwError(f"{place}: give strings for the answer, the question and the references.")
        if not (written := tuple(filter(str.strip, several))):
            raise RtefwError(f"{place}: give at least one reference that is not blank.")
        yield Pair(text=text, references=written, question=question, group=question, place=place)


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _one_each(given: Any, name: str, answers: int) -> list[Any]:
    items = [given] * answers if isinstance(given, str) else _listed(given)
    if len(items) != answers:
        raise RtefwError(
            f"There are {answers} answers but {len(items)} {name}. Give an item for each answer."
        )
    return items
