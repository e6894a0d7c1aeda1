"""Mathematics: where it stands in a text, and the verdict on an answer."""

import re
from contextlib import suppress

from rtefw.plugin import Credit, memoized
from rtefw_plugins.scorers.symbols import parser
from rtefw_plugins.scorers.symbols.equivalence import Equivalence, has_inequality, members, subject
from rtefw_plugins.scorers.symbols.forms import ASKS_FOR_FORM, judge_form
from rtefw_plugins.scorers.symbols.notation import Notation, TooLargeError, doubted, right, wrong
from rtefw_plugins.scorers.symbols.parser import FUNCTIONS, LETTER, RELATIONS, Node, ParseError
from rtefw_plugins.scorers.symbols.sampling import agree, check_size, is_close, ratio, value_at

_WORD = re.compile(r"[^\W\d_\u2e80-\uffff]+(?:'[a-z]+)?|[\u2e80-\uffff]+")
_OPERATOR_BEFORE = re.compile(r"(?:[\d(){|]|[-+*/^=<>±] ?)$")
_OPERATOR_AFTER = re.compile(r"[\d^*/)}|(+=<>-]| [+*/^=<>]| - ")
_UNIT = r"[A-Za-zμΩ]{1,4}(?:\^\(?-?\d\)?)?"
_QUANTITY = re.compile(rf"(?:\w+ ?= ?)?[-+±]?[\d.,/]+(?: ?[x*] ?10\^\S+|e-?\d+)?( ?{_UNIT}(?:[ /*]{_UNIT})*)")
_ASKS_FOR_ALGEBRA = re.compile(r"expression|differentiat|derivative|integra|in terms of|nth term", re.I)
_ASKS_FOR_INTERVAL = re.compile(r"interval|domain|range|inequalit|[<>]|区间|域", re.IGNORECASE)
_X_AS_TIMES = r"(?<=[\w)]) x (?=[\w(])|(?<=[\d)])x(?=\d)"
_ORDER = re.compile(r"([OΘΩoθ]) ?(\(.*\))")
_INTEGRATION_CONSTANT = re.compile(r" ?\+ ?[CcKk]$")
_OTHER_READINGS = (
    (r"(?<=\d),(?=\d)", ".", "its commas are decimal points"),
    (r"(?<=\d),(?=\d{3})", "", "its commas separate thousands"),
    (r"(?<=[/^])-?[\w.]+|(?<=sqrt )[\w.]+", r"(\g<0>)", "brackets are added"),
    (r"(?<=[a-z)])(\d)", r"^\1", "its digits are powers"),
    (r"\blog", "ln", "log is the natural logarithm"),
    (r"[A-Z]", lambda letter: letter[0].lower(), "case is ignored"),
)


