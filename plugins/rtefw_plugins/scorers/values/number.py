"""The scorer of numbers and quantities."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from rtefw.plugin import Credit, RtefwError, RubricItem, Scorer, Scorers
from rtefw_plugins.scorers.values import context
from rtefw_plugins.scorers.values.context import doubted
from rtefw_plugins.scorers.values.figures import Figures, foreign_names, in_figures
from rtefw_plugins.scorers.values.quantities import Quantity, quantities, results
from rtefw_plugins.scorers.values.units import CURRENCIES, Unit, are_alike, convert, name_of, read_unit

_NEAR = Fraction(2, 100)
"""The most that rounding may change a value, as a share of it, before a teacher is asked."""
_ASKS_FOR_VALUE = (
    r"(?i)\bhow (?!do|does|did|is|are|was|were|can|could|would|will|should|might)\w"
    r"|多[少大长远高重久快]|[几求]|计算"
    r"|\b(?:calculate|compute|work out|find|solve|estimate|evaluate|convert|what(?! happen))\b"
)
_ASKS_FOR_FORM = (
    r"(?i)\b(?:as|to|into|in) (?:an? |its )?(?:\w+ )?(?:fraction|decimal|percent(?:age)?|mixed number|power"
    r"|form|notation|words|figures|digits|numerals|terms)\b|\b(?:simplif|reduce\b|round\b|nearest"
    r"|significant)"
    r"|化简|最简|化[成为]|保留|科学[记计]数法"
)
_ALGEBRA = r"(?i)\b(?:simplify|expand|factor|differentiate|integrate|derivative|expression|in terms of)"
_PARTS_OF_ONE = {"percent": Fraction(1, 100), "permille": Fraction(1, 1000)}


class Number(Scorer):
    """A number, range or ratio in any notation, with its unit converted.

    The tolerance is the item's, as `0.2` or `2%`. Without one, an answer must round to the reference, and a
    whole number without a unit is exact. A missing unit is flagged, unless the question names it.
    """

    name = "number"

    def recognizes(self, item: RubricItem, question: str) -> float:
        return min((_sureness(reference, question, item) for reference in item.references), default=0)

    def check(self, item: RubricItem, question: str) -> None:
        _keys(item, question)

    def score(
        self, item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers
    ) -> list[Credit]:
        keys = _keys(item, question)
        return [context.best(key.judge(answer) for key in keys) for answer in answers]


@dataclass(frozen=True)
class _Key:
    """One reference, with what the question adds to it."""

    figures: Figures
    wanted: Quantity
    rest: str
    """The reference without its quantities."""
    question: str
    given: list[Quantity]
    """The quantities in the question."""
    asked_unit: Unit
    margin: Fraction | None

    @property
    def shown(self) -> str:
        return self.figures.source(self.wanted.start, self.wanted.end)

    def judge(self, answer: str) -> Credit:
        if len(answer) > context.LONGEST:
            return doubted(0, "It is too long to be read as a number.")
        figures = in_figures(answer)
        if not (found := results(figures, self.given)):
            return self._without_figures(answer)
        rest = _rest(figures)
        if self.wanted.form == "both signs":
            credit, rest = self._both_signs(found, figures), re.sub(r"\bor\b|或", "", rest)
        else:
            credits = [self._judge_one(quantity, figures) for quantity in found]
            credit = context.best(credits)
            if credit.share and not all(other.share for other in credits):
                return doubted(0, "It gives several values.", credit.evidence)
        return context.in_context(credit, rest, self.rest, self.question)

    def _without_figures(self, answer: str) -> Credit:
        number, words = self.wanted.number, answer.lower().replace("-", " ").strip(".! ")
        is_count = self.wanted.form == "integer" and not self.wanted.unit and 0 <= number < 10**6
        if is_count and words not in self.question.lower() and words in foreign_names(int(number)):
            return Credit.of(1, f"It equals {self.shown}.", evidence=[answer])
        return context.no_value(answer, f"{self.question} {self.rest}", "result")

    def _both_signs(self, found: list[Quantity], figures: Figures) -> Credit:
        size = replace(self, wanted=replace(self.wanted, form="decimal"))
        credits = [
            size._compare(replace(quantity, numbers=(abs(quantity.number),), form="decimal"))
            for quantity in found
        ]
        evidence = tuple(figures.source(quantity.start, quantity.end) for quantity in found)
        worst = min(credits, key=lambda credit: (credit.share, not credit.doubt))
        if not worst.share:
            return doubted(0, "It gives several values.") if context.best(credits).share else worst
        if found[0].form == "both signs" or len({quantity.number > 0 for quantity in found}) == 2:
            return replace(worst, evidence=evidence)
        return Credit.of(0.5, f"It gives one of the two values of {self.shown}.", evidence=evidence)

    def _judge_one(self, found: Quantity, figures: Figures) -> Credit:
        credit = self._compare(found)
        other = found.other_reading
        if not credit.share and other and self._compare(replace(found, numbers=(other,))).share:
            credit = doubted(1, "It is right only if points and commas are read the other way round.")
        if credit.share:
            credit = self._as_written(found, figures) or credit
        return replace(credit, evidence=(figures.source(found.start, found.end),)) if credit.share else credit

    def _as_written(self, found: Quantity, figures: Figures) -> Credit | None:
        """An objection to how a right value is written."""
        written = figures.source(found.start, found.end)
        after = re.match(r"( ?)([^\W\d_]+)", figures.text[found.end :])
        if after and after[2] < "一" and not after[1] and after[2] not in self.rest:
            return doubted(0, f"The number is joined to '{after[2]}'.")
        noun = re.match(r" ?([^\W\d_]+)", self.figures.text[self.wanted.end :])
        is_new = after and context.new_words(after[2], f"{self.rest} {self.question}")
        if after and noun and is_new and context.new_words(noun[1], figures.text):
            return doubted(0, f"It has '{after[2]}' where the reference has '{noun[1]}'.")
        if _notation(found, figures) == _notation(self.wanted, self.figures):
            return None
        is_repeated = re.search(rf"(?<![\w.]){re.escape(written)}(?!\.?\w)", self.question)
        asks_for_form = re.search(_ASKS_FOR_FORM, self.question)
        if is_repeated and (asks_for_form or found.unit not in ((), self.wanted.unit)):
            return Credit.of(0, "It repeats the question's value.")
        if asks_for_form:
            return doubted(0, f"It equals {self.shown}, but may not be in the form that is asked for.")
        return None

    def _compare(self, found: Quantity) -> Credit:
        wanted = self.wanted
        if "ratio" in (wanted.form, found.form):
            return self._compare_ratios(found)
        if found.form == "both signs":
            return self._wrong()
        source, target = found.unit, wanted.unit or (self.asked_unit if found.unit else ())
        scales = [_PARTS_OF_ONE.get(name_of(unit), None if unit else 1) for unit in (source, target)]
        if source != target and scales[0] and scales[1]:  # 25% is 0.25
            scale = scales[1] / scales[0]
            credit = self._compare_numbers(found, [number * scale for number in wanted.numbers], scale)
            if credit.share or (source and found.numbers != wanted.numbers):
                return credit
            if source:
                return doubted(0, "It has a percent sign that the reference lacks.")
        is_vague = name_of(source) == "degree" and name_of(target) in ("degC", "degF")
        if not source or not target or is_vague or are_alike(source, target):
            credit = self._compare_numbers(found, wanted.numbers, 1)
            is_implied = self.asked_unit == target or name_of(target) in (*CURRENCIES, "degree", "year")
            if credit.share and target and (is_vague or not source) and not is_implied:
                return doubted(1, f"It lacks the unit of {self.shown}.")
            return credit
        numbers = [new for number in wanted.numbers if (new := convert(number, target, source)) is not None]
        if len(numbers) < len(wanted.numbers):
            return Credit.of(0, f"Its unit does not measure what {self.shown} does.")
        credit = self._compare_numbers(found, numbers, self._scale(source, target))
        if credit.share and self.asked_unit == target:
            return doubted(1, "It is not in the unit that is asked for.")
        return credit

    def _scale(self, source: Unit, target: Unit) -> Fraction:
        """How many of the answer's units make a difference of one in the reference's."""
        low, high = (convert(Fraction(number), target, source) or Fraction(0) for number in (1, 2))
        return abs(high - low) or Fraction(1)

    def _compare_ratios(self, found: Quantity) -> Credit:
        first, second = self.wanted.numbers, found.numbers
        if len(first) != len(second):
            return doubted(0, "Only one of it and the reference is a ratio of these terms.")
        if any(second) and [term * sum(first) for term in second] == [term * sum(second) for term in first]:
            if first != second and self.wanted.form != "ratio":
                return self._wrong()
            return Credit.of(1, f"It equals {self.shown}.")
        return self._wrong()

    def _compare_numbers(self, found: Quantity, numbers: Sequence[Fraction], scale: Fraction | int) -> Credit:
        """`numbers` are the reference's in the answer's unit, and `scale` is the ratio of the two units."""
        if len(numbers) > len(found.numbers) and min(numbers) <= found.number <= max(numbers):
            return doubted(1, f"It is one value within the range {self.shown}.")
        if len(numbers) < len(found.numbers) and min(found.numbers) <= numbers[0] <= max(found.numbers):
            return doubted(0, "It gives a range, and not one value.")
        if len(numbers) != len(found.numbers):
            return self._wrong()
        credits = [
            self._compare_number(number, wanted, found.step, scale)
            for number, wanted in zip(found.numbers, numbers, strict=True)
        ]
        return min(credits, key=lambda credit: (credit.share, not credit.doubt))

    def _compare_number(
        self, number: Fraction, wanted: Fraction, step: Fraction, scale: Fraction | int
    ) -> Credit:
        key, error = self.wanted, abs(number - wanted)
        if not error:
            return Credit.of(1, f"It equals {self.shown}.")
        if self.margin is not None:
            is_within = error <= self.margin * scale
            return (
                Credit.of(1, f"It is within the tolerance of {self.shown}.") if is_within else self._wrong()
            )
        is_near = error <= _NEAR * abs(wanted)
        is_count = key.step == 1 and (not key.unit or name_of(key.unit) in CURRENCIES)
        rounds_to_key = not is_count and error < key.step * scale / 2 and step < key.step * scale
        is_rounded_key = not is_count and (error < step / 2 or error == step / 2 < 0.5)
        # A fraction or a converted value often has no end, so it has to be rounded.
        must_round = not key.step or wanted != key.number
        is_whole_for_fraction = step >= 1 and scale == 1 and not key.step
        if is_near and (rounds_to_key or (is_rounded_key and must_round and not is_whole_for_fraction)):
            return Credit.of(1, f"It equals {self.shown}, but for rounding.")
        if rounds_to_key or is_rounded_key:
            is_likely = is_near or (rounds_to_key and key.form != "integer")
            return doubted(float(is_likely), f"It differs from {self.shown} by coarse rounding.")
        if re.search(context.ROUGHLY, f"{self.rest} {self.question}") and error <= abs(wanted) / 10:
            return doubted(1, f"It is near {self.shown}, which is approximate.")
        if error <= abs(wanted) / 200 and (not is_count or key.number % 10_000 == 0):
            return doubted(float(key.number % 1000 == 0), f"It is within half a percent of {self.shown}.")
        return self._wrong()

    def _wrong(self) -> Credit:
        return Credit.of(0, f"It does not equal {self.shown}.")


def _notation(quantity: Quantity, figures: Figures) -> object:
    """What makes two equal values the same form: their digits, signs of notation, and being spelt out."""
    written = re.sub(r"(?<=\d)[, '](?=\d{3})", "", figures.text[quantity.start : quantity.end])
    is_spelt = not any(map(str.isnumeric, figures.source(quantity.start, quantity.end)))
    digits = re.findall(r"[1-9]\d*", re.sub(r"10 ?\^|(?<=[a-z])\^?-?\d$", "", written))
    return quantity.form, digits, is_spelt, name_of(quantity.unit) == "percent"


def _rest(figures: Figures) -> str:
    return context.without(figures.text, [(found.start, found.end) for found in quantities(figures)])


def _key(reference: str, question: str, tolerance: str = "") -> _Key | None:
    """The reference's one result. A second may restate it, as in `1/4 or 0.25` and `0.75 kg (750 g)`."""
    if len(reference) > context.LONGEST or not quantities(figures := in_figures(reference)):
        return None
    asked = in_figures(question[-4 * context.LONGEST :])
    given = quantities(asked)
    if not (found := results(figures, given)):
        return None
    wanted, *others = found
    for other in others:
        is_aside = figures.text[other.start - 1] == "(" and other.unit != wanted.unit
        if not is_aside and (other.numbers, other.unit) != (wanted.numbers, wanted.unit):
            return None
    rest = re.sub(r"\bor\b", "", _rest(figures)) if others else _rest(figures)
    cues = re.finditer(r"(?i)\b(?:in|into|to|how many|what)\b(?= )|多少|几|\((?=\D{1,12}\))", asked.text)
    units = [
        unit
        for cue in cues
        if (unit := read_unit(re.sub("percentage", "percent   ", asked.text), cue.end())[0])
    ]
    asked_unit = wanted.unit if wanted.unit in units else units[-1] if units and not wanted.unit else ()
    margin = _margin(tolerance, wanted) if tolerance else wanted.margin
    return _Key(figures, wanted, rest, question, given, asked_unit, margin)


