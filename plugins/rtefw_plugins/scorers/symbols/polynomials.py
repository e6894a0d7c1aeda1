"""Exact algebra on quotients of polynomials, through SymPy.

SymPy cannot be interrupted in a thread, so it is given only work whose size is known to be small: sparse
polynomials, built from the tree and measured before each product. Its general expressions are not used,
since even to make one may take any time.
"""

from fractions import Fraction
from typing import Any

from rtefw_plugins.scorers.symbols.notation import TooLargeError
from rtefw_plugins.scorers.symbols.parser import Node

_MOST_PRODUCTS = 1500
"""Of one term with another, in one multiplication."""
_MOST_DEGREE = 40
_MOST_BITS = 256
_MOST_TO_FACTOR = 8
"""The highest degree at which roots and factors are sought."""

Polynomial = Any
Quotient = tuple[Polynomial, Polynomial]


class _NotRationalError(Exception):
    pass


def quotients(*trees: Node) -> list[Quotient] | None:
    """The numerator and denominator of each tree, or `None` if one is not a small rational function."""
    from sympy import QQ, Symbol
    from sympy.polys.rings import PolyRing

    names = sorted({node.text for tree in trees for node in tree.walk() if node.kind == "name"}) or ["x"]
    ring = PolyRing([Symbol(name) for name in names], QQ)
    try:
        return [_quotient(tree, ring, dict(zip(names, ring.gens, strict=True))) for tree in trees]
    except (_NotRationalError, TooLargeError):
        return None


def is_zero(tree: Node) -> bool | None:
    """Whether it is identically zero, or `None` if that cannot be worked out exactly."""
    found = quotients(tree)
    return None if found is None else not found[0][0]


def have_same_zeros(first: Node, second: Node) -> bool:
    """Whether the numerators of two expressions are multiples of each other, as in `a/b - c` and `a - bc`."""
    found = quotients(first, second)
    return found is not None and bool(found[0][0]) and found[0][0].monic() == found[1][0].monic()


def critical_points(tree: Node) -> list[float] | None:
    """The real zeros and poles of a rational function of one variable, or `None` if it is not one."""
    from sympy import QQ

    found = quotients(tree)
    if not found or found[0][0].ring.ngens > 1 or max(map(_degree, found[0])) > _MOST_TO_FACTOR:
        return None
    if max(map(_bits, found[0])) > 32:
        return None
    return [
        float(low + high) / 2
        for polynomial in found[0]
        if _degree(polynomial)
        for (low, high), _ in polynomial.ring.dup_isolate_real_roots(polynomial, eps=QQ(1, 10**16), fast=True)
    ]


def is_irreducible(tree: Node) -> bool:
    """Whether it is a polynomial from which neither a whole number nor a polynomial can be taken out."""
    found = quotients(tree)
    if not found or found[0][1] != 1:
        return False
    polynomial = found[0][0]
    if _degree(polynomial) * polynomial.ring.ngens > 2 * _MOST_TO_FACTOR or _bits(polynomial) > 32:
        return False
    content, factors = polynomial.factor_list()
    return abs(content) == 1 and sum(power for _, power in factors) == 1


def _quotient(tree: Node, ring: Any, generators: dict[str, Polynomial]) -> Quotient:
    if tree.kind == "number":
        number = Fraction(tree.text)
        return ring(number.numerator), ring(number.denominator)
    if tree.kind == "name":
        return generators[tree.text], ring.one
    if tree.kind not in ("+", "*", "^", "neg", "inv"):
        raise _NotRationalError
    (top, bottom), *others = (_quotient(part, ring, generators) for part in tree.parts)
    if tree.kind == "neg":
        top = -top
    elif tree.kind == "inv":
        top, bottom = bottom, top
    elif tree.kind == "^":
        top, bottom = _power((top, bottom), others[0])
    else:
        for numerator, denominator in others:
            if tree.kind == "+":
                top = _times(top, denominator) + _times(numerator, bottom)
            else:
                top = _times(top, numerator)
            bottom = _times(bottom, denominator)
    if not bottom:
        raise _NotRationalError
    return top, bottom


def _power(base: Quotient, exponent: Quotient) -> Quotient:
    if any(map(_degree, exponent)):
        raise _NotRationalError
    count = exponent[0].LC / exponent[1].LC
    if count.denominator != 1 or abs(count) > _MOST_DEGREE:
        raise _NotRationalError
    top = bottom = base[0].ring.one
    for _ in range(abs(count.numerator)):
        top, bottom = _times(top, base[0]), _times(bottom, base[1])
    return (top, bottom) if count > 0 else (bottom, top)


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    if (
        len(first) * len(second) > _MOST_PRODUCTS
        or _degree(first) + _degree(second) > _MOST_DEGREE
        or _bits(first) + _bits(second) > _MOST_BITS
    ):
        raise TooLargeError
    return first * second


def _degree(polynomial: Polynomial) -> int:
    return max(map(sum, polynomial), default=0)


def _bits(polynomial: Polynomial) -> int:
    return max((coefficient.numerator.bit_length() for coefficient in polynomial.values()), default=0)
