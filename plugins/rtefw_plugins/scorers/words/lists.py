"""Scoring lists and sequences, whose members are judged by other scorers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rtefw.plugin import Credit, Point, RtefwError, RubricItem, Scorers
from rtefw_plugins.language.clauses import sentences
from rtefw_plugins.language.passage import is_subsequence
from rtefw_plugins.scorers.prose import with_second_opinion
from rtefw_plugins.scorers.words import questions, stance
from rtefw_plugins.scorers.words.entries import Entry, read_entries
from rtefw_plugins.scorers.words.references import LONGEST_REFERENCE, Members, members_of
from rtefw_plugins.scorers.words.term import doubted
from rtefw_plugins.scorers.words.tokens import NEGATIONS, content, stems, words_of

# `B after A` and `Before B, A` both say that A comes first.
_AFTER = re.compile(
    r"(?<=\w) (?:(?:comes?|is|are|happens?) )?(?:after(?! (?:that|this|which)\b)|preceded by|follows) ",
    re.IGNORECASE,
)
_BEFORE = re.compile(r"^before ([^,]+), (.+)", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:^|\s)(\d)[.)] ")
_SPEAKS_OF_ORDER = re.compile(
    r"\b(?:after|before|last|ends?|between|revers\w+|backwards?|\w+est|\w+scending)\b|(?<![-=])>|之[前后]",
    re.IGNORECASE,
)
_GREATER, _ASCENDS = re.compile("(?<![-=])>"), re.compile("(?i)increasing|ascending")
_WRONG_ORDER = "The order is wrong."
_DENIED = "It seems to deny all that it lists."


def check(item: RubricItem, question: str) -> None:
    for reference in item.references:
        if len(reference) > LONGEST_REFERENCE:
            raise RtefwError(f"a list may have {LONGEST_REFERENCE} characters. Give its members as items.")
        if not members_of(reference, question).is_list:
            raise RtefwError(f"'{reference[:40]}' has too few members. Part them with commas or semicolons.")


def score(
    item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers, *, is_ordered: bool
) -> list[Credit]:
    """Each reference is a whole list, and the one that earns most counts."""
    texts = list(map(_in_stated_order, answers)) if is_ordered else answers
    credit_of = partial(_sequence_credit if is_ordered else _list_credit, question=question)
    by_reference, prose = [], set[str]()
    for reference in item.references:
        members = members_of(reference, question)
        entries = read_entries(members.texts, item.tolerance, question, texts, scorers, by_overlap=is_ordered)
        prose.update(answer for answer, own in zip(answers, entries, strict=True) if _is_prose(own))
        by_reference.append([credit_of(members, *pair) for pair in zip(entries, answers, strict=True)])
    # Among equals, a full mark is sure if any is, and a lesser one only if all are.
    best = {
        answer: max(credits, key=lambda credit: (credit.share, bool(credit.doubt) == (credit.share < 1)))
        for answer, *credits in zip(answers, *by_reference, strict=True)
    }
    credits = [_with_opening(best[answer], answer) if is_ordered else best[answer] for answer in answers]
    # Prose may describe the members without naming them. The model is blind to order.
    prose -= {answer for answer in prose if best[answer].reason == _WRONG_ORDER}
    credits = with_second_opinion(credits, item, question, answers, scorers, prose.__contains__)
    if not NEGATIONS.isdisjoint(stems(question)):
        return credits
    key = " ".join(item.references)
    return [
        doubted(0, _DENIED, _DENIED) if credit.share and stance.denies_all(answer, key) else credit
        for answer, credit in zip(answers, credits, strict=True)
    ]


def _with_opening(credit: Credit, answer: str) -> Credit:
    """The "first" that opens a sequence helps to meet it, and is no further claim."""
    opening = re.match(r"(?i)first(ly)?\b", answer)
    return replace(credit, evidence=(opening[0], *credit.evidence)) if opening and credit.share else credit


def _is_prose(entries: Sequence[Entry]) -> bool:
    """Whether it has sentences, whose commas and conjunctions need not part members."""
    return any(entry.is_remark and entry.text for entry in entries)


def _list_credit(members: Members, entries: Sequence[Entry], answer: str, question: str) -> Credit:
    met = list(dict.fromkeys(entry.member for entry in entries if entry.member))
    wrong = list({entry.text.casefold(): entry for entry in entries if entry.is_wrong}.values())
    # Too many members earn what a random choice of the needed number of them would, rounded down.
    # A third beside a pair would cost half, though it is often a true one that the key lacks.
    has_one_more = (len(met), len(members.texts), len(wrong)) == (2, 2, 1) and questions.is_open_list(
        question
    )
    offered = len(met) + (0 if _is_prose(entries) or has_one_more else len(wrong))
    earned = len(met) * members.needed // max(members.needed, offered)
    reason = f"It gives {min(len(met), members.needed)} of {members.needed}."
    doubt = _doubt(entries, answer)
    if wrong:
        reason += f" '{wrong[0].text}' is not in the reference."
        if members.needed < len(members.texts):
            doubt = doubt or f"'{wrong[0].text}' may be right, though the reference does not list it."
        elif len(met) + len(wrong) > members.needed and earned:
            doubt = doubt or "It gives more than was asked for."
    places = [members.texts.index(member) for member in met]
    if members.may_be_address and places and 0 not in places:
        doubt = doubt or f"'{met[0]}' may only say where '{members.texts[0]}' is."
    if (
        places != sorted(places)
        and members.needed == len(members.texts)
        and questions.may_want_order(question)
    ):
        doubt = doubt or "It has another order than the reference, which may matter."
    return _with_parts(earned / members.needed, reason, doubt, members, entries)


def _sequence_credit(members: Members, entries: Sequence[Entry], answer: str, question: str) -> Credit:
    given = [entry.member for entry in entries if entry.member or (entry.is_wrong and not _is_prose(entries))]
    doubt = _doubt(entries, answer)
    # An answer to `Give the mean and the median` may say which is which.
    if questions.gives_each_a_place(question, members.texts):
        labels = stems(question) - stems(" ".join(members.texts))
        said, asked = (
            list(dict.fromkeys(word.stem for word in content(words_of(text)) if word.stem in labels))
            for text in (answer, question)
        )
        is_relabelled = not is_subsequence(said, asked)
        doubt = doubt or ("It names the parts of the question in another order." if is_relabelled else "")
    if given == list(members.texts):
        if _GREATER.search(answer) and _ASCENDS.search(question):
            doubt = doubt or "Its '>' may be an arrow, or say that the first is the greatest."
        return _with_parts(1, "It gives all in the right order.", doubt, members, entries)
    if sorted(given) == sorted(members.texts):
        is_plain = not _SPEAKS_OF_ORDER.search(answer) and all(entry.is_sure for entry in entries)
        is_plain &= questions.asks_for_order(question) or not questions.gives_each_a_place(
            question, members.texts
        )
        doubt = "" if is_plain else "It may give the right order in other words."
        return _with_parts(0, _WRONG_ORDER, doubt, members, entries)
    if len(given) >= 2 * len(set(given)) > 0 and stance.offers_alternatives(answer):
        return _with_parts(0, stance.HEDGED, stance.HEDGED, members, entries)
    met, remaining = list(dict.fromkeys(filter(None, given))), iter(members.texts)
    if not all(member in remaining for member in met):
        reason = _WRONG_ORDER if len(met) == len(members.texts) else "It lacks a member, and is out of order."
        return _with_parts(0, reason, doubt or "It may earn a part of the points.", members, entries)
    share = len(met) / max(len(members.texts), len(given))
    doubt = doubt or ("What it gives of the sequence is in the right order." if met else "")
    return _with_parts(share, f"It gives {len(met)} of {len(members.texts)}.", doubt, members, entries)


def _in_stated_order(answer: str) -> str:
    """The answer with its parts in the order that its numbers, `after` and `before` give them."""
    _, *numbered = _NUMBERED.split(answer)
    if len(numbered) > 2 and len(set(numbered[::2])) == len(numbered[::2]):
        return ", ".join(part for _, part in sorted(zip(numbered[::2], numbered[1::2], strict=True)))
    if not (_AFTER.search(answer) or _BEFORE.search(answer)):
        return answer
    turned = (", ".join(reversed(_AFTER.split(sentence))) for sentence in sentences(answer))
    return ", ".join(_BEFORE.sub(r"\2, \1", sentence) for sentence in turned)


def _doubt(entries: Sequence[Entry], answer: str) -> str:
    is_mixed = any(entry.member for entry in entries) and any(entry.is_wrong for entry in entries)
    if is_mixed and stance.offers_alternatives(answer):
        return stance.HEDGED
    denials = (
        word.plain in NEGATIONS for entry in entries if not entry.member for word in words_of(entry.text)
    )
    if any(denials) and any(entry.member for entry in entries):
        return "It denies something, which may be a member that it names."
    met = {entry.member for entry in entries}
    for entry in entries:
        if entry.doubt:
            return entry.doubt
        if entry.may_be - met:
            return f"'{entry.text}' may be a missing member in other words."
    return ""


def _with_parts(share: float, reason: str, doubt: str, members: Members, entries: Sequence[Entry]) -> Credit:
    met = {entry.member: entry.text for entry in entries if entry.member}
    # Of "any two", the members that were not chosen are not missed.
    shown = met if share == 1 else members.texts
    parts = tuple(Point(member, "met" if member in met else "missed") for member in shown)
    return replace(doubted(share, reason, doubt, list(met.values())), parts=parts)