class Algebra(Notation):
    def normalized(self, text: str) -> str:
        return parser.normalized(text)

    def find(self, text: str, reference: str = "") -> list[str]:
        letters = set(re.findall(LETTER, re.sub(rf"{FUNCTIONS}|\b(?:or|and)\b", "", reference)))
        marked = _WORD.sub(lambda word: word[0] if _is_mathematics(word, letters) else "\n", text)
        stretches = re.split(r"\n|[.?:](?: |$)|=>|->|[→⇒∴\"`]", marked)
        return [trimmed for stretch in stretches if re.search(r"[\w∞]|\{\}", trimmed := _trimmed(stretch))]

    def claims(self, symbols: str, question: str) -> bool:
        try:
            tree = _read(symbols)
        except ParseError:
            return False
        except TooLargeError:
            return bool(re.search(r"[(^*!]", symbols))
        if not re.search(r"[\d=<>+*/^(\[{|⁄π-]|[a-z]", symbols):
            # `α` is a label, and "alpha" a word.
            return False
        question = self.normalized(question)
        given = {name for tree in self._given(question) for name in tree.variables}
        is_asked_for = bool(ASKS_FOR_FORM.search(question) or _ASKS_FOR_ALGEBRA.search(question))
        # `E = 1/2 mv^2` has the shape of a quantity, but is a formula.
        if (quantity := _QUANTITY.fullmatch(symbols)) and not re.search(r"= ?1/2 ?\w[^m]\^", symbols):
            is_known = tree.variables <= given | set("xyzn") and not quantity[1].startswith(" ")
            return is_known and (is_asked_for or bool(tree.variables & (given | set("xyzn"))))
        if re.fullmatch(r"[A-Za-z]{2,} ?= ?-?[\d.]+", symbols):
            # `pH = 7` is a number with its name.
            return False
        if tree.kind in ("and", "or"):
            return all(part.kind in ("brackets", *RELATIONS) for part in tree.parts)
        if not tree.is_scalar or _ORDER.fullmatch(symbols):
            return True
        if not tree.variables:
            return bool(re.search(rf"{FUNCTIONS}|π|(?<!10)\^|\d ?i\b|\d!", symbols))
        # Without arithmetic, `B12`, `A-Z` and `I/O` are names, and `m/s` is a unit.
        has_arithmetic = re.search(
            rf"[\w)] ?\+ ?[\w(]| - |[*^(|π⁄]|{FUNCTIONS}|\d[a-z]-|[a-z][-/]\d", symbols
        )
        is_unit = re.fullmatch(rf"{_UNIT}(?:[ /*]{_UNIT})*", symbols) and re.search(r"\bunits?\b", question)
        return not is_unit and bool(has_arithmetic or (is_asked_for and tree.variables <= given))

    def check(self, reference: str) -> None:
        _read(reference)

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        try:
            if _ORDER.fullmatch(reference):
                return _compare_orders(reference, answer)
            return self._compare(reference, answer, self.normalized(question))
        except ParseError:
            return doubted(0, "It could not be read as mathematics.")
        except TooLargeError:
            return doubted(0, "It is too large to work out.")

    def _compare(self, reference: str, answer: str, question: str) -> Credit:
        if re.search(r"integra|antideriv|∫|积分", question, re.IGNORECASE):
            reference, answer = (_INTEGRATION_CONSTANT.sub("+C", text) for text in (reference, answer))
            if reference.endswith("+C") != answer.endswith("+C"):
                credit = self._compare(reference.removesuffix("+C"), answer.removesuffix("+C"), question)
                return doubted(0.5, "It differs in the constant of integration.") if credit.share else credit
        wanted, given = _read(reference), self._given(question)
        answer = answer if "x" in wanted.variables else re.sub(_X_AS_TIMES, "*", answer)
        found = _read(answer)
        if wanted.is_scalar and found.kind == "=" and not subject(found):
            # The left-hand side of `(x + 1)^2 = x^2 + 2x + 1` is the question, or working.
            is_working = found.parts[0] in given or Equivalence().same(*found.parts)
            found = found.parts[1] if is_working else found
        verdict = Equivalence().same(wanted, found)
        is_interval = bool(_ASKS_FOR_INTERVAL.search(question))
        if verdict and not is_interval and wanted.text == "()" and has_inequality(found):
            verdict = None
        if verdict:
            if found.kind == "and" and Equivalence().same(wanted, found.parts[-1]):
                # What comes before the last step of `3x = 15, x = 5` is working.
                found = found.parts[-1]
            return judge_form(wanted, found, question, given)
        if verdict is None and is_interval and {wanted.text, found.text} == {"()", "[]"}:
            return wrong("It differs from the reference in whether the ends are included.")
        if doubt := _near_miss(reference, answer, given):
            return doubt
        if verdict is None:
            return doubted(0, "Whether it is equivalent to the reference could not be decided.")
        return wrong("It is not equivalent to the reference.")

    def _given(self, question: str) -> list[Node]:
        """The expressions in a question, and the right-hand sides of its definitions."""
        trees: list[Node] = []
        for stretch in self.find(question)[:12]:
            with suppress(ParseError, TooLargeError):
                trees += members(_read(stretch))[:4]
        return trees + [solved[1] for tree in trees if tree.kind == "=" and (solved := subject(tree))]


@memoized
def _read(text: str) -> Node:
    tree = parser.parse(text)
    check_size(tree)
    return tree


def _is_mathematics(word: re.Match[str], letters: set[str]) -> bool:
    """Whether a run of letters is a function or a product, as `at` is in `u + at` but not in "at (2, 6)"."""
    before, after = word.string[max(0, word.start() - 2) : word.start()], word.string[word.end() :][:4]
    names = re.sub(FUNCTIONS, "", word[0], flags=re.IGNORECASE)
    if word[0] in ("or", "and") or not names:
        return True
    if not re.fullmatch(f"{LETTER}+", names):
        return False
    follows, precedes = _OPERATOR_BEFORE.search(before), _OPERATOR_AFTER.match(after)
    if len(word[0]) == 1:
        return bool(follows) or not (word[0] in "aAI" and re.match(" [a-z]{2}| a[ m]", after))
    is_product = len(set(names)) == len(names) or names != word[0]
    if follows or precedes:
        return set(names) <= letters or (is_product and len(names) <= (4 if before[-1:].isdigit() else 3))
    return (names != word[0] and set(names) <= letters | {"n"}) or (
        word[0] == word.string and set(names) <= letters
    )


