"""What the model and the key find in answers before any teacher has marked them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rtefw.engine.model.model import Model
from rtefw.grading import reasons
from rtefw.grading.credit import FIVE, NO_CREDIT, awarded, beliefs, levels
from rtefw.grading.key import Key
from rtefw.grading.unreadable import has_picture
from rtefw.plugin import Floats, Pair, Remarks

ANSWERS_AT_ONCE = 2000
# Short of 1, so that a teacher's marks on like answers can give the credit back.
_FORFEITED = 0.9


@dataclass(frozen=True)
class Findings:
    """A row for each text."""

    texts: list[str]
    beliefs: Floats
    """The model's probability of each of the five labels."""
    chances: Floats
    """The probabilities of all, half and none of the points, given the checks and known wrong answers too."""
    features: Floats
    remarks: list[Remarks]
    influences: list[str]
    """A sentence where a check or a known wrong answer took the credit away."""

    def __getitem__(self, rows: slice) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))


def examine(model: Model, questions: Sequence[tuple[Key, list[str]]]) -> list[Findings]:
    """The findings on the texts of each question. The questions share the model's batches."""
    texts = [text for _, own in questions for text in own]
    asked = [key.question for key, own in questions for _ in own]
    five, features, remarks = [], [], []
    for start in range(0, len(texts), ANSWERS_AT_ONCE):
        rows = slice(start, start + ANSWERS_AT_ONCE)
        pairs = [
            Pair(text=text, references=it.references, question=it.text, group=it.text, place=it.place)
            for text, it in zip(texts[rows], asked[rows], strict=True)
        ]
        examination = model.examine(pairs)
        five.append(beliefs(model, examination.judgements))
        features.append(examination.features)
        for text, it in zip(texts[rows], examination.remarks, strict=True):
            remarks.append(replace(it, unreadable=reasons.PICTURE) if has_picture(text) else it)
    nothing = [np.empty((0, len(FIVE)))]
    believed = np.vstack(five or nothing)
    whole = Findings(
        texts, believed, levels(believed), np.vstack(features or nothing), remarks, [""] * len(texts)
    )
    _heed_forfeits(whole)
    found, start = [], 0
    for key, own in questions:
        found.append(whole[start : (start := start + len(own))])
        if key.wrong_answers:
            _heed_wrong_answers(found[-1], key, model)
    return found


def _heed_forfeits(found: Findings) -> None:
    for row, remarks in enumerate(found.remarks):
        if remarks.forfeits:
            if awarded(found.chances[[row]])[0] < NO_CREDIT:
                found.influences[row] = reasons.FORFEITED
            found.chances[row] *= 1 - _FORFEITED
            found.chances[row, NO_CREDIT] += _FORFEITED


def _heed_wrong_answers(found: Findings, key: Key, model: Model) -> None:
    for start in range(0, len(found.texts), ANSWERS_AT_ONCE):
        rows = slice(start, start + ANSWERS_AT_ONCE)
        pulls, nearest = key.pulls(found.texts[rows], model.preparation.analyzer)
        chances = found.chances[rows]
        had_credit = awarded(chances) < NO_CREDIT
        chances *= 1 - pulls[:, None]
        chances[:, NO_CREDIT] += pulls
        for row in np.flatnonzero(had_credit & (awarded(chances) == NO_CREDIT)):
            found.influences[start + row] = reasons.like_wrong_answer(key.wrong_answers[nearest[row]])
