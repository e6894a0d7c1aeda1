"""How sure it is, from 0 to 1, that a reference is of each of these kinds.

A plain value, such as a date with a comma in it, is recognised by its own scorer at 0.95. Only a list that
is announced, or a sequence that is asked for, ranks as high.
"""

import re

from rtefw_plugins.language.clauses import clauses
from rtefw_plugins.scorers.words import questions
from rtefw_plugins.scorers.words.references import (
    LONGEST_REFERENCE,
    THEN,
    Term,
    alternatives,
    is_brief,
    members_of,
    terms_in,
)
from rtefw_plugins.scorers.words.tokens import content, length, stems, words_of

_LONGEST_STEP, _LONGEST_CLAIM, _MOST_NEWS = 6, 10, 3
_LONGEST_IN_PAIR = 3
_NUMBER_IN_WORDS = re.compile(r"\b(?:hundred|thousand) and ", re.IGNORECASE)
_CHANGE = re.compile(r"(?:(?:\w+ ){0,3}from )?(\S+(?: \S+)?)(?: to | into |/)(\S+(?: \S+)?)", re.IGNORECASE)
_CONDITION_OR_REACTION = re.compile(r"\bif\b| \+ ", re.IGNORECASE)


def term(reference: str, question: str) -> float:
    if questions.asks_for_explanation(question):
        return 0.0
    terms = terms_in(reference, question)
    return 0.6 if terms and not terms[0].text[0].isdigit() else 0.0


def unordered_list(reference: str, question: str) -> float:
    if len(reference) > LONGEST_REFERENCE or not (members := members_of(reference, question)).is_list:
        return 0.0
    if members.is_marked:
        return 0.95
    is_explanation = questions.asks_for_explanation(question) and not re.search(";.+;|；", reference)
    if is_explanation or not all(map(is_brief, members.texts)):
        return 0.0
    if _NUMBER_IN_WORDS.search(reference):
        return 0.0
    if members.needed < len(members.texts):
        return 0.85
    if questions.asks_for_title(question):
        return 0.0
    if len(members.texts) > 2 or "；" in reference or questions.count_asked(question):
        return 0.85
    # Two phrases joined by `and` are as often one description, which can be put in many ways.
    phrases = [Term.of(alternatives(member)[0]) for member in members.texts]
    if any(length(words_of(phrase.text)) > _LONGEST_IN_PAIR and not phrase.is_name for phrase in phrases):
        return 0.0
    are_phrases = all(length(phrase.words) > 1 and not phrase.is_name for phrase in phrases)
    if are_phrases and not questions.asks_for_several(question):
        return 0.0
    # `Paris, France` and `Trinidad and Tobago` are each one thing.
    has_comma = "," in reference
    if has_comma or Term.of(reference).is_name:
        is_pair = questions.asks_for_several(question) or (not has_comma and "who" in stems(question))
        return 0.7 if is_pair else 0.0
    return 0.7


def sequence(reference: str, question: str) -> float:
    if len(reference) > LONGEST_REFERENCE or not (members := members_of(reference, question)).is_list:
        return 0.0
    if members.needed < len(members.texts) or members.is_marked:
        return 0.0
    if any(length(content(words_of(step))) > _LONGEST_STEP for step in members.texts):
        return 0.0
    is_chained = bool(THEN.search(reference)) and not _CONDITION_OR_REACTION.search(reference)
    if questions.asks_for_order(question) and (is_chained or len(members.texts) > 2):
        return 0.96
    is_placed = questions.gives_each_a_place(question, members.texts)
    is_plain = (is_chained or is_placed) and all(map(is_brief, members.texts))
    return 0.9 if is_plain and not questions.asks_for_explanation(question) else 0.0


def statement(reference: str, question: str) -> float:
    """One clause that repeats words of the question, and adds only a few, or `solid to liquid`."""
    if len(reference) > LONGEST_REFERENCE or questions.asks_for_explanation(question):
        return 0.0
    if length(words := words_of(reference)) > _LONGEST_CLAIM:
        return 0.0
    if (change := _CHANGE.fullmatch(reference)) and all(map(is_brief, change.groups())):
        return 0.55
    if questions.is_long(question):
        return 0.0
    given = stems(question) - questions.choices(question)
    news = [word for word in content(words) if word.stem not in given]
    is_short = 0 < length(news) <= _MOST_NEWS and len(news) < len(content(words))
    return 0.55 if is_short and len(clauses(reference)) == 1 else 0.0
