"""Scoring answers with a model, before any mark: the probabilities of all, half and none of the points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from rtefw.engine.model.model import Model
from rtefw.engine.model.predictor import Predictions
from rtefw.errors import RtefwError
from rtefw.grading import policy, reasons
from rtefw.grading.distribution import Distribution
from rtefw.grading.policy import CORRECT, FIVE_LABELS, IRRELEVANT, NO_CREDIT, SHARES, Evidence
from rtefw.grading.records import Question
from rtefw.grading.wording import NgramVectors, is_reordered, wordings
from rtefw.plugin import Analyzer, Credit, Floats, Integers, Pair, Remarks
from rtefw.plugin.cleaning import clean

ANSWERS_AT_ONCE = 2000
# A score model gives no probabilities. Its error is taken to be normal, with this share of its scale as sd.
_SCORE_ERROR = 0.2
# In the training data, an answer less close than this to a wrong one is no likelier to be wrong itself.
_UNRELATED = 0.4
_MOST_WEIGHT_OF_WRONG_ANSWER = 0.95
_HALF = {0.5: 1.0}


@dataclass(frozen=True)
class Scores:
    """The scores of a question's distinct texts, against one item."""

    texts: list[str]
    """Those that the model could read. The next four fields have a row for each."""
    label_probabilities: Floats
    """Shape (texts, 5): the model's own."""
    credit: Floats
    """Shape (texts, 3): the probabilities of all, half and none, after checks and known wrong answers."""
    features: Floats
    """Shape (texts, features)."""
    evidence: list[Evidence]
    unreadable: dict[str, str]
    """The other texts, each with the reason."""
    parts: Sequence[Distribution]
    """For each text, the probability of each partial share, given that its credit is partial."""
    passages: Sequence[str] = ()
    """The part of each text that was judged, if that is not the whole."""

    @classmethod
    def of(cls, texts: list[str], credits: Sequence[Credit], features: Floats) -> Self:
        """From a scorer's judgement of each text. One that is unreadable has a row too."""
        levels, parts, evidence = np.zeros((len(texts), len(SHARES))), [], []
        for row, credit in enumerate(credits):
            for share, probability in credit.probabilities.items():
                levels[row, policy.level_of(share)] += probability
            whole, part, none = levels[row].tolist()
            shares = credit.probabilities.items()
            parts.append(
                {share: chance / part for share, chance in shares if 0 < share < 1 and chance} or _HALF
            )
            doubt = credit.doubt or credit.unreadable
            remarks = Remarks(points=tuple(credit.parts), doubts=(doubt,) if doubt else ())
            level, labels = policy.level_of(credit.share), [whole, part, 0, none, 0]
            evidence.append(Evidence(level, labels, remarks, "", credit.reason, tuple(credit.evidence)))
        five = np.array([each.label_probabilities for each in evidence]).reshape(-1, len(FIVE_LABELS))
        unreadable = {
            text: each.unreadable for text, each in zip(texts, credits, strict=True) if each.unreadable
        }
        return cls(texts, five, levels, features, evidence, unreadable, parts)

    def without(self, unreadable: dict[str, str]) -> Self:
        """These scores without the rows of some texts, each given with the reason."""
        rows = [row for row, text in enumerate(self.texts) if text not in unreadable]
        return type(self)(
            [self.texts[row] for row in rows],
            self.label_probabilities[rows],
            self.credit[rows],
            self.features[rows],
            [self.evidence[row] for row in rows],
            unreadable,
            [self.parts[row] for row in rows],
            [self.passages[row] for row in rows if self.passages],
        )


class ModelOutput(NamedTuple):
    label_probabilities: Floats
    features: Floats
    remarks: list[Remarks]

    def take(self, rows: list[int]) -> "ModelOutput":
        return ModelOutput(
            self.label_probabilities[rows], self.features[rows], [self.remarks[row] for row in rows]
        )


def check_gives_credit(model: Model) -> None:
    if model.target.task == "score" and len(set(model.predictor.scale or ())) == 2:
        return
    if CORRECT in model.labels and set(model.labels) <= {*FIVE_LABELS, "incorrect"}:
        return
    predicts = f"the labels {', '.join(model.labels)}" if model.labels else "similarities"
    raise RtefwError(
        f"This model predicts {predicts}, which say nothing of credit. Grade with `default`, with `light`, "
        "or with a model of a recipe that has `task: entailment` or `task: score`."
    )


def score(model: Model, questions: Sequence[tuple[Question, list[str]]]) -> list[Scores]:
    """The scores of each question's texts. The questions share the model's batches."""
    output = run_model(model, [(question, text) for question, texts in questions for text in texts])
    scores, start = [], 0
    for question, texts in questions:
        rows = dict(zip(texts, range(start, start + len(texts)), strict=True))
        scores.append(_question_scores(question, rows, output, model.preparation.analyzer))
        start += len(texts)
    return scores


def run_model(model: Model, answers: Sequence[tuple[Question, str]]) -> ModelOutput:
    probabilities, features, remarks = [], [], list[Remarks]()
    for start in range(0, len(answers), ANSWERS_AT_ONCE):
        pairs = [
            Pair(
                text=text,
                references=asked.references,
                question=asked.text,
                group=asked.text,
                place=asked.place,
            )
            for asked, text in answers[start : start + ANSWERS_AT_ONCE]
        ]
        explanation = model.explain(pairs)
        probabilities.append(_label_probabilities(model, explanation.predictions))
        features.append(explanation.features)
        remarks.extend(map(_with_order_checked, pairs, explanation.remarks))
    no_rows = [np.empty((0, len(FIVE_LABELS)))]
    return ModelOutput(np.vstack(probabilities or no_rows), np.vstack(features or no_rows), remarks)


