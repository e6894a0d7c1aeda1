"""A parser of mathematics as students type it. It builds a tree, and computes nothing.

It is recursive descent, since `sin 2x`, `n log n` and `|x||y|` depend on context, and since it must run
without a large import whenever a key is read.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rtefw_plugins.scorers.symbols.notation import TooLargeError, plain_signs

MOST_CHARACTERS = 300
MOST_DEPTH = 30

FUNCTIONS = "(?:arc)?(?:sin|cos|tan)h?|cosec|sec|csc|cot|sqrt|cbrt|abs|exp|log|ln|lg"
RELATIONS = ("=", "<", "<=", ">", ">=", "!=")
CONSTANTS = ("π", "e", "i", "∞")
LETTER = "[A-Za-zΑ-Ωα-ω]"

_TOKEN = re.compile(
    rf"\d+\.\d+|\.?\d+|(?i:{FUNCTIONS})|\b(?:or|and)\b|{LETTER}(?:_\w|\d(?![\d.]))?|[<>!]=|\S", re.ASCII
)
_GREEK = dict(
    zip(
        ["alpha", "beta", "gamma", "delta", "theta", "lambda", "mu", "rho", "sigma", "phi", "omega"],
        "αβγδθλμρσφω",
        strict=True,
    )
)
_SPELLINGS = {
    r"\\(?:left|right|displaystyle|[,;! ()\[\]])|\$": " ",
    r"\\(?:text|mathrm|operatorname)\{([^{}]*)\}": r" \1 ",
    r"\\(?:begin\{[pb]matrix\})": "(",
    r"\\(?:end\{[pb]matrix\})": ")",
    r"\\\\": ",",
    r"\*\*": "^",
    r"[×·⋅∙∗]|\\times|\\cdot|(?<=\d) x (?=\d)": "*",
    r"[÷∕]|\\div": "/",
    r"[≤⩽≦]|=<|< =|\\leq?(?![a-z])": "<=",
    r"[≥⩾≧]|> =|\\geq?(?![a-z])": ">=",
    r"≠|=/=|<>|\\neq?(?![a-z])": "!=",
    r"==|≈|(?<=\b[a-z]) (?:is|equals)(?= -?\d)": "=",
    r"\+/?-(?<!\w\+-)|\\pm": "±",
    r"√|\\sqrt(?!\[)|\b(?:square )?root(?: of)? ?(?=[\d(])": " sqrt ",
    r"∛|\\sqrt\[3\]": " cbrt ",
    r"\\?(?<![A-Za-z])(?:pi|Pi|PI)(?![a-qs-z])": "π",
    r"(π[/\d)]{,5}) ?rad(?:ians?)?\b": r"\1",
    r"\\infty|\binf(?:inity)?\b": "∞",
    r" squared\b": "^2",
    r" cubed\b": "^3",
    r"(?<=\d)[eE](\d+)\b": r"*10^\1",
    r"(?<=\b[a-z]) (?:is )?(?:less|smaller) than ": "<",
    r"(?<=\b[a-z]) (?:is )?(?:more|greater|bigger) than ": ">",
    r"(?<=[<>])or equal to ": "=",
    r"(?<=\d) (?=\d{3}\b(?!/))": "",
    r"^0(?=\([^()]*n)": "O",
    r"∅|\\emptyset": "{}",
    r"\b[Bb]ig[- ]?(?=O ?\()": "",
    r"∪|\\cup|(?<=[)\]]) ?[Uu] ?(?=[(\[])|\b(?:OR|oder|ou)\b|或者?": " or ",
    r"&&?|\b(?:AND|und|et)\b|[且和]": " and ",
    r"\b[a-z] ?(?:∈|\\in\b)": "",
    r"_\{(\w)\}": r"_\1",
    rf"\\({FUNCTIONS})": r" \1",
    r"\\([{}])": r"\1",
    r"\{ ?([a-z]) ?[|:] ?": r"{\1:",
    r"\](?=[^\[\]]+;[^\[\]]+[\[\]]$)": "(",
    r"\[$": ")",
    r"[⟨〈]|\\langle|^<(?=[^<>]+,[^<>]+>$)": "(",
    r"[⟩〉]|\\rangle|>$": ")",
    r"(?<![\w.^/])(\d+) +(\d+/\d+)": r"(\1+\2)",
    # The name of a function or a derivative is only a label for the right-hand side.
    r"\b(?:[fgh]'*(?:\^\(?-1\)?)?\([a-z]\)|d[a-z]/d[a-z]|y'+) ?=": "y =",
}


class Node(NamedTuple):
    """A number, a name, or an operator with its operands. `a - b` is `a + neg(b)`, and `a/b` `a * inv(b)`."""

    kind: str
    parts: tuple["Node", ...] = ()
    text: str = ""

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def variables(self) -> frozenset[str]:
        return frozenset(node.text for node in self.walk() if node.kind == "name").difference(CONSTANTS)

    @property
    def is_scalar(self) -> bool:
        return not any(node.kind in ("or", "and", "brackets", *RELATIONS) for node in self.walk())


class ParseError(Exception):
    """The text is not mathematics."""


def normalized(text: str) -> str:
    """The text with Unicode signs and simple LaTeX spelled as `parse` reads them."""
    names = "|".join(_GREEK)
    text = re.sub(rf"(?ia)\\?\b({names})\b", _greek_letter, plain_signs(text))
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    return re.sub(r"\\[dt]?frac", "⁄", text).strip()


def _greek_letter(name: re.Match[str]) -> str:
    letter = _GREEK[name[1].lower()]
    return letter if name[1].islower() else letter.upper()


def parse(text: str) -> Node:
    """The tree of a normalized text. `±` gives two alternatives."""
    if len(text) > MOST_CHARACTERS:
        raise TooLargeError
    if "±" in text:
        trees = [parse(text.replace("±", sign)) for sign in "+-"]
        return _joined(
            "or", [part for tree in trees for part in (tree.parts if tree.kind == "or" else [tree])]
        )
    parser = _Parser(_TOKEN.findall(text)[::-1])
    tree = parser.statements()
    if parser.tokens:
        raise ParseError
    return tree


def _joined(kind: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node(kind, tuple(parts))


def _is_function(token: str) -> bool:
    return bool(re.fullmatch(FUNCTIONS, token.lower()))


def _is_name(token: str) -> bool:
    return bool(re.fullmatch(rf"{LETTER}(?:_\w|\d)?|∞", token))


def _is_number(token: str) -> bool:
    return bool(re.fullmatch(r"[0-9]*\.?[0-9]+", token))


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        """Those that are still to be read, the next one last."""
        self.depth = 0
        self.in_bars = False

    @property
    def next(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self, *tokens: str) -> str:
        return self.tokens.pop() if self.next in tokens else ""

    def expect(self, *tokens: str) -> str:
        if self.next not in tokens:
            raise ParseError
        return self.tokens.pop()

    def statements(self) -> Node:
        parts, kind = [self.relation()], "and"
        while self.next in (",", ";", "and", "or"):
            self.take(",", ";")
            if self.take("and", "or") == "or":
                kind = "or"
            parts.append(self.relation())
        return _joined(kind, parts)

    def relation(self) -> Node:
        sides, signs = [self.sum()], []
        while sign := self.take(*RELATIONS):
            signs.append(sign)
            sides.append(self.sum())
        if not signs:
            return sides[0]
        if set(signs) == {"="}:
            # What stands between the ends of `x = 10/2 = 5` is working.
            return Node("=", (sides[0], sides[-1]))
        return _joined("and", [Node(sign, (sides[at], sides[at + 1])) for at, sign in enumerate(signs)])

    def sum(self) -> Node:
        terms = [self.product()]
        while self.next in ("+", "-"):
            terms.append(self.product())
        return _joined("+", terms)

    def product(self) -> Node:
        factors = [self.signed()]
        while True:
            if self.take("/"):
                factors.append(Node("inv", (self.signed(),)))
            elif self.take("*") or self.starts_factor(after=factors[-1]):
                factors.append(self.signed())
            else:
                return _joined("*", factors)

    def starts_factor(self, after: Node) -> bool:
        if _is_number(self.next):
            return after.kind == "+"
        opens = self.next in ("(", "[", "⁄") or (self.next == "|" and not self.in_bars)
        return opens or _is_name(self.next) or _is_function(self.next)

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise TooLargeError
        if sign := self.take("+", "-"):
            tree = Node("neg", (self.signed(),)) if sign == "-" else self.signed()
        else:
            tree = self.atom()
            if self.take("!"):
                tree = Node("factorial", (tree,))
            if self.take("^"):
                tree = Node("^", (tree, self.exponent()))
        self.depth -= 1
        return tree

    def exponent(self) -> Node:
        return self.group() if self.next == "{" else self.signed()

    def group(self) -> Node:
        """An argument of LaTeX, in braces."""
        self.expect("{")
        tree = self.sum()
        self.expect("}")
        return tree

    def atom(self) -> Node:
        token = self.tokens.pop() if self.tokens else ""
        if _is_number(token):
            return Node("number", text=token)
        if _is_function(token):
            return self.function(token.lower())
        if _is_name(token):
            return Node("name", text=token.replace("_", ""))
        if token == "⁄":
            return Node("*", (self.group(), Node("inv", (self.group(),))))
        if token == "|":
            outer, self.in_bars = self.in_bars, True
            tree = self.sum()
            self.in_bars = outer
            self.expect("|")
            return Node("abs", (tree,))
        if token in ("(", "[", "{"):
            return self.brackets(token)
        raise ParseError

    def brackets(self, opening: str) -> Node:
        """A grouped expression, or else a point, vector, interval or set, with its brackets as `text`."""
        members = [] if opening + self.next == "{}" else [self.relation()]
        if opening == "{" and self.take(":"):
            members = [self.statements()]
        while self.take(",", ";"):
            members.append(self.relation())
        pair = opening + (self.expect("}") if opening == "{" else self.expect(")", "]"))
        if len(members) == 1 and (pair in ("()", "[]") or not members[0].is_scalar):
            return members[0]
        return Node("brackets", tuple(members), pair)

    def function(self, name: str) -> Node:
        base = power = None
        if name == "log" and (self.take("_") or (_is_number(self.next) and self.tokens[-2:-1] == ["("])):
            base = self.group() if self.next == "{" else self.leaf()
        if self.take("^"):
            power = self.exponent()
        tree = Node(name, (self.argument(is_root=name in ("sqrt", "cbrt")),))
        if base:
            return Node("*", (Node("ln", tree.parts), Node("inv", (Node("ln", (base,)),))))
        if power == Node("neg", (Node("number", text="1"),)) and name in ("sin", "cos", "tan"):
            return Node(f"arc{name}", tree.parts)
        return Node("^", (tree, power)) if power else tree

    def leaf(self) -> Node:
        if not (_is_number(self.next) or _is_name(self.next)):
            raise ParseError
        return self.atom()

    def argument(self, is_root: bool) -> Node:
        """`sin 2x` is `sin(2x)`, but `√2x` is `x√2`."""
        if self.next == "{":
            return self.group()
        if self.next == "(":
            return self.atom()
        factors = [self.signed()]
        while not is_root and _is_name(self.next):
            factors.append(self.signed())
        return _joined("*", factors)
