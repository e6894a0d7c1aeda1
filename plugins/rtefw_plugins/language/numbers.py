"""Numbers in English text, in figures or words, with their units."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NAMED = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_MULTIPLIERS = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_FIGURES = re.compile(r"(-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d*)(?:[.,]\d+)?)([^\W\d]*)", re.ASCII)
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")

_PREFIXES = {("", ""): 1, ("k", "kilo"): 1e3, ("c", "centi"): 1e-2, ("m", "milli"): 1e-3}
_METRIC = {"m": "metre meter", "g": "gram", "l": "litre liter", "v": "volt", "w": "watt", "j": "joule"}
_OTHERS = [
    ("s", 1, "s sec second"),
    ("s", 60, "min minute"),
    ("s", 3600, "h hr hour"),
    ("s", 86400, "day"),
    ("s", 604800, "week"),
    ("year", 1, "yr year"),
    ("m", 0.0254, "inch inches"),
    ("m", 0.3048, "ft foot feet"),
    ("m", 1609.344, "mile"),
    ("g", 453.59237, "lb pound"),
    ("a", 1, "amp ampere"),
    ("n", 1, "n newton"),
    ("ohm", 1, "ohm ω"),
    ("hz", 1, "hz hertz"),
    ("hz", 1000, "khz kilohertz"),
    ("°", 1, "° degree"),
    ("%", 0.01, "% percent"),
]
_UNITS = {
    spelling: (base, size)
    for base, size, names in _OTHERS
    + [
        (symbol, size, " ".join([short + symbol, *(long + name for name in names.split())]))
        for symbol, names in _METRIC.items()
        for (short, long), size in _PREFIXES.items()
    ]
    for name in names.split()
    for spelling in ([name, name + "s"] if len(name) > 1 else [name])
}


class Quantity(NamedTuple):
    start: int
    end: int
    """Its tokens are `tokens[start:end]`."""
    value: float
    """As written: 2 for `2 km`."""
    unit: str = ""
    """The base unit, such as `m` for `2 km`. Empty for a bare number."""
    size: float = 1
    """Of the written unit, in base units."""

    @property
    def amounts(self) -> set[str]:
        """Its value as written and in base units, rounded. Equal quantities have one in common."""
        return {f"{self.value:z.8g}", f"{self.value * self.size:z.8g}"}

    def equals(self, other: "Quantity") -> bool:
        """`2 km` equals `2000 m` and a bare `2`, but not `2 m` or `2 kg`. `50%` equals `0.5` too."""
        units = {self.unit, other.unit}
        if "" in units and math.isclose(self.value, other.value):
            return True
        is_comparable = len(units) == 1 or units == {"", "%"}
        return is_comparable and math.isclose(self.value * self.size, other.value * other.size)


def quantities(tokens: Sequence[str]) -> list[Quantity]:
    """The numbers among lower-case tokens: `1.5`, `1,000`, `1.5v`, `3 / 4`, `two hundred five metres`."""
    found: list[Quantity] = []
    for start, token in enumerate(tokens):
        if (token.isalpha() and token not in _NAMED) or (found and start < found[-1].end):
            continue
        if token in _NAMED:
            value, end = _in_words(tokens, start)
            suffix = ""
        elif figures := _in_figures(token):
            (value, suffix), end = figures, start + 1
        else:
            continue
        following = [*tokens[end : end + 2], "", ""]
        if following[0] == "/" and (divisor := _in_figures(following[1])) and divisor[0]:
            value, suffix, end = value / divisor[0], divisor[1], end + 2
        elif following[0] in _MULTIPLIERS:
            value, end = value * _MULTIPLIERS[following[0]], end + 1
        if not suffix and end < len(tokens) and tokens[end] in _UNITS:
            suffix, end = tokens[end], end + 1
        found.append(Quantity(start, end, value, *_UNITS.get(suffix, ("", 1))))
    return found


def _in_figures(token: str) -> tuple[float, str] | None:
    """The value and any unit joined to it. `2cl` and `1st` hold a number too, but `h2o` does not."""
    parts = _FIGURES.fullmatch(token)
    if not parts or not parts[1].strip("-"):
        return None
    value = float(_THOUSANDS.sub("", parts[1]).replace(",", "."))
    return (value, parts[2]) if math.isfinite(value) else None


def _in_words(tokens: Sequence[str], start: int) -> tuple[float, int]:
    """The value of the number that is spelt out from `start`, and where it ends."""
    # The next number word must be under `room` (10 after `twenty`), and the next multiplier under `ceiling`.
    total, group, room, ceiling = 0, 0, math.inf, math.inf
    for end in range(start, len(tokens)):
        token = tokens[end]
        if _NAMED.get(token, math.inf) < room:
            group += _NAMED[token]
            room = 10 if _NAMED[token] >= 20 else 0
        elif token == "hundred" and 0 < group < 100:
            group, room = group * 100, 100
        elif group and 100 < _MULTIPLIERS.get(token, 0) < ceiling:
            ceiling = _MULTIPLIERS[token]
            total, group, room = total + group * ceiling, 0, 100
        elif not (token == "and" and room == 100 and end + 1 < len(tokens) and tokens[end + 1] in _NAMED):
            return total + group, end
    return total + group, len(tokens)