def _with_order_checked(pair: Pair, remarks: Remarks) -> Remarks:
    """Models and their checks take "liquid to solid" for "solid to liquid"."""
    if remarks.doubts or not is_reordered(pair.text, pair.references):
        return remarks
    return replace(remarks, doubts=(reasons.REORDERED,))


def _question_scores(
    question: Question, rows: dict[str, int], output: ModelOutput, analyzer: Analyzer
) -> Scores:
    """`rows` has each text's row in the model's output."""
    unreadable = {text: reason for text, row in rows.items() if (reason := output.remarks[row].unreadable)}
    texts = [text for text in rows if text not in unreadable]
    readable = [rows[text] for text in texts]
    probabilities, remarks = output.label_probabilities[readable], [output.remarks[row] for row in readable]

    by_model = np.add.reduceat(probabilities, np.arange(len(SHARES)), axis=1)
    credit = policy.after_checks(by_model, remarks)
    overrides = dict.fromkeys(_lost_credit(by_model, credit), reasons.FORFEITED)
    columns = zip(policy.award(credit).tolist(), probabilities.tolist(), remarks, strict=True)
    evidence = [Evidence(*fields, overrides.get(row, "")) for row, fields in enumerate(columns)]
    features, parts = output.features[readable], [_HALF] * len(texts)
    scores = Scores(texts, probabilities, credit, features, evidence, unreadable, parts)
    return after_wrong_answers(scores, question, analyzer)


def after_wrong_answers(
    scores: Scores, question: Question, analyzer: Analyzer, sure: float = math.inf
) -> Scores:
    """The scores once answers worded like a known wrong one have lost credit, but for those this `sure`."""
    wrong_answers = sorted(set(map(clean, question.wrong_answers)) - {""})
    if not (wrong_answers and scores.texts):
        return scores
    weights, nearest = _nearest_wrong_answers(scores.texts, wrong_answers, question, analyzer)
    credit = policy.towards_no_credit(scores.credit, weights * (scores.credit.max(axis=1) < sure))
    evidence = list(scores.evidence)
    for row in np.flatnonzero(policy.award(credit) > policy.award(scores.credit)).tolist():
        level = int(policy.award(credit[[row]])[0])
        override = reasons.like_wrong_answer(wrong_answers[nearest[row]]) if level == NO_CREDIT else ""
        evidence[row] = evidence[row]._replace(level=level, override=override)
    return replace(scores, credit=credit, evidence=evidence)


def _lost_credit(before: Floats, after: Floats) -> list[int]:
    had_credit, has_none = policy.award(before) < NO_CREDIT, policy.award(after) == NO_CREDIT
    return list(map(int, np.flatnonzero(had_credit & has_none)))


def _label_probabilities(model: Model, predictions: Predictions) -> Floats:
    """Shape (answers, 5), for any kind of model. `incorrect` counts as `irrelevant`."""
    five = np.zeros((len(predictions.predicted), len(FIVE_LABELS)))
    if predictions.probabilities is None:
        low, high = model.predictor.scale or (0, 1)
        shares = (predictions.predicted - low) / (high - low)
        below_all, below_half = (_normal_cdf((cut - shares) / _SCORE_ERROR) for cut in (0.75, 0.25))
        five[:, 0], five[:, 1] = 1 - below_all, below_all - below_half
        five[:, FIVE_LABELS.index(IRRELEVANT)] = below_half
    else:
        for label, column in zip(model.labels, predictions.probabilities.T, strict=True):
            five[:, FIVE_LABELS.index(label if label in FIVE_LABELS else IRRELEVANT)] += column
    return five


def _normal_cdf(values: Floats) -> Floats:
    """As SciPy's `ndtr`, without the time that SciPy takes to import."""
    return np.array([math.erfc(-value / math.sqrt(2)) / 2 for value in values.tolist()])


def _nearest_wrong_answers(
    texts: list[str], wrong_answers: list[str], question: Question, analyzer: Analyzer
) -> tuple[Floats, Integers]:
    """For each text, the weight of the nearest wrong answer as evidence for no credit, and its index.

    The weight grows with how much closer the text is to it than to every reference.
    """

    def vectors(some: Sequence[str]) -> NgramVectors:
        return NgramVectors.of(wordings(some, question, analyzer))

    references = [
        *question.references,
        *(text for item in question.items if item.points > 0 for text in item.references),
    ]
    right, wrong = vectors(sorted(set(map(clean, references)))), vectors(wrong_answers)
    weights, nearest = [], []
    for start in range(0, len(texts), ANSWERS_AT_ONCE):
        answers = vectors(texts[start : start + ANSWERS_AT_ONCE])
        to_wrong = answers.closeness(wrong)
        to_right = answers.closeness(right).max(axis=1).clip(_UNRELATED, 1)
        margin = (to_wrong.max(axis=1) - to_right).clip(0) / (1 - to_right).clip(1e-6)
        weights.append(_MOST_WEIGHT_OF_WRONG_ANSWER * np.square(margin))
        nearest.append(to_wrong.argmax(axis=1))
    return np.concatenate(weights), np.concatenate(nearest)
