"""Units as people write them, and conversion between them.

Pint only converts. As a reader it would take `at`, `a` and `are` for units, and it is slow to load.
"""

import math
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from typing import Any

Unit = tuple[tuple[str, int], ...]
"""Pint's name and the power of each factor, sorted. It is empty for a bare number."""

# Each entry is Pint's name, the symbols (where case counts), and any other names.
_METRIC = """meter:m:metre metro 米|gram:g:gramme gramm gramo 克
|second:s:sec seconde sekunde segundo 秒 秒钟|liter:L l:litre 升|mole:mol:摩尔 摩|volt:V:伏 伏特
|ampere:A:amp 安 安培|ohm:Ω ohm:欧 欧姆|watt:W:瓦 瓦特|joule:J:焦 焦耳|newton:N:牛 牛顿
|pascal:Pa:帕 帕斯卡|hertz:Hz:赫 赫兹|coulomb:C:库仑|farad:F:|tesla:T:|molar:M:
|electron_volt:eV:electronvolt|calorie:cal:卡|watt_hour:Wh:watt-hour 瓦时|ampere_hour:Ah:|byte:B:字节
|bit:b bit:比特|bar:bar:|becquerel:Bq:|sievert:Sv:|weber:Wb:"""
_OTHERS = """minute::min minuten minuto 分钟 分|hour:h:hr heure stunde stunden hora 小时 个小时 时
|day::天|week::周 星期|month::个月|year::yr 年 岁|inch:in:inches 英寸|foot:ft:feet 英尺|yard:yd:
|mile:mi:英里|kilometer::公里|light_year:ly:light-year 光年|astronomical_unit:AU:|angstrom:Å:
|micrometer::micron|kiloohm::kilohm|megaohm::megohm|hectare:ha:公顷|acre::|gallon:gal:|pint::|quart::
|milliliter:cc:|pound::lb 磅|ounce:oz:|tonne:t:吨|kilogram::kilo 公斤|dalton:Da amu:|knot::|decibel:dB:
|atmosphere:atm:|mmHg:mmHg:|psi:psi:|rpm:rpm:|radian:rad:弧度|degree:°:deg 度|kelvin:K:开尔文
|degC::celsius celcius centigrade 摄氏度|degF::fahrenheit 华氏度|percent:%:per-cent pct|permille:‰:|ppm:ppm:
|USD:$ USD:dollar 美元|EUR:€ EUR:euro 欧元|GBP:£ GBP:|CNY:¥ CNY RMB:yuan yen 元 块 日元
|INR:₹ INR Rs:rupee|cents:¢ p:cent pence penny"""
_PREFIXES = """pico:p:|nano:n:纳|micro:μ u:微|milli:m:毫|centi:c:厘|deci:d:分|hecto:h:百|kilo:k:千|mega:M:兆
|giga:G:|tera:T:"""
_SHORTHAND = {
    "mps": "m/s",
    "kph": "km/h",
    "kmh": "km/h",
    "kmph": "km/h",
    "mph": "mi/h",
    "bpm": "/min",
    "Nm": "N m",
}
_POWERS = {"square": 2, "sq": 2, "平方": 2, "cubic": 3, "立方": 3, "squared": 2, "cubed": 3}
_FACTOR = (
    r" ?(?P<per>/ ?\(?|(?:per|pro|par|por) (?!cent\b)|an? (?=hour|minute|second|day|week|month|year)|每"
    r"|[·⋅*] ?"
    r"|\.(?=[a-zA-Z]))?"
    r"(?:(?P<before>square|sq|cubic|平方|立方)\.? ?)?"
    r"(?:(?:°|deg(?:ree)?s?) ?(?=[CFKcfk]\b|(?i:cel[sc]ius|centigrade|fahrenheit|kelvin))(?P<degrees>))?"
    r"(?P<name>(?i:per cent|light years?|[a-z]*watt hours?)|[a-zA-ZÀ-ÿμΩ]+(?:-[a-z]+)?"
    r"|[一-鿿]{1,4}|[°%‰$€£¥₹¢])"
)
_EXPONENT = r"\^([-+]?\d)(?!\d)|(-\d|[23])(?![\d.,]?\d)| (squared|cubed)"
CURRENCIES = frozenset({"USD", "EUR", "GBP", "CNY", "INR"})
# Written alike: `100 C` may be a temperature, and `5 pounds` money.
_HOMONYMS = ({"coulomb", "degC"}, {"farad", "degF"}, {"pound", "GBP"})


def unit(name: str) -> Unit:
    return ((name, 1),)


def name_of(factors: Unit) -> str:
    """Pint's name for a unit of one factor, and otherwise nothing."""
    return factors[0][0] if len(factors) == 1 and factors[0][1] == 1 else ""


