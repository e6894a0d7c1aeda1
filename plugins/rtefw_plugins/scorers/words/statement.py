"""Scoring one short claim."""

from collections.abc import Sequence
from dataclasses import replace

from rtefw.plugin import Credit, RubricItem, Scorers
from rtefw_plugins.scorers.prose import by_model
from rtefw_plugins.scorers.words import stance
from rtefw_plugins.scorers.words.term import doubted
from rtefw_plugins.scorers.words.tokens import NEGATIONS, Word, content, length, stems, words_of

_FURTHER_CLAIM = 2
"""How many words beyond the question and the reference it takes."""


def score(item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers) -> list[Credit]:
    key = " ".join(item.references)
    modelled = by_model(item, question, answers, scorers)
    return [
        _checked(credit, answer, key, question)
        if credit.share
        else _in_other_words(credit, answer, key, question)
        for answer, credit in zip(answers, modelled, strict=True)
    ]


def _checked(credit: Credit, answer: str, key: str, question: str) -> Credit:
    if stance.is_reversed(key, answer):
        return doubted(0, stance.REVERSED, stance.REVERSED)
    words, known = stance.committed_words(answer), stems(f"{question} {key}")
    affirmed = [word for word, negator in zip(words, stance.negators(words), strict=True) if negator is None]
    news = [word for word in content(affirmed) if word.stem not in known and not stance.is_hedge_word(word)]
    # The other choice of "Is it A or B?" is no news, as the question has it.
    rivals = [word for word in content(affirmed) if word.stem not in stems(key)]
    claimed = content(words_of(key))
    if stance.offers_alternatives(answer) and not stance.offers_alternatives(key):
        if _opposes(rivals, claimed) or (stance.offers_alternatives(question) and not news):
            return doubted(0, stance.HEDGED, stance.HEDGED)
        if news:
            return replace(credit, doubt=stance.HEDGED)
    repeated = [word for word in content(affirmed) if word.stem in stems(key)]
    if _opposes(rivals, repeated) and _has_several_parts(words):
        last = content(stance.committed_words(stance.last_word_on(answer)))
        unopposed = [word for word in last if word.stem not in known and not _opposes([word], repeated)]
        is_kept = _opposes([word for word in last if word.stem not in stems(key)], repeated)
        if is_kept and not unopposed:
            return doubted(0, stance.HEDGED, stance.HEDGED)
        return replace(credit, doubt=stance.HEDGED)
    if length(news) >= _FURTHER_CLAIM and _has_several_parts(words):
        return replace(credit, doubt=stance.UNCHECKED)
    return credit


def _in_other_words(credit: Credit, answer: str, key: str, question: str) -> Credit:
    """Credit for a brief answer whose direction is the reference's, as `up` is that of `increases`."""
    words, given = stance.committed_words(answer), stems(question)
    said, claimed = (
        [word for word in content(own) if word.stem not in given] for own in (words, words_of(key))
    )
    if len(claimed) != 1 or len(said) > _FURTHER_CLAIM or stance.offers_alternatives(answer):
        return credit
    alike = [
        word for word in said if word.stem != claimed[0].stem and stance.point_the_same_way(word, claimed[0])
    ]
    is_denied = any(word.plain in NEGATIONS for word in (*words, *words_of(key)))
    if not alike or is_denied or _opposes(said, [*claimed, *alike]):
        return credit
    doubt = f"'{alike[0].text}' may mean '{claimed[0].text}' here."
    return doubted(1, doubt, doubt, [alike[0].text])


def _opposes(rivals: Sequence[Word], claimed: Sequence[Word]) -> bool:
    return any(stance.are_opposed(own, word) for own in claimed for word in rivals)


def _has_several_parts(words: Sequence[Word]) -> bool:
    return any(
        stance.starts_clause(word) or word.plain in ("and", "or", "which", "also") for word in words[1:]
    )