def _keys(item: RubricItem, question: str) -> list[_Key]:
    keys = []
    for reference in item.references:
        if not (key := _key(reference, question, item.tolerance)):
            raise RtefwError(
                f"'{reference:.60}' is not one number. Write one such as 0.75 kg, or choose another kind."
            )
        keys.append(key)
    return keys


def _margin(tolerance: str, wanted: Quantity) -> Fraction:
    figures = in_figures(tolerance[: context.LONGEST])
    found = quantities(figures)
    if len(found) == 1 and len(found[0].numbers) == 1 and found[0].number >= 0 and not _rest(figures).strip():
        if name_of(found[0].unit) == "percent":
            return abs(wanted.number) * found[0].number / 100
        ends = [
            convert(number, found[0].unit or wanted.unit, wanted.unit)
            for number in (Fraction(0), found[0].number)
        ]
        if ends[0] is not None and ends[1] is not None:
            return ends[1] - ends[0]
    raise RtefwError(
        f"The tolerance '{tolerance:.60}' is no amount or percentage. Write one such as 0.2 or 2%."
    )


def _sureness(reference: str, question: str, item: RubricItem) -> float:
    if len(reference.split()) > 20 or not (key := _key(reference, question)):
        return 0.0
    if item.tolerance:
        return 1.0
    text, wanted = key.figures.text, key.wanted
    written, before, after = text[wanted.start : wanted.end], text[: wanted.start], text[wanted.end :]
    # Symbols such as 2x, f(2), x > 5 and 0101, and names such as Apollo 11 and the Second World War.
    is_symbol = re.match(r"[a-zA-Z_]", after) or re.match(r"0\d", written) or re.search(r"\d", key.rest)
    is_symbol = is_symbol or re.search(
        r"[<>≤≥≠\[\]{}^√π+*/\\]|\w\(", key.rest if "=" not in before else after
    )
    is_algebra = re.fullmatch(r"[-\d/]+[a-zA-Z](?:\^\d)?", written) and re.search(_ALGEBRA, question)
    is_rank = re.search(r"\d(?:st|nd|rd|th)$", written)
    if is_symbol or is_algebra or is_rank or re.search(r"\w-$", before) or after.startswith("-"):
        return 0.0
    is_bare = not wanted.unit and wanted.form == "integer" and written[0].isdigit()
    asks = re.search(r"(?i)how (?:many|much|old)|多少|几" if is_bare else _ASKS_FOR_VALUE, question)
    is_stated = re.search(r"(?i)(?:\b(?:is|are|be|of|equals)|[=是为]) ?$", before) and not after.strip(" .。")
    if (
        is_bare
        and not asks
        and not is_stated
        and re.search(r"[^\W\d]", re.sub(context.ROUGHLY, "", key.rest))
    ):
        return 0.0
    # A sentence that only repeats a quantity of the question is about something else.
    is_new = all(wanted.numbers != quantity.numbers for quantity in key.given)
    return context.sureness(key.rest, question, bool(asks) and is_new)
