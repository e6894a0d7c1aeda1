"""The scorer of numbers and quantities."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from rtefw.plugin import Credit, RtefwError, RubricItem, Scorers
from rtefw_plugins.scorers.prose import with_second_opinion
from rtefw_plugins.scorers.values import context
from rtefw_plugins.scorers.values.context import doubted
from rtefw_plugins.scorers.values.figures import Figures, foreign_names, in_figures
from rtefw_plugins.scorers.values.quantities import Quantity, quantities, results
from rtefw_plugins.scorers.values.target import Target
from rtefw_plugins.scorers.values.units import convert, name_of, read_unit

_ASKS_FOR_VALUE = (
    r"(?i)\bhow (?!do|does|did|is|are|was|were|can|could|would|will|should|might)\w"
    r"|多[少大长远高重久快]|[几求]|计算"
    r"|\b(?:calculate|compute|work out|find|solve|estimate|evaluate|convert|what(?! happen))\b"
)
_ASKS_FOR_FORM = (
    r"(?i)\b(?:as|to|into|in) (?:an? |its )?(?:\w+ )?(?:fraction|decimal|percent(?:age)?|mixed number|power"
    r"|form|notation|words|figures|digits|numerals|terms)\b|\b(?:simplif|reduce\b|round\b|nearest"
    r"|significant)|化简|最简|化[成为]|保留|科学[记计]数法"
)
_ALGEBRA = r"(?i)\b(?:simplify|expand|factor|differentiate|integrate|derivative|expression|in terms of)"
_PI = r"(?<![\w./^])(\d{1,9}(?:\.\d{1,9})?)? ?(?:π|pi(?![a-z]))(?:/([1-9]\d?))?"
_NEXT_WORD = r"( ?)([^\W\d_一-鿿]+)"
_BEFORE_UNIT = r"(?i)\b(?:in|into|to|how many|what)\b(?= )|多少|几|\((?=\D{1,12}\))"


def recognizes(item: RubricItem, question: str) -> float:
    return min((_sureness(reference, question, item) for reference in item.references), default=0)


def check(item: RubricItem, question: str) -> None:
    _keys(item, question)


def score(item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers) -> list[Credit]:
    keys = _keys(item, question)
    credits = [context.best(key.judge(answer, item) for key in keys) for answer in answers]
    return with_second_opinion(credits, item, question, answers, scorers)


class _Key(NamedTuple):
    """One reference, with what the question adds to it."""

    target: Target
    figures: Figures
    rest: str
    """The reference without its quantities."""
    question: str
    given: list[Quantity]
    """The quantities in the question."""

    def judge(self, answer: str, item: RubricItem) -> Credit:
        if len(answer) > context.LONGEST:
            return doubted(0, "It is too long to be read as a number.")
        figures = self._read(answer)
        if not item.is_alone and "=" not in figures.text:  # `5 cm x 3 cm` is two values, and no working.
            figures = figures.sub(r"(?<=[a-z]) [-/x×] (?=\d)", ", ")
        # The result may happen to equal a number of the question.
        given = [quantity for quantity in self.given if quantity.numbers != self.target.wanted.numbers]
        if not (found := results(figures, given, () if item.is_alone else self.target.wanted.numbers)):
            return self._judge_words(answer)
        rest = _rest(figures)
        if self.target.wanted.form == "both signs":
            credit, rest = self._judge_signs(found, figures), re.sub(r"\bor\b|或", "", rest)
        elif not item.is_alone:
            return self._judge_among(found, figures, f"{item.name} {self.rest}")
        else:
            credits = [self._judge_quantity(quantity, figures) for quantity in found]
            credit = context.best(credits)
            if credit.share and not context.worst(credits).share:
                # The others may be working that ends in the result, or details in a sentence.
                concludes = re.search(r"\b(?:so|therefore|gives)\b|所以", rest)
                is_likely = credits[-1].share if concludes else re.search(r"\(|[^\W\d]{4}", rest)
                is_likely = is_likely and not context.hedges(rest)
                # `8, not 6`
                is_likely = is_likely or all(
                    bool(one.share) != figures.text[: quantity.start].endswith(("not ", "不是"))
                    for quantity, one in zip(found, credits, strict=True)
                )
                return doubted(float(bool(is_likely)), "It gives several values.", credit.evidence)
        nearby = context.near(rest, found[0].start, found[-1].end)
        return context.in_context(credit, rest, nearby, self.rest, self.question)

    def _read(self, answer: str) -> Figures:
        """The answer in figures, with the shorthand that in a reference might not be a number."""
        figures = (
            in_figures(answer)
            .sub(_PI if re.search(_PI, self.target.shown) else rf"{_PI}(?= ?rad)", _times_pi)
            .sub(r"(?<=\d)(?<!\b0)x(?=\d)", "×")
            .sub(r"[-=]+>|[→⇒]", "=")
            .sub(r"(?<=m)\(([23])\)", r"^\1")
            .sub(r"(?<=\d) ?(?:h|hrs?|hours?) ?([0-5]\d)(?: ?m\b|\b(?! ?[\w.]))", r" h \1 min")
        )
        return figures if self.target.wanted.unit else figures.sub(r"(?<=\d)k\b", "e3")

    def _judge_among(self, found: list[Quantity], figures: Figures, label: str) -> Credit:
        """Other items want values too, so each is judged with the words about it alone."""
        rest, credits = _rest(figures), []
        spans = context.stretches(figures.text, [(quantity.start, quantity.end) for quantity in found])
        for quantity, (left, right) in zip(found, spans, strict=True):
            own = context.near(rest[left:right], quantity.start - left, quantity.end - left)
            credit = self._judge_quantity(quantity, figures._replace(text=figures.text[:right]))
            rivals = [
                rest[slice(*span)]
                for other, span in zip(found, spans, strict=True)
                if credit.share and _is_rival(other, quantity)
            ]
            credit = context.in_context(credit, own, own, self.rest, self.question)
            credits.append(context.among_others(credit, own, rivals, label, self.question))
        return context.best(credits)

    def _judge_words(self, answer: str) -> Credit:
        wanted, words = self.target.wanted, answer.lower().replace("-", " ").strip(".! ")
        is_count = wanted.form == "integer" and not wanted.unit and 0 <= wanted.number < 10**6
        if is_count and words not in self.question.lower() and words in foreign_names(int(wanted.number)):
            return Credit.of(1, f"It equals {self.target.shown}.", evidence=[answer])
        return context.no_value(answer, f"{self.question} {self.rest}", "result")

    def _judge_signs(self, found: list[Quantity], figures: Figures) -> Credit:
        sizes = [replace(quantity, numbers=(abs(quantity.number),), form="decimal") for quantity in found]
        credits = [self.target.compare(size) for size in sizes]
        evidence = tuple(figures.source(quantity.start, quantity.end) for quantity in found)
        if not (worst := context.worst(credits)).share:
            return doubted(0, "It gives several values.") if context.best(credits).share else worst
        if found[0].form == "both signs" or len({quantity.number > 0 for quantity in found}) == 2:
            return replace(worst, evidence=evidence)
        return Credit.of(0.5, f"It gives one of the two values of {self.target.shown}.", evidence=evidence)

    def _judge_quantity(self, found: Quantity, figures: Figures) -> Credit:
        wanted = self.target.wanted
        credit, other = self.target.compare(found), found.other_reading
        if not credit.share and other and self.target.compare(replace(found, numbers=(other,))).share:
            credit = doubted(1, "It is right only if points and commas are read the other way round.")
        is_unsigned = (-found.number,) == wanted.numbers and found.number > 0
        if is_unsigned and re.search(context.DECREASE, figures.text.lower()):
            share = self.target.compare(replace(found, numbers=(-found.number,))).share
            credit = doubted(share, "It seems to give the minus sign in words.")
        rate = re.search(r"\bper \w+", figures.text[found.start : found.end])
        is_same_number = found.numbers == wanted.numbers
        if not credit.share and is_same_number and rate and rate[0] in self.question:
            credit = doubted(1, f"Its unit has the question's '{rate[0]}', unlike the reference's.")
        if not credit.share and is_same_number and convert(found.number, found.unit, wanted.unit) is None:
            written = figures.source(found.start, found.end)
            if "".join(written.lower().split()) == "".join(self.target.shown.lower().split()):
                credit = doubted(1, "Its unit is in the wrong case.")
        if credit.share:
            credit = self._objection(found, figures) or credit
        # An unknown word after the number may be a unit or a factor: `3 furlongs`, `23 pairs`, `2x`.
        after = re.match(_NEXT_WORD, figures.text[found.end :])
        if after and not (found.unit and (credit.share or found.unit == wanted.unit)):
            space, word = after.groups()
            is_new = context.new_words(word, f"{self.rest} {self.question} or because")
            if is_new or not (space or word in self.rest):
                is_cut_short = is_same_number and word == "per"  # The unit's last word is unknown.
                share = float(is_cut_short) or (credit.share if space or len(word) > 2 else 0)
                credit = doubted(share, f"The '{word}' after the number was not understood.")
            elif credit.share and self._counts_another(word, figures.text[found.end :]):
                credit = doubted(0, f"It counts '{word}', unlike the reference.")
        return replace(credit, evidence=(figures.source(found.start, found.end),)) if credit.share else credit

    def _counts_another(self, word: str, after: str) -> bool:
        """Whether the word replaces the reference's noun, as in `11 neutrons` for `11 protons`."""
        noun = re.match(_NEXT_WORD, self.figures.text[self.target.wanted.end :])
        if not noun or self.target.wanted.unit or not context.mentions(self.question, noun[2]):
            return False
        is_other = context.new_words(word, f"{self.rest} or because")
        return bool(is_other) and not context.mentions(" ".join(after.split()[:2]), noun[2])

    def _objection(self, found: Quantity, figures: Figures) -> Credit | None:
        """What is wrong with a right value, where the question asks for another form or unit."""
        wanted, question = self.target.wanted, self.question
        if wanted.form == "ratio":  # `3 to 5` is read as a range.
            found = replace(found, form="ratio")
        if _notation(found, figures, question) == _notation(wanted, self.figures, question):
            return None
        written = re.escape(figures.source(found.start, found.end))
        is_repeated = re.search(rf"(?<![\w.]){written}(?!\.?\w)", question)
        asks_for_form = re.search(_ASKS_FOR_FORM, question)
        if is_repeated and (asks_for_form or found.unit not in ((), wanted.unit)):
            return Credit.of(0, "It repeats the question's value.")
        if asks_for_form:
            return doubted(0, "Its value is right, but perhaps not its form.")
        # A pressure of 120/80 is a pair of readings, and no fraction to reduce.
        terms = re.match(r"(\d+)/(\d+)", self.target.shown)
        is_pair = terms and wanted.unit and math.gcd(*map(int, terms.groups())) > 1
        return doubted(0, "It has the reference's quotient, but not its two numbers.") if is_pair else None


