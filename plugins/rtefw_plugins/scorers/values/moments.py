"""Reading the dates, years, centuries and times of day in a text."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import import_module

from rtefw_plugins.scorers.values.figures import LANGUAGES, Figures, in_figures

_MONTHS = "january february march april may june july august september october november december"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|°)?(?![\d:])"
_MONTH = r"(?P<name>[^\W\d_]{3,12})\b\.?"
_ERA = r"(?: ?(?P<era>b\.?c\.?(?:e\.?)?|a\.?d\.?|c\.?e\.?)(?![a-z]))?"
_BEFORE = r"(?:(?P<early>公元前|前)|公元|\ba\.?d\.? ?)?"
_YEAR = rf"(?:,? (?:of |de |in )?'?(?P<year>\d{{2,4}})(?![\d:]){_ERA})?"
_HALF_DAY = r" ?(?P<half>[ap]\.? ?m\b\.?|in the (?:morning|afternoon|evening)|at night)"
_HOUR = r"(?P<hour>[012]?\d)"
# In order of precedence. A number starts where no digit or decimal point goes before it.
_PATTERNS = (
    r"(?P<year>\d{4})[-/.](?P<month>[01]?\d)[-/.](?P<day>[0-3]?\d)",
    r"(?P<first>[0-3]?\d)[-/.] ?(?P<second>[0-3]?\d)[-/.] ?(?P<year>\d{4}|\d\d)",
    r"(?P<first>[0-3]?\d)(?:(?:st|nd|rd|th) of the)? (?P<second>[0-3]?\d)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    r"(?P<first>[0-3]?\d)/(?P<second>[0-3]?\d)(?! (?:past|after|to|before))",
    rf"{_BEFORE}(?:(?P<year>\d{{1,4}}) ?年 ?)?(?P<month>[01]?\d) ?月(?: ?(?P<day>[0-3]?\d) ?[日号]?)?",
    rf"{_DAY}\.?[ -]?(?:of |de )?{_MONTH}(?:-(?P<short>\d\d(?:\d\d)?)|{_YEAR})",
    rf"\b{_MONTH} (?:the )?{_DAY}{_YEAR}",
    rf"\b{_MONTH}{_YEAR}",
    rf"{_BEFORE}(?:(?P<century>\d\d?)(?:st|nd|rd|th|e|\.)?|\b(?P<roman>[ivx]+)(?:e|th)?)[ -]?"
    rf"(?:century|世纪|siècle|jahrhundert){_ERA}",
    rf"(?P<offset>1/[24]|\d\d?)(?: min(?:ute)?s?)? (?P<way>past|after|to|before) {_HOUR}(?:{_HALF_DAY})?",
    rf"(?P<period>[上下中]午|[早晚]上|凌晨|傍晚)?{_HOUR}[点时:](?:(?P<minute>[0-5]?\d)(?!刻|\d)分?"
    rf"|(?P<part>半|[13]刻))?"
    rf"(?<!:)(?::(?P<seconds>[0-5]\d))?(?:{_HALF_DAY})?",
    rf"{_HOUR}(?:[. ]?(?P<minute>[0-5]\d)| ?o'? ?clock)?{_HALF_DAY}",
    rf"{_HOUR}(?: ?o'? ?clock|(?:h| uhr ?|\.(?=[0-5]\d))(?P<minute>[0-5]\d)?\b)",
    r"\b(?:12 )?(?P<word>noon|midday|midnight)\b|(?P<han>中午|正午|午夜)",
    r"(?P<decade>\d{3}0)'?s\b",
    rf"{_BEFORE}(?P<year>\d{{1,4}})(?![.,]?\d)(?: ?年)?{_ERA}",
)

Fields = dict[str, int]
"""Any of century, decade, year, month, day, hour, minute and second. Years BC are negative."""


@dataclass(frozen=True)
class Moment:
    readings: tuple[Fields, ...]
    """There are two of `4/7/1776`, and of `3:45`, which may be before or after noon."""
    start: int
    end: int


def read_moments(text: str, any_language: bool = False) -> tuple[Figures, list[Moment]]:
    """The text in figures, and its moments in order. Only English months are quick to load."""
    figures = (
        in_figures(text)
        # `Nineteen forty-five` has become `19 45`.
        .sub(r"(?<![\d:])(1\d|20) (\d\d)\b(?![:.]\d| ?[ap]\.?m| \d{4})", r"\1\2")
        .sub(r"(?<=\b[12]),(?=\d{3}\b)|(?<=\d) (?=(?:st|nd|rd|th)\b)", "")
        .sub(r"([a-z]{3})(?=\d)", r"\1 ")
    )
    remaining, moments = figures.text, []
    for pattern in _PATTERNS:
        for found in re.finditer(
            rf"(?<!\d)(?<!\d[.,/])(?=(?P<all>{pattern})(?!\d))", remaining, re.IGNORECASE
        ):
            start, end = found.span("all")
            if "\0" not in remaining[start:end] and (readings := _readings(found, any_language)):
                moments.append(Moment(readings, start, end))
                remaining = remaining[:start] + "\0" * (end - start) + remaining[end:]
    return figures, sorted(moments, key=lambda moment: moment.start)


def _readings(found: re.Match[str], any_language: bool) -> tuple[Fields, ...]:
    parts = {key: text.lower() for key, text in found.groupdict().items() if text}
    if parts.keys() & {"hour", "word", "han"}:
        return _times(parts)
    parts["year"] = parts.get("short") or parts.get("year", "")
    fields = {key: int(parts[key]) for key in ("century", "decade", "year", "month", "day") if parts.get(key)}
    if roman := parts.get("roman"):
        fields["century"] = _numbered(_ROMAN).get(roman, 0)
    if name := parts.get("name"):
        is_alone = not fields
        fields["month"] = _month(name, any_language)
        if is_alone and (len(name) < 5 and found["name"].islower() and found["all"] != found.string):
            return ()  # The verb `may`.
    if "early" in parts or parts.get("era", "").startswith("b"):
        fields |= {key: -fields[key] for key in ("century", "year") if key in fields}
    readings = [fields]
    if "first" in parts:
        orders = dict.fromkeys([(parts["first"], parts["second"]), (parts["second"], parts["first"])])
        readings = [fields | {"day": int(day), "month": int(month)} for day, month in orders]
    valid = [one for one in readings if 0 < one.get("month", 1) <= 12 and 0 < one.get("day", 1) <= 31]
    return tuple(valid[:1] if valid[:1] == valid[1:] else valid)


def _times(parts: dict[str, str]) -> tuple[Fields, ...]:
    if "hour" not in parts:
        return ({"hour": 0 if parts["all"].endswith(("midnight", "午夜")) else 12, "minute": 0},)
    hour, half = int(parts["hour"]), parts.get("half") or parts.get("period")
    written = parts.get("offset") or parts.get("part") or parts.get("minute", "0")
    minutes = {"1/4": 15, "1/2": 30, "1刻": 15, "半": 30, "3刻": 45}.get(written) or int(written)
    if hour > 24 or minutes > 59:
        return ()
    if not 0 < hour <= 12 or (not half and parts["hour"].startswith("0")):
        hours = [hour]
    elif not half:
        hours = [hour, (hour + 12) % 24]
    elif half in ("at night", "晚上") and (hour == 12 or hour < 5):
        hours = [hour % 12]
    else:
        hours = [hour % 12 + (0 if re.search(r"^a\.? ?m|morning|上午|早|凌", half) else 12)]
    minutes *= -1 if parts.get("way") in ("to", "before") else 1
    seconds = {"second": int(parts["seconds"])} if "seconds" in parts else {}
    times = (divmod((hour * 60 + minutes) % (24 * 60), 60) for hour in hours)
    return tuple({"hour": hour, "minute": minute} | seconds for hour, minute in times)


def _numbered(words: str) -> dict[str, int]:
    return {word: number for number, word in enumerate(words.split(), 1)}


def _month(name: str, any_language: bool) -> int:
    """The number of the month, or 0."""
    english = (
        number for month, number in _numbered(_MONTHS).items() if name in (month, month[:3], month[:4])
    )
    if (number := next(english, 0)) or not any_language:
        return number
    misspelt = get_close_matches(name, _MONTHS.split(), 1, 0.8) if len(name) > 5 else []
    return _foreign_months().get(name) or (_numbered(_MONTHS)[misspelt[0]] if misspelt else 0)


@cache
def _foreign_months() -> dict[str, int]:
    """Only dateparser's names are used: its parser fills in what a date lacks, and picks an order."""
    languages = [import_module(f"dateparser.data.date_translation_data.{code}").info for code in LANGUAGES]
    return {
        name: number
        for language in languages
        for month, number in _numbered(_MONTHS).items()
        for name in language[month]
        # Short forms such as `set` and `out` are English words.
        if len(name) > 3 or name == "mai"
    }
