"""Leaving to the trained model the answers in prose that the rules of a recognised kind cannot settle."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from rtefw.plugin import TEXT, Credit, RubricItem, Scorers

# About two Chinese characters make a word.
_WORD = re.compile(r"[一-鿿]{1,2}|[^\W\d_]{2,}")
_FEWEST_WORDS = 12


def by_model(item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers) -> list[Credit]:
    """The trained model's credits. As for the kind `text`, all the points must be likelier than not."""
    credits = (
        list(scorers.score(replace(item, kind=TEXT, tolerance=""), question, answers)) if answers else []
    )
    for index, credit in enumerate(credits):
        if credit.share == 1 and credit.confidence < 0.5:
            lesser = max((0.0, 0.5), key=lambda share: credit.probabilities.get(share, 0))
            credits[index] = replace(
                credit, probabilities={lesser: 1 - credit.confidence, 1.0: credit.confidence}
            )
    return credits


def is_long(answer: str) -> bool:
    return len(_WORD.findall(answer)) >= _FEWEST_WORDS


def with_second_opinion(
    credits: Sequence[Credit],
    item: RubricItem,
    question: str,
    answers: Sequence[str],
    scorers: Scorers,
    is_prose: Callable[[str], bool] = is_long,
) -> list[Credit]:
    """Where prose loses points on a doubt, the model's mark counts if it is higher. The doubt stays."""
    by_answer = dict(zip(answers, credits, strict=True))
    unsettled = [
        answer
        for answer, credit in by_answer.items()
        if credit.doubt and credit.share < 1 and not item.kind and is_prose(answer)
    ]
    for answer, modelled in zip(unsettled, by_model(item, question, unsettled, scorers), strict=True):
        if modelled.share > by_answer[answer].share:
            by_answer[answer] = replace(modelled, doubt=by_answer[answer].doubt)
    return [by_answer[answer] for answer in answers]
