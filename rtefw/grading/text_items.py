"""Rubric items of the kind `text`, which the grader's model scores.

A model is trained to judge a whole answer against a whole reference. Where there are several items, it is
shown only the passage that speaks to each, and a logistic regression joins its verdict to the shared words.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rtefw.engine.model.model import Model
from rtefw.grading import reasons, scoring
from rtefw.grading.passages import Passage, find_passages
from rtefw.grading.policy import CONTRADICTORY, FIVE_LABELS, FORFEIT, NO_CREDIT, SHARES, label_of
from rtefw.grading.records import Question
from rtefw.grading.scoring import Scores
from rtefw.plugin import Credit, Floats, Pair, Remarks, RubricItem
from rtefw.plugin.pair import MOST_CHARACTERS

# From `python benchmarks/rubrics.py fit light default`, in the order of `Judged.measures`.
_WEIGHTS, _INTERCEPT = np.array([1.46, 1.98, 0.66, -0.83]), -1.93
_LEAST_PROBABILITY = 0.01


class Judged(NamedTuple):
    """The answers against one item. Each field has a row for each answer."""

    passages: Sequence[Passage]
    output: scoring.ModelOutput
    """Of the passages."""

    @property
    def measures(self) -> Floats:
        """Shape (answers, 4): two of the shared words, and the log-probabilities of all and of no credit."""
        words = np.array([(passage.weight**0.5, passage.lead) for passage in self.passages]).reshape(-1, 2)
        labels = self.output.label_probabilities
        credit = np.column_stack([labels[:, 0], labels[:, NO_CREDIT:].sum(axis=1)])
        return np.hstack([words, np.log(credit.clip(_LEAST_PROBABILITY))])

    @property
    def reversals(self) -> list[bool]:
        """Whether each passage swaps the item's subject, or denies it.

        A negation alone is no denial, as in "not open" for "closed": the model or a check must agree.
        """
        likeliest = self.output.label_probabilities.argmax(axis=1).tolist()
        contradicted = (
            FIVE_LABELS[label] == CONTRADICTORY
            or any(point.verdict == "contradicted" for point in own.points)
            for label, own in zip(likeliest, self.output.remarks, strict=True)
        )
        return [
            passage.is_swapped or (passage.differs_in_polarity and is_contradicted)
            for passage, is_contradicted in zip(self.passages, contradicted, strict=True)
        ]


def score(model: Model, items: Sequence[RubricItem], question: str, texts: list[str]) -> list[Scores]:
    """The scores of a rubric's several text items."""
    # Beside one item, the words that meet the next look like an addition or a second answer. So the checks'
    # doubts are those on the whole answer against all the items, and fall on the items whose passage has any.
    joined = " ".join(f"{item.references[0].rstrip('.')}." for item in items)[:MOST_CHARACTERS]
    overall = (
        model.check([Pair(text=text, references=(joined,), question=question) for text in texts])
        if texts
        else []
    )
    scores = []
    for item, judged in zip(items, judge(model, items, question, texts), strict=True):
        chances = chance_met(judged.measures).tolist()
        remarks = [
            replace(own, doubts=whole.doubts) if own.doubts and not own.forfeits else own
            for own, whole in zip(judged.output.remarks, overall, strict=True)
        ]
        rows = zip(texts, judged.passages, chances, remarks, judged.reversals, strict=True)
        own = Scores.of(texts, [_credit(item, *row) for row in rows], judged.output.features)
        scores.append(replace(own, passages=[passage.text for passage in judged.passages]))
    return scores


def whole_answers(
    model: Model, item: RubricItem, question: str, answers: Sequence[str]
) -> tuple[list[Credit], dict[str, Floats]]:
    """The model's judgement of each answer as a whole, and the features of those that it read."""
    credits = {text: Credit.of(1, reasons.REFERENCE, evidence=[text]) for text in item.references}
    credits[""] = Credit.of(0, reasons.BLANK)
    asked = Question("", question, item.references)
    [scores] = scoring.score(model, [(asked, sorted(set(answers) - set(credits)))])
    credits |= {text: _unread(reason) for text, reason in scores.unreadable.items()}
    passages = find_passages([item], question, scores.texts, model.preparation.analyzer)
    rows = zip(scores.texts, scores.credit.tolist(), scores.evidence, passages, strict=True)
    for text, credit, evidence, [passage] in rows:
        level = int(np.argmax(credit))
        credits[text] = Credit(
            dict(zip(SHARES, credit, strict=True)),
            reasons.SUMMARIES[label_of(level, evidence.label_probabilities)],
            passage.clauses if level < NO_CREDIT else (),
            doubt=" ".join(evidence.remarks.doubts) if evidence.is_at_stake(level) else "",
        )
    return [credits[answer] for answer in answers], dict(zip(scores.texts, scores.features, strict=True))


def judge(model: Model, items: Sequence[RubricItem], question: str, texts: Sequence[str]) -> list[Judged]:
    found = find_passages(items, question, texts, model.preparation.analyzer)
    judged = []
    for index, item in enumerate(items):
        passages, asked = [own[index] for own in found], Question("", question, item.references)
        rows = {text: row for row, text in enumerate(dict.fromkeys(passage.text for passage in passages))}
        output = scoring.run_model(model, [(asked, text) for text in rows])
        judged.append(Judged(passages, output.take([rows[passage.text] for passage in passages])))
    return judged


def chance_met(measures: Floats) -> Floats:
    """From shape (answers, 4) to (answers,)."""
    return 1 / (1 + np.exp(-(measures @ _WEIGHTS + _INTERCEPT)))


def _credit(
    item: RubricItem, text: str, passage: Passage, chance: float, remarks: Remarks, is_reversed: bool
) -> Credit:
    """Doubts count only if the passage would meet the item."""
    if text in item.references:
        return Credit.of(1, reasons.REFERENCE, evidence=[text])
    if remarks.unreadable:
        return _unread(remarks.unreadable)
    doubt = " ".join([reasons.REVERSED] if is_reversed else remarks.doubts) if chance > 0.5 else ""
    chance *= 1 - FORFEIT * (remarks.forfeits or doubt == reasons.REVERSED)
    reason = reasons.SAID if chance > 0.5 else reasons.NOT_SAID
    return Credit({0.0: 1 - chance, 1.0: chance}, reason, passage.clauses, doubt=doubt)


def _unread(reason: str) -> Credit:
    return Credit({0.0: 0.5, 1.0: 0.5}, doubt=reason, unreadable=reason)
