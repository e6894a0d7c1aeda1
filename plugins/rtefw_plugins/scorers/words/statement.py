"""Scoring one short claim."""

from collections.abc import Sequence
from dataclasses import replace

from rtefw.plugin import Credit, RubricItem, Scorers
from rtefw_plugins.scorers.prose import by_model
from rtefw_plugins.scorers.words import stance
from rtefw_plugins.scorers.words.term import doubted
from rtefw_plugins.scorers.words.tokens import Word, content, length, stems, words_of

_FURTHER_CLAIM = 2
"""How many words beyond the question and the reference it takes."""


def score(item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers) -> list[Credit]:
    key = " ".join(item.references)
    modelled = by_model(item, question, answers, scorers)
    return [
        _checked(credit, answer, key, question) if credit.share else credit
        for answer, credit in zip(answers, modelled, strict=True)
    ]


def _checked(credit: Credit, answer: str, key: str, question: str) -> Credit:
    if stance.is_reversed(key, answer):
        return doubted(0, stance.REVERSED, stance.REVERSED)
    words, known = stance.committed_words(answer), stems(f"{question} {key}")
    affirmed = [word for word, negator in zip(words, stance.negators(words), strict=True) if negator is None]
    news = [word for word in content(affirmed) if word.stem not in known and not stance.is_hedge_word(word)]
    if stance.offers_alternatives(answer) and not stance.offers_alternatives(key):
        # The other choice of "Is it A or B?" is no news, as the question has it.
        rivals = [word for word in content(affirmed) if word.stem not in stems(key)]
        if _opposes(rivals, content(words_of(key))) or (stance.offers_alternatives(question) and not news):
            return doubted(0, stance.HEDGED, stance.HEDGED)
        if news:
            return replace(credit, doubt=stance.HEDGED)
    if length(news) >= _FURTHER_CLAIM and _has_several_parts(words):
        return replace(credit, doubt=stance.UNCHECKED)
    return credit


def _opposes(rivals: Sequence[Word], claimed: Sequence[Word]) -> bool:
    return any(stance.are_opposed(own, word) for own in claimed for word in rivals)


def _has_several_parts(words: Sequence[Word]) -> bool:
    return any(
        stance.starts_clause(word) or word.plain in ("and", "or", "which", "also") for word in words[1:]
    )
