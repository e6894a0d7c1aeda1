"""Splitting a reference that plainly makes several points into rubric items."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rtefw.plugin import TEXT, RubricItem
from rtefw_plugins.language.clauses import clauses, sentences
from rtefw_plugins.language.word_sets import word_set
from rtefw_plugins.scorers.words import questions
from rtefw_plugins.scorers.words.references import BULLET, is_brief, members_of
from rtefw_plugins.scorers.words.tokens import content, is_chinese, length, stems, words_of

_LONGEST, _MOST_POINTS = 5000, 20
_WORTH = re.compile(
    r"[(\[（] ?(\d\d?(?:\.\d+)?) ?(?:marks?|points?|pts?|分) ?[)\]）]|(?<=[^\s:] )[(\[](\d)[)\]]",
    re.IGNORECASE,
)
_COUNTED_OPENING = re.compile(r"[^.:;]{1,80}: (?=\S)")
# A sentence that opens so goes on with the one before.
_CONTINUES = word_set(
    """so this that these those therefore thus hence then because since but however as if when otherwise
    which consequently for and instead 所 因 这 但 则 故"""
)
_CONCLUDES = word_set("so therefore thus hence then")
_ASKS_HOW = re.compile(r"\bhow\b|多少|怎[么样]|如何", re.IGNORECASE)
_COMPARES = re.compile(r"^(?:compare|contrast|distinguish)\b", re.IGNORECASE)
_VERDICTS = word_set("yes no agree disagree true false")


def split(item: RubricItem, question: str) -> Sequence[RubricItem]:
    """Several references are alternatives, whose points need not correspond, so they stay whole."""
    if len(item.references) != 1 or len(reference := item.references[0]) > _LONGEST:
        return ()
    parts = _by_stated_worth(reference, item.points) or _evenly(reference, question, item.points)
    if not 1 < len(parts) <= _MOST_POINTS:
        return ()
    # The scorers of values and terms expect an answer about their item alone, and would doubt the rest.
    return [
        replace(item, references=(text,), points=points, kind="" if is_brief(text) else TEXT)
        for text, points in parts.items()
    ]


def _by_stated_worth(reference: str, points: float) -> dict[str, float]:
    """The parts of `It melts (1 mark) and then boils (2 marks)`, scaled up if they do not reach `points`."""
    marks = list(_WORTH.finditer(reference))
    if len(marks) < 2 or words_of(reference[marks[-1].end() :]):
        return {}
    starts = [0, *(mark.end() for mark in marks[:-1])]
    parts = {
        _trimmed(reference[start : mark.start()]): float(mark[1] or mark[2])
        for start, mark in zip(starts, marks, strict=True)
    }
    if not all(parts.values()) or not all(map(words_of, parts)):
        return {}
    scale = max(1, points / sum(parts.values()))
    return {text: worth * scale for text, worth in parts.items()}


def _evenly(reference: str, question: str, points: float) -> dict[str, float]:
    stated = [mark[1] for text in (reference, question) for mark in _WORTH.finditer(text) if mark[1]]
    reference = _WORTH.sub(lambda mark: "" if mark[1] else mark[0], reference).strip()
    members = members_of(reference, question)
    if questions.asks_for_order(question) or all(map(is_brief, members.texts)):
        return {}
    if members.is_marked:
        is_met = 0 < members.needed <= len(members.texts)
        return dict.fromkeys(map(_trimmed, members.texts), points / members.needed) if is_met else {}
    count = questions.count_asked(question)
    texts = _bulleted(reference)
    if not texts:
        texts = [_trimmed(part) for sentence in sentences(reference) for part in re.split("[;；]", sentence)]
        if len(texts) == 1 and questions.asks_for_several(question):
            texts = _listed_clauses(reference) or texts
        is_counted = len(texts) in map(float, stated) or 1 < count <= min(len(texts), points)
        if not is_counted and not _are_separate_facts(reference, texts, question, points):
            return {}
    if not all(map(words_of, texts)):
        return {}
    return dict.fromkeys(texts, points / (count if 0 < count < len(texts) else len(set(texts))))


def _bulleted(reference: str) -> list[str]:
    """The items of a reference that is a bulleted or numbered list, after any heading."""
    heading = None if BULLET.match(reference) else _COUNTED_OPENING.match(reference)
    listed = reference[heading.end() :] if heading else reference
    if not (first := BULLET.match(listed)):
        return []
    # Only bullets like the first count, so that a dash within a numbered item does not cut it.
    shape = re.sub(r"\d+|[a-h]|[①-⑩]", r"(?:\\d\\d?|[a-h①-⑩])", re.escape(first[0].strip()))
    spacing = r"\s" if first[0][-1].isspace() else ""
    items = re.split(rf"(?:^|(?<=\s)){shape}\s" if spacing else shape, listed)[1:]
    return list(map(_trimmed, items)) if len(items) > 1 else []


def _are_separate_facts(reference: str, texts: Sequence[str], question: str, points: float) -> bool:
    """Whether there is a whole number of points for each sentence, and none leans on another."""
    if points % len(texts):
        return False
    is_explanation = questions.asks_for_explanation(question) or _ASKS_HOW.search(question)
    if not all(map(_stands_alone, texts)) or (is_explanation and _is_chain(texts, question)):
        return False
    # A comparison has a sentence on each of the things that the question names.
    subjects = {content(words_of(text))[0].stem for text in texts}
    if _COMPARES.search(question) and len(subjects & stems(question)) == len(texts) > 1:
        return True
    # The second of two sentences often restates the first, and the model can give a pair half by itself.
    return (
        len(texts) > 2 or "；" in reference or (questions.asks_for_several(question) and not is_explanation)
    )


def _is_chain(texts: Sequence[str], question: str) -> bool:
    """Whether a sentence draws a conclusion, or opens with what the one before it brought in."""
    given = stems(question)
    for earlier, later in pairwise(map(words_of, texts)):
        opening = content(later)[0]
        is_taken_up = opening.stem in {word.stem for word in content(earlier)[1:]} - given
        if (is_taken_up and not is_chinese(opening.text)) or any(word.plain in _CONCLUDES for word in later):
            return True
    return False


def _listed_clauses(sentence: str) -> list[str]:
    """The three or more claims that commas join in one sentence, or nothing."""
    texts = [_trimmed(clause) for part in re.split(", |，", sentence) for clause in clauses(part)]
    is_reasoned = any(word.plain in _CONCLUDES | {"because", "but"} for word in words_of(sentence))
    return texts if len(texts) > 2 and not is_reasoned and all(map(_stands_alone, texts)) else []


def _stands_alone(sentence: str) -> bool:
    words = words_of(sentence)
    is_claim = length(words) > 1 and bool(content(words)) and not sentence.startswith(("[", "("))
    return is_claim and words[0].plain not in _CONTINUES | _VERDICTS


def _trimmed(part: str) -> str:
    part = part.strip(" \n,;.，；。")
    bullet = BULLET.match(part)
    return re.sub(r"^(?:and|so|because) ", "", part[bullet.end() :].strip() if bullet else part)