def read_unit(text: str, start: int) -> tuple[Unit, int]:
    """The unit that is written from `start`, and where it ends."""
    powers: Counter[str] = Counter()
    sign, end = 1, start
    for _ in range(6):
        if not (found := re.compile(_FACTOR).match(text, end)):
            break
        written = found["name"]
        if written in _SHORTHAND or written.lower() in _SHORTHAND.keys() - {"nm"}:
            powers.update(dict(read_unit(_SHORTHAND.get(written) or _SHORTHAND[written.lower()], 0)[0]))
            end = found.end()
            continue
        # Chinese has no spaces, so the unit is the longest name that starts here.
        while written[0] >= "一" and len(written) > 1 and not _names(written):
            written = written[:-1]
        stop = found.start("name") + len(written)
        if found["degrees"] is not None:
            names = [{"c": "degC", "f": "degF", "k": "kelvin"}[written[0].lower()]]
        else:
            names = _names(written)
        exponent = re.compile(_EXPONENT).match(text, stop)
        if not names or (written == "in" and re.match(r" (?!\d)\w", text[stop:])):
            break
        # The label of the next value, as in `m = 20 g V = 5 ml` and `a) 5 b) 7`.
        is_label = (powers and re.search("[=:]", text[:start]) and re.match(r" ?[=:]", text[stop:])) or (
            text[stop:].startswith(")") and written in "bcdefgh" and re.search(r"(?i)\ba\)", text[:start])
        )
        if is_label and found[0] == f" {written}":
            break
        # `ms-1` is metres a second, and no power of milliseconds.
        if written == "ms" and exponent and "-" in exponent[0]:
            names = ["meter", "second"]
        if found["per"] and found["per"][0] not in "·⋅*.":
            sign = -1
        power = _POWERS.get(found["before"], 1)
        if exponent:
            power = _POWERS.get(exponent[3]) or int(exponent[1] or exponent[2])
        powers.update(dict.fromkeys(names[:-1], sign))
        powers[names[-1]] += sign * power
        end = exponent.end() if exponent else stop
    return tuple(sorted((name, power) for name, power in powers.items() if power)), end


def are_alike(first: Unit, second: Unit) -> bool:
    return first == second or {name_of(first), name_of(second)} in _HOMONYMS


def convert(number: Fraction, source: Unit, target: Unit) -> Fraction | None:
    """The number in another unit, or None if the two measure different things."""
    if are_alike(source, target):
        return number
    names = {name_of(source), name_of(target)}
    if "cents" in names and names & CURRENCIES:
        return number / 100 if name_of(source) == "cents" else number * 100
    if {name for name, _ in source + target} & {*CURRENCIES, "cents"}:
        return None
    from pint import PintError

    registry = _registry()
    try:
        result = registry.convert(
            float(number), *(registry.UnitsContainer(dict(u)) for u in (source, target))
        )
    except (PintError, ArithmeticError, ValueError):
        return None
    # Twelve digits drop the error of floating point, so that 0.1 kg is exactly 100 g.
    return Fraction(f"{result:.12g}") if math.isfinite(result) else None


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()


def _names(written: str) -> list[str]:
    """Pint's name for a symbol or word. Two symbols may be run together, as in `kgm` or `gcm`."""
    symbols, words = _vocabulary()
    word = written.lower().replace(" ", "-").replace("è", "e").replace("é", "e")
    if (
        name := symbols.get(written)
        or words.get(word)
        or (len(word) > 2 and words.get(word.removesuffix("s")))
    ):
        return [name]
    found = re.fullmatch(r"(k?g|k?J|N|mol)([cdk]?m|s|kg|mol|K|L)", written)
    return [symbols[symbol] for symbol in found.groups()] if found else []


@cache
def _vocabulary() -> tuple[dict[str, str], dict[str, str]]:
    """Pint's names by symbol, and by lower-case word."""

    def entries(table: str) -> list[tuple[str, list[str], list[str]]]:
        rows = (entry.strip().split(":") for entry in table.split("|"))
        return [(name, symbols.split(), [name, *words.split()]) for name, symbols, words in rows]

    prefixed = [
        (
            prefix + name,
            [first + symbol for first in prefix_symbols for symbol in symbols],
            [first + word for first in prefix_words for word in words],
        )
        for prefix, prefix_symbols, prefix_words in entries(_PREFIXES)
        for name, symbols, words in entries(_METRIC)
    ]
    rows = prefixed + entries(_METRIC) + entries(_OTHERS)
    symbols = {symbol: name for name, written, _ in rows for symbol in written}
    # These mostly mean something else: `ML` is millilitres in capitals.
    for symbol in ("us", "ML", "Ml"):
        del symbols[symbol]
    # A symbol in the wrong case is understood where only one unit can be meant: `kw`, but not `mw`.
    # `5k` is five thousand.
    meanings: dict[str, set[str]] = {}
    for symbol, name in symbols.items():
        meanings.setdefault(symbol.lower(), set()).add(name)
    words = {
        symbol: min(names)
        for symbol, names in meanings.items()
        if len(names) == 1 and symbol not in ("a", "k")
    }
    words |= {"km": "kilometer", "cm": "centimeter", "kb": "kilobyte"}
    return symbols, words | {word.lower(): name for name, _, written in rows for word in written}
