"""Rubric items of the kind `text`, which the grader's model scores."""

from collections.abc import Sequence

from rtefw.engine.model.model import Model
from rtefw.grading import reasons, scoring
from rtefw.grading.policy import SHARES, label_of
from rtefw.grading.records import Question
from rtefw.grading.scoring import Scores
from rtefw.plugin import Credit, RubricItem


def whole_answers(model: Model, item: RubricItem, question: str, answers: Sequence[str]) -> list[Credit]:
    """The model's judgement of each answer as a whole. One that it cannot read is as likely right as not."""
    credits = dict.fromkeys(item.references, Credit.of(1, reasons.REFERENCE)) | {
        "": Credit.of(0, reasons.BLANK)
    }
    asked = Question("", question, item.references)
    [scores] = scoring.score(model, [(asked, sorted(set(answers) - set(credits)))])
    for text, reason in scores.unreadable.items():
        credits[text] = Credit({0.0: 0.5, 1.0: 0.5}, doubt=reason)
    for text, credit, evidence in zip(scores.texts, scores.credit.tolist(), scores.evidence, strict=True):
        credits[text] = Credit(
            dict(zip(SHARES, credit, strict=True)),
            reasons.SUMMARIES[label_of(evidence.level, evidence.label_probabilities)],
            (text,) if SHARES[evidence.level] else (),
            doubt=" ".join(evidence.remarks.doubts) if evidence.is_at_stake(evidence.level) else "",
        )
    return [credits[answer] for answer in answers]


def score(model: Model, items: Sequence[RubricItem], question: str, texts: list[str]) -> list[Scores]:
    return [Scores.of(texts, whole_answers(model, item, question, texts)) for item in items]
