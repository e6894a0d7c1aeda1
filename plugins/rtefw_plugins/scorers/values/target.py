"""Comparing a quantity with the wanted one, across units and within a tolerance."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rtefw.plugin import Credit
from rtefw_plugins.scorers.values.context import doubted, worst
from rtefw_plugins.scorers.values.quantities import Quantity
from rtefw_plugins.scorers.values.units import CURRENCIES, Unit, are_alike, convert, name_of

_NEAR = 0.02
"""The most that rounding may change a value, as a share of it, before a teacher is asked."""
_PARTS_OF_ONE = {(): 1, (("percent", 1),): 100, (("permille", 1),): 1000}


class Target(NamedTuple):
    wanted: Quantity
    shown: str
    """The wanted quantity as the reference writes it."""
    asked_unit: Unit
    """The unit that the question asks for, if any."""
    margin: Fraction | None
    """The tolerance, in the wanted unit. Without one, the precision of the two numbers decides."""
    is_rough: bool
    """Whether the reference or question says `about` or the like."""

    def compare(self, found: Quantity) -> Credit:
        if "ratio" in (self.wanted.form, found.form):
            return self._compare_ratios(found.numbers)
        if found.form == "both signs":
            return self._wrong()
        unit, wanted_unit = found.unit, self.wanted.unit or (self.asked_unit if found.unit else ())
        if unit != wanted_unit and {unit, wanted_unit} <= _PARTS_OF_ONE.keys():  # 25% is 0.25
            scale = Fraction(_PARTS_OF_ONE[unit], _PARTS_OF_ONE[wanted_unit])
            credit = self._compare_numbers(found, [number * scale for number in self.wanted.numbers], scale)
            if unit and not credit.share and found.numbers == self.wanted.numbers:
                return doubted(0, "It has a percent sign that the reference lacks.")
            if unit or credit.share:
                return credit
        lacks_unit = not unit or (name_of(unit) == "degree" and name_of(wanted_unit) in ("degC", "degF"))
        if not (lacks_unit or not wanted_unit or are_alike(unit, wanted_unit)):
            return self._compare_converted(found, wanted_unit)
        credit = self._compare_numbers(found, self.wanted.numbers, Fraction(1))
        is_implied = self.asked_unit == wanted_unit or name_of(wanted_unit) in (*CURRENCIES, "degree", "year")
        if credit.share and wanted_unit and lacks_unit and not is_implied:
            return doubted(1, f"It lacks the unit of {self.shown}.")
        return credit

    def _compare_converted(self, found: Quantity, unit: Unit) -> Credit:
        originals = (Fraction(1), Fraction(2), *self.wanted.numbers)
        converted = [new for number in originals if (new := convert(number, unit, found.unit)) is not None]
        if len(converted) < len(originals):
            return Credit.of(0, f"Its unit does not measure what {self.shown} does.")
        # A difference, since scales of temperature do not share their zero.
        one, two, *numbers = converted
        credit = self._compare_numbers(found, numbers, abs(two - one))
        if credit.share and self.asked_unit == unit:
            return doubted(1, "It is not in the unit that is asked for.")
        return credit

    def _compare_ratios(self, terms: Sequence[Fraction]) -> Credit:
        wanted = self.wanted.numbers
        if 1 in (len(terms), len(wanted)):
            return doubted(0, "Only one of it and the reference is a ratio.")
        is_multiple = [term * sum(wanted) for term in terms] == [term * sum(terms) for term in wanted]
        if terms == wanted or (is_multiple and any(terms) and self.wanted.form == "ratio"):
            return Credit.of(1, f"It equals {self.shown}.")
        return self._wrong()

    def _compare_numbers(self, found: Quantity, numbers: Sequence[Fraction], scale: Fraction) -> Credit:
        """`numbers` are the wanted ones in the answer's unit, of which `scale` make one wanted unit."""
        if len(numbers) > len(found.numbers) and min(numbers) <= found.number <= max(numbers):
            return doubted(1, f"It is one value within the range {self.shown}.")
        if len(numbers) < len(found.numbers) and min(found.numbers) <= numbers[0] <= max(found.numbers):
            return doubted(0, "It gives a range, and not one value.")
        if len(numbers) != len(found.numbers):
            return self._wrong()
        pairs = zip(found.numbers, numbers, strict=True)
        return worst(self._compare_number(number, wanted, found.step, scale) for number, wanted in pairs)

    def _compare_number(self, number: Fraction, wanted: Fraction, step: Fraction, scale: Fraction) -> Credit:
        key, error = self.wanted, abs(number - wanted)
        if not error:
            return Credit.of(1, f"It equals {self.shown}.")
        if self.margin is not None and error <= self.margin * scale:
            return Credit.of(1, f"It is within the tolerance of {self.shown}.")
        if self.margin is not None:
            return self._wrong()
        is_near = error <= _NEAR * abs(wanted)
        is_count = key.step == 1 and (not key.unit or name_of(key.unit) in CURRENCIES)
        # 3.14159 rounds to a wanted 3.14, and 3.1 is that value rounded.
        rounds_to_key = not is_count and error < key.step * scale / 2 and step < key.step * scale
        is_rounded_key = not is_count and (error < step / 2 or (error == step / 2 and step < 1))
        # A converted value or a fraction may have no end, so it has to be rounded.
        must_round = wanted not in key.numbers or (not key.step and step < 1)
        if is_near and (rounds_to_key or (is_rounded_key and must_round)):
            return Credit.of(1, f"It equals {self.shown}, but for rounding.")
        if rounds_to_key or is_rounded_key:
            is_likely = is_near or (rounds_to_key and key.form != "integer" and error <= abs(wanted) / 5)
            return doubted(float(is_likely), f"It differs from {self.shown} by coarse rounding.")
        if self.is_rough and error <= abs(wanted) / 10:
            return doubted(1, f"It is near {self.shown}, which is approximate.")
        # The zeros of 300,000 may or may not be significant, but a year is exact.
        if error <= abs(wanted) / 200 and (not is_count or key.number % 10_000 == 0):
            return doubted(float(key.number % 1000 == 0), f"It is within half a percent of {self.shown}.")
        return self._wrong()

    def _wrong(self) -> Credit:
        return Credit.of(0, f"It does not equal {self.shown}.")