def _notation(quantity: Quantity, figures: Figures, question: str) -> object:
    """What two equal values share if they are written in the same form."""
    written = re.sub(r"(?<=\d)[, '](?=\d{3})", "", figures.text[quantity.start : quantity.end])
    digits = re.findall(r"[1-9]\d*", re.sub(r"10 ?\^|(?<=[a-z])\^?-?\d$", "", written))
    is_spelt = not any(map(str.isnumeric, figures.source(quantity.start, quantity.end)))
    spelling_counts = bool(re.search("words|figures|digits|numerals", question))
    return quantity.form, digits, is_spelt and spelling_counts, name_of(quantity.unit) == "percent"


def _is_rival(other: Quantity, quantity: Quantity) -> bool:
    """Whether it is another value of what the quantity measures."""
    return convert(other.number, other.unit, quantity.unit) not in (None, quantity.number)


def _times_pi(found: re.Match[str]) -> str:
    return f" {float(found[1] or 1) * math.pi / int(found[2] or 1):.6f}"


def _rest(figures: Figures) -> str:
    return context.without(figures.text, [(found.start, found.end) for found in quantities(figures)])


def _key(reference: str, question: str, tolerance: str = "") -> _Key | None:
    """The reference's one result. A second may restate it, as in `1/4 or 0.25` and `0.75 kg (750 g)`."""
    if len(reference) > context.LONGEST:
        return None
    # With a length, an area or a volume after it, a multiple of π is a quantity and no algebra.
    figures = in_figures(reference).sub(rf"{_PI}(?= (?:[cdkm]?m|ft|in)(?:\^?[23])?\.?$)", _times_pi)
    if not quantities(figures):
        return None
    asked = in_figures(question[-4 * context.LONGEST :].replace("percentage", "percent"))
    given = quantities(asked)
    if not (found := results(figures, given)):
        return None
    wanted, *others = found
    for other in others:
        is_aside = figures.text[other.start - 1] == "(" and other.unit != wanted.unit
        if not is_aside and (other.numbers, other.unit) != (wanted.numbers, wanted.unit):
            return None
    rest = re.sub(r"\bor\b", "", _rest(figures)) if others else _rest(figures)
    units = [
        unit for cue in re.finditer(_BEFORE_UNIT, asked.text) if (unit := read_unit(asked.text, cue.end())[0])
    ]
    target = Target(
        wanted,
        shown=figures.source(wanted.start, wanted.end),
        asked_unit=wanted.unit if wanted.unit in units else units[-1] if units and not wanted.unit else (),
        margin=_margin(tolerance, wanted) if tolerance else wanted.margin,
        is_rough=bool(re.search(context.ROUGHLY, f"{rest} {question}")),
    )
    return _Key(target, figures, rest, question, given)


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
    text, wanted = key.figures.text, key.target.wanted
    before, written, after = text[: wanted.start], text[wanted.start : wanted.end], text[wanted.end :]
    # The unit shows that `v = 20 m/s` is no algebra.
    is_named = before.rstrip().endswith("=") or (not before.strip() and re.search(_PI, key.target.shown))
    if wanted.unit and " " in written and is_named and not after.strip(". "):
        return 0.99
    # Symbols such as 2x, 3-D, 1st, 0101, f(2) and x > 5.
    is_joined = re.match(r"[-a-zA-Z_]", after) or re.search(r"\w-$", before)
    is_label = re.search(r"^0\d|\d(?:st|nd|rd|th)$", written)
    has_symbols = re.search(r"[\d<>≤≥≠\[\]{}^√π+*/\\]|\w\(", after if "=" in before else key.rest)
    is_algebra = re.fullmatch(r"[-\d/]+[a-zA-Z](?:\^\d)?", written) and re.search(_ALGEBRA, question)
    if is_joined or is_label or has_symbols or is_algebra:
        return 0.0
    # A bare whole number among words may be part of a name, as in Apollo 11.
    is_bare = not wanted.unit and wanted.form == "integer" and written[0].isdigit()
    asks = re.search(r"(?i)how (?:many|much|old)|多少|几" if is_bare else _ASKS_FOR_VALUE, question)
    is_stated = re.search(r"(?:\b(?:is|are|be|of|equals)|[=是为]) ?$", before) and not after.strip(" .。")
    has_words = re.search(r"[^\W\d]", re.sub(context.ROUGHLY, "", key.rest))
    if is_bare and has_words and not (asks or is_stated):
        return 0.0
    # A sentence that only repeats a quantity of the question is about something else.
    is_new = all(wanted.numbers != quantity.numbers for quantity in key.given)
    return context.sureness(key.rest, question, bool(asks) and is_new)
