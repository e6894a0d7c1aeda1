"""The scorer of dates, years, centuries and times of day."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rtefw.plugin import Credit, RtefwError, RubricItem, Scorers
from rtefw_plugins.scorers.prose import with_second_opinion
from rtefw_plugins.scorers.values import context
from rtefw_plugins.scorers.values.context import doubted
from rtefw_plugins.scorers.values.moments import Fields, Moment, read_moments

_ASKS_WHEN = (
    r"(?i)(?:^|[.?!:] )when\b|\bwhen\W*$|\b(?:what|which|the) (?:\w+ )?(?:year|date|day|month|century"
    r"|decade|time)\b"
    r"|\b(?:wann|quand|cuándo|quando|année|año|jahr)\b|哪一?[年天月]|什么时[候间]|何时|几[月点]|日期|世纪"
)
_ASKS_FOR_NUMBER = r"(?i)\b(?:ratio|scale|odds|proportion|how (?:many|much|long))\b|比|多少"
_ASKS_FOR_CLOCK = r"(?i)\b(?:12|24)[- ]?h(?:ou)?r|小时制"
_FOREIGN_DATE = r"\b\d\d?(?:\.|er)? (?:de )?[^\W\d]{3,}(?: de)? \d{4}\b"


def recognizes(item: RubricItem, question: str) -> float:
    if item.tolerance:
        return 0.0
    return min((_sureness(reference, question) for reference in item.references), default=0)


def check(item: RubricItem, question: str) -> None:
    _keys(item, question)


def score(item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers) -> list[Credit]:
    keys = _keys(item, question)
    judge = _judge if item.is_alone else partial(_judge_among, name=item.name)
    credits = [context.best(judge(answer, key, question) for key in keys) for answer in answers]
    return with_second_opinion(credits, item, question, answers, scorers)


class _Statement(NamedTuple):
    """What a text says about time."""

    readings: list[Fields]
    """Each joins the parts that stand apart, as in `at noon on 4 July, in 1776`."""
    has_several: bool
    written: tuple[str, ...]
    rest: str
    nearby: str
    """The part of `rest` that may change what the moments say."""


def _statement(text: str, question: str, any_language: bool = False) -> _Statement | None:
    if len(text) > context.LONGEST:
        return None
    figures, moments = read_moments(text, any_language)
    if not moments:
        return None
    given = [moment.readings for moment in read_moments(question[-4 * context.LONGEST :])[1]]
    new = [moment for moment in moments if moment.readings not in given] or moments
    # Beside a clearer moment, a small number is no year: `Apollo 11 landed in 1969`.
    new = [moment for moment in new if not _is_small(moment, figures.text)] or new
    readings, has_several = [Fields()], False
    for moment in new:
        joined = [old | one for old in readings for one in moment.readings if old | one == one | old]
        readings, has_several = joined or readings, has_several or not joined
    written = tuple(figures.source(moment.start, moment.end) for moment in new)
    rest = context.without(figures.text, [(moment.start, moment.end) for moment in moments if moment in new])
    return _Statement(readings, has_several, written, rest, context.near(rest, new[0].start, new[-1].end))


def _is_small(moment: Moment, text: str) -> bool:
    return text[moment.start : moment.end].isdigit() and moment.end - moment.start < 3


def _judge_among(answer: str, key: _Statement, question: str, name: str) -> Credit:
    """Other items may want dates too, so each is judged with the words about it alone."""
    label = f"{name} {key.rest}"
    if not (found := _statement(answer, question)) or not found.has_several:
        credit = _judge(answer, key, question, is_alone=False)
        return context.among_others(credit, found.nearby if found else "", [], label, question)
    figures, moments = read_moments(answer)
    moments = [moment for moment in moments if figures.source(moment.start, moment.end) in found.written]
    spans = context.stretches(figures.text, [(moment.start, moment.end) for moment in moments])
    parts = [figures.source(*span) for span in spans]
    return context.best(
        context.among_others(
            _judge(part, key, question, is_alone=False),
            part,
            [other for other in parts if other != part],
            label,
            question,
        )
        for part in parts
    )


def _judge(answer: str, key: _Statement, question: str, is_alone: bool = True) -> Credit:
    found = _statement(answer, question)
    lacks_month = "month" in key.readings[0] and not (found and "month" in found.readings[0])
    if lacks_month and context.new_words(answer, f"{question} {key.rest}"):
        found = _statement(answer, question, any_language=True)
    if not found:
        return context.no_value(answer, f"{question} {key.rest}", "date or time")
    shown = " ".join(key.written).rstrip(".")
    credits = [_compare(one, wanted, question, shown) for one in found.readings for wanted in key.readings]
    credit = context.best(credits)
    if found.has_several:
        return doubted(0, "It gives several dates or times.")
    if not credit.share:
        return credit
    # A reference without am or pm leaves that open, and one such as 4/7/1776 may be copied as it is.
    is_open = len(key.readings) == 2 and ("hour" in key.readings[0] or found.readings == key.readings)
    if not is_open and not all(other.share for other in credits):
        return doubted(credit.share, f"It or {shown} can be read in two ways.", found.written)
    if re.search(_ASKS_FOR_CLOCK, question) and _hours(found) != _hours(key):
        return Credit.of(0, "It is not on the clock that is asked for.")
    rest = found.rest if is_alone else found.nearby
    unread = context.new_numbers(rest, f"{key.rest} {question}")
    if credit.doubt or unread:
        return doubted(credit.share, credit.doubt or "It has another number beside the date.", found.written)
    return context.in_context(
        Credit.of(1, credit.reason, evidence=found.written), rest, found.nearby, key.rest, question
    )


def _hours(statement: _Statement) -> tuple[list[int], bool]:
    """The hour as it is written, and whether it has am or pm."""
    written = " ".join(statement.written)
    return [int(hour) for hour in re.findall(r"\d\d?", written)[:1]], "m" in written.lower()


def _compare(found: Fields, wanted: Fields, question: str, shown: str) -> Credit:
    if found.keys() == {"year"} and wanted == {"century": found["year"]}:  # A bare `12th`.
        return Credit.of(1, f"It is {shown}.")
    if found.keys() == {"year"} and wanted == {"hour": found["year"] // 100, "minute": found["year"] % 100}:
        return Credit.of(1, f"It is {shown}.")  # `1405` for 14:05.
    known = dict(found)
    if year := found.get("year", found.get("decade")):
        century = (abs(year + ("decade" in found)) - 1) // 100 + 1
        known = {"decade": year // 10 * 10, "century": century if year > 0 else -century} | found
    if year is not None and 0 <= year < 100 <= wanted.get("year", 0) and year == wanted["year"] % 100:
        if "day" not in found:
            return doubted(1, "It has only the last two digits of the year.")
        known["year"] = wanted["year"]
    if found.get("year", 0) == -wanted.get("year", 1) > 0:
        return doubted(0, "It lacks BC.")
    if any(known[part] != value for part, value in wanted.items() if part in known):
        return Credit.of(0, f"It is not {shown}.")
    if not wanted.keys() & known.keys():
        return doubted(0, f"It is not the same sort of date or time as {shown}.")
    lacking = [
        part for part in wanted if part not in known and (part != "year" or str(wanted[part]) not in question)
    ]
    if lacking:
        return doubted(0.5, f"It lacks the {lacking[0]}.")
    if wanted.keys() & {"century", "decade"} - found.keys():
        return doubted(1, f"It is within {shown}.")
    return Credit.of(1, f"It is {shown}.")


def _key(reference: str, question: str) -> _Statement | None:
    key = _statement(reference, question, any_language=False)
    if (
        re.search(_FOREIGN_DATE, reference)
        and len(reference.split()) < 7
        and not (key and "month" in key.readings[0])
    ):
        key = _statement(reference, question, any_language=True)
    return key if key and not key.has_several else None


def _keys(item: RubricItem, question: str) -> list[_Statement]:
    keys = []
    for reference in item.references:
        if not (key := _key(reference, question) or _statement(reference, question, True)) or key.has_several:
            raise RtefwError(
                f"'{reference:.60}' is not one date or time. Write one such as 14 July 1789 or 15:45, or "
                "choose another kind."
            )
        keys.append(key)
    return keys


def _sureness(reference: str, question: str) -> float:
    if (
        len(reference.split()) > 20
        or re.search(_ASKS_FOR_NUMBER, question)
        or not (key := _key(reference, question))
    ):
        return 0.0
    asks, written, parts = re.search(_ASKS_WHEN, question), " ".join(key.written), key.readings[0].keys()
    # Without a question about time, these are more often a count, a ratio, a duration or a name.
    is_bare = len(parts) == 1 and not re.search(r"(?i)\d ?(?:s|b\.?c|a\.?d|c\.?e)|cent|世纪|元", written)
    is_unclear = is_bare or re.fullmatch(r"\d+:\d\d|\d+ ?[h年]|\d+ to \d+|\d+\.\d+\.\d\d|\D+", written)
    is_measure = re.fullmatch(r"\d\d?|\d+ ?h|\d+:\d|\d+(?:[./]| to )\d+", written) or (
        written.isdigit() and re.search(rf"{written} ?[^\s.,。]", reference) and len(written) < 4
    )
    if is_measure or (is_unclear and not asks) or context.new_numbers(key.rest, question):
        return 0.0
    if written.isdigit() and re.search(rf"[-$€£=<>]{written}|{written} ?[a-zA-Z%°]{{1,7}}\W*$", reference):
        return 0.0
    # Just above a number, which a year or a time also is.
    sureness = context.sureness(key.rest, question, bool(asks))
    return sureness and sureness + 0.01
