"""Reading the quantities in a text: numbers, ranges and ratios, each with its precision and unit."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from rtefw_plugins.scorers.values.figures import Figures
from rtefw_plugins.scorers.values.units import Unit, name_of, read_unit

_GROUPED = (
    r"[1-9]\d{0,2}(?:(?:,\d\d){0,5}(?:,\d{3}){1,9}(?:\.\d{1,30})?|(?:[ ']\d{3}){1,9}(?:[.,]\d{1,30})?"
    r"|(?:\.\d{3}){1,9},\d{1,30}|(?:\.\d{3}){2,9})(?![\d/])"
)
_NUMBER = (
    r"(?<![\d.^_a-zA-Z])(?:(?<![)%])(?P<sign>[-+±]) ?)?"
    r"(?:(?P<currency>[$€£¥₹]|USD|EUR|GBP|Rs\.?) ?(?P<debt>-)?)?"
    r"(?:(?:(?P<whole>\d{1,9}) )?(?P<top>\d{1,15})(?: ?/ ?| in | out of | over )"
    r"(?P<bottom>0*[1-9]\d{0,14})(?![.,]?\d)"
    r"|(?P<base>[1-9]\d?)\^(?P<power>[-+]?\d\d?)"
    rf"|(?:(?P<grouped>{_GROUPED})|(?P<plain>\d{{1,40}}(?:\.\d{{1,30}}|,\d{{1,30}}(?!,?\d))?|\.\d{{1,30}}))"
    r"(?:(?:[eE]| ?(?:[xX×*·⋅]|times) ?10 ?(?:\^ ?|(?=-)|to the (?:power (?:of )?)?))"
    r"(?P<exponent>[-+]?\d\d?))?"
    r")(?!\d)(?P<rank>(?:st|nd|rd|th)\b)?"
)
_OPERATOR = (
    r"[-+×*/÷^√·!]|\b(?:x|times|plus|minus|divided by|sqrt|root|log|ln|sin|cos|tan)\b|(?<=\d)x|[加减乘除]以?"
)
# How many of the second unit make one of the first, in `1 h 30 min` and the like.
_SUBUNITS = {
    ("hour", "minute"): 60,
    ("hour", "second"): 3600,
    ("minute", "second"): 60,
    ("day", "hour"): 24,
    ("year", "month"): 12,
    ("foot", "inch"): 12,
    ("pound", "ounce"): 16,
    ("meter", "centimeter"): 100,
    ("kilometer", "meter"): 1000,
    ("kilogram", "gram"): 1000,
    **{(money, small): 100 for money in ("USD", "EUR", "GBP", "pound") for small in ("cents", "")},
}

Form = Literal[
    "integer", "decimal", "fraction", "mixed", "scientific", "power", "range", "ratio", "both signs"
]


@dataclass(frozen=True)
class Quantity:
    numbers: tuple[Fraction, ...]
    """One number, the ends of a range, or the terms of a ratio."""
    form: Form
    step: Fraction
    """The worth of the last digit, such as 1/100 for `0.75`. It is 0 for a fraction, which is exact."""
    unit: Unit
    start: int
    end: int
    margin: Fraction | None = None
    """The 0.2 of `9.8 ± 0.2`."""
    other_reading: Fraction | None = None
    """What `1,250` or `1.250` is where points and commas are used the other way round."""

    @property
    def number(self) -> Fraction:
        return self.numbers[0]


def quantities(figures: Figures) -> list[Quantity]:
    """All the quantities in the text, in order."""
    text, found = figures.text, list[Quantity]()
    while match := re.compile(_NUMBER).search(text, found[-1].end if found else 0):
        quantity = _quantity(match)
        if found and (joined := _joined(found[-1], quantity, text)):
            found[-1] = joined
        else:
            found.append(quantity)
    return found


def results(figures: Figures, given: list[Quantity], kept: tuple[Fraction, ...] = ()) -> list[Quantity]:
    """The quantities that the text puts forward: not its working, nor those `given` in the question.

    A result with the `kept` numbers counts even if other working uses it.
    """
    text, found = figures.text, quantities(figures)
    operands = [quantity for quantity in found if _is_operand(quantity, text)]
    stated = [quantity for quantity in found if quantity not in operands]
    final = [quantity for quantity in stated if not re.match(r" ?[=≈] ?[-$€£(]?\.?\d", text[quantity.end :])]
    known = {quantity.numbers for quantity in given + operands} - {kept}
    return [
        quantity
        for quantity in final
        if quantity.numbers not in known
        or (quantity is final[-1] and text[: quantity.start].rstrip().endswith("="))
    ] or final


def _is_operand(quantity: Quantity, text: str) -> bool:
    before, after = text[: quantity.start], text[quantity.end :]
    is_signed = text[quantity.start] in "+-" and re.search(r"[\d)] ?$", before)
    return bool(
        is_signed
        or re.search(rf"(?:{_OPERATOR})(?<![-!])[ (]*$|[\d)] ?- ?$", before)
        or re.match(rf"[ )]*(?:{_OPERATOR})[ (]*[-$€£]?\.?\d|\^", after)
    )


def _quantity(match: re.Match[str]) -> Quantity:
    form: Form
    step, other = Fraction(0), None
    if match["top"]:
        number = int(match["whole"] or 0) + Fraction(int(match["top"]), int(match["bottom"]))
        form = "mixed" if match["whole"] else "fraction"
    elif match["base"]:
        number, form = Fraction(match["base"]) ** int(match["power"]), "power"
    else:
        written = match["grouped"] or match["plain"]
        # The last mark is the decimal one, unless it sets off a group of thousands.
        is_all_groups = match["grouped"] and len(set(re.findall(r"\D", written))) == 1
        whole, decimals = (written, "") if is_all_groups else (*re.split(r"[.,](?=\d+$)", written), "")[:2]
        step = Fraction(10) ** (int(match["exponent"] or 0) - len(decimals))
        number = int(re.sub(r"\D", "", whole) + decimals) * step
        form = "scientific" if match["exponent"] else "decimal" if decimals else "integer"
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", written):
            other = number * 1000 if decimals else number / 1000
    sign = -1 if match["sign"] == "-" or match["debt"] else 1
    unit, end = read_unit(match.string, match.end())
    if match["currency"]:
        currency = read_unit(match["currency"], 0)[0]
        unit = tuple(sorted({*currency, *(factor for factor in unit if factor[1] < 0)}))
    form = "both signs" if match["sign"] == "±" else form
    return Quantity((sign * number,), form, step, unit, match.start(), end, None, other and sign * other)


def _joined(first: Quantity, second: Quantity, text: str) -> Quantity | None:
    """Two neighbours as one quantity, if they are one."""
    link = text[first.end : second.start].strip()
    sign = text[second.start]
    both = replace(first, unit=second.unit or first.unit, end=second.end, other_reading=None)
    count = _SUBUNITS.get((name_of(first.unit), name_of(second.unit)))
    if count and sign.isdigit() and ((link in ("and", ",") and second.unit) or not link):
        number = first.number + second.number / count
        return replace(both, numbers=(number,), form="mixed", step=Fraction(0), unit=first.unit)
    if not link and sign == "±":
        is_relative = name_of(second.unit) == "percent" != name_of(first.unit)
        margin = abs(first.number) * second.number / 100 if is_relative else second.number
        return replace(both, margin=margin, unit=first.unit if is_relative else both.unit)
    if (link == ":" and first.form != "range") or (link == "to" and len(first.numbers) > 1):
        return replace(both, numbers=first.numbers + second.numbers, form="ratio")
    is_between = link == "and" and re.search(r"(?i)between $", text[: first.start])
    is_range = link in ("-", "to", "~", "到", "至") or is_between or (not link and sign == "-")
    is_sum = re.match(r" ?[-+×*/=]", text[second.end :])
    if is_range and not is_sum and len(first.numbers) == 1 and first.unit in ((), second.unit):
        high = second.number if link else -second.number
        if first.number > 1000 and first.number % 100 < high < 100:  # 1914-18
            high += first.number // 100 * 100
        if link == "to" or first.number < high:
            return replace(both, numbers=(first.number, high), form="range")
    return None