def _trimmed(stretch: str) -> str:
    """The stretch without the punctuation, conjunctions and brackets that belong to the prose around it."""
    stretch = re.sub(r"^(?:[\s,;=)]|- |or\b|and\b)+", "", stretch)
    # It is reversed because a pattern that is anchored only at its end takes quadratic time.
    return re.sub(r"^(?:[\s,;=(.?]|!(?![n\d)])|ro\b|dna\b)+", "", stretch[::-1])[::-1]


def _near_miss(reference: str, answer: str, given: list[Node]) -> Credit | None:
    """A doubt about an answer that is not equivalent to the reference, if a teacher might accept it."""
    for pattern, replacement, condition in _OTHER_READINGS:
        texts = [re.sub(pattern, replacement, text) for text in (reference, answer)]
        with suppress(ParseError):
            if texts != [reference, answer] and Equivalence().same(*map(_read, texts)):
                return doubted(1, f"It is equivalent to the reference only if {condition}.")
    wanted, found = _read(reference), _read(answer)
    if "." in reference + answer and Equivalence(tolerance=0.02).same(wanted, found):
        return doubted(1, "It agrees with the reference only after rounding.")
    # The `KE` of `KE = mv^2/2` may be a name, and not a product.
    value = found.parts[1] if found.kind == "=" else found
    if (
        re.match("[A-Z]{2,3} ?=", reference)
        and wanted.kind == "="
        and Equivalence().same(wanted.parts[1], value)
    ):
        return doubted(1, "Only its right-hand side is the reference's.")
    if len(members(wanted)) > 1 and not has_inequality(wanted) and any(Equivalence().found(wanted, found)):
        if all(Equivalence().found(found, wanted)):
            return doubted(0.5, "It gives only some of the values.")
        return doubted(0, "Only some of its values are right.")
    if len(members(wanted)) == 1 and any(Equivalence().found(wanted, found)):
        return doubted(0, "It offers more than one answer.")
    known = wanted.variables.union(*(tree.variables for tree in given))
    if found.variables - known:
        return doubted(0, "It uses letters that are not in the question or the reference.")
    if found.kind == "=" and not subject(found) and (wanted.is_scalar or len(members(wanted)) > 1):
        return doubted(0, "It is an equation, where the reference is not.")
    return None


def _compare_orders(reference: str, answer: str) -> Credit:
    """Big-O notation, in which the base of a logarithm and the case of `n` do not matter."""
    orders = [_ORDER.fullmatch(text.rpartition("=")[2].strip()) for text in (reference, answer)]
    bounds = [order[2] if order else answer for order in orders]
    bounds = [re.sub(r"(?:log|lg|ln)(?:_? ?(?:2|10))?", " log ", bound.lower()) for bound in bounds]
    # The `e` of a graph's edges is no constant.
    bounds = [re.sub(r"e(?![\^x])", "E", re.sub(r"\bo ?\(", "(", bound)) for bound in bounds]
    wanted, found = map(_read, bounds)
    if not (wanted.is_scalar and found.is_scalar):
        return doubted(0, "It offers more than one answer.")
    if agree(wanted, found):
        if len({order[1].upper() for order in orders if order}) > 1:
            return doubted(1, "It gives another kind of bound than the reference.")
        return right("It is the same order of growth as the reference.")
    if found.variables - wanted.variables and wanted.variables:
        return doubted(0, "It uses letters that are not in the reference.")
    quotient = Node("*", (wanted, Node("inv", (found,))))
    # From 80 to 160, even a factor of log log n grows by 10%.
    ratios = [value_at(quotient, dict.fromkeys(quotient.variables, size)) for size in (80.0, 160.0)]
    is_level = len(quotient.variables) == 1 and all(ratios) and is_close(ratios[0], ratios[1], 0.04)
    if ratio(wanted, found) or is_level:
        return doubted(1, "It may be the same order of growth as the reference, but is not simplified.")
    return wrong("It is another order of growth than the reference.")
