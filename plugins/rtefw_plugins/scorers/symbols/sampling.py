"""The values of expressions in floating point, where every operation takes constant time."""

import cmath
import math
import random
from collections.abc import Callable, Iterable, Mapping

from rtefw_plugins.scorers.symbols.notation import TooLargeError
from rtefw_plugins.scorers.symbols.parser import Node

EXACT = 1e-10
"""The relative difference that rounding in floating point may cause."""

_CONSTANTS = {"π": math.pi, "e": math.e, "i": 1j, "∞": math.inf}
_FUNCTIONS: dict[str, Callable[[complex], complex]] = {
    **{name: getattr(cmath, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "sqrt", "exp")},
    **{f"arc{name}": getattr(cmath, f"a{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **dict.fromkeys(("csc", "cosec"), lambda value: 1 / cmath.sin(value)),
    **dict.fromkeys(("log", "lg"), cmath.log10),
    "ln": cmath.log,
    "sec": lambda value: 1 / cmath.cos(value),
    "cot": lambda value: 1 / cmath.tan(value),
    "cbrt": lambda value: math.cbrt(value.real),
    "abs": abs,
    "factorial": lambda value: math.gamma(value.real + 1),
    # Subtraction keeps the imaginary zero positive, and so `sqrt(-1)` on the principal branch.
    "neg": lambda value: 0 - value,
    "inv": lambda value: 1 / value,
}


def points(variables: Iterable[str], *, signed: bool = False) -> list[dict[str, complex]]:
    """The same irregular points on every call. They are positive, unless `signed`."""
    generator, names = random.Random(0), sorted(variables)
    signs = (-1, 1) if signed else (1,)
    return [
        {name: generator.choice(signs) * scale * generator.uniform(0.5, 1) for name in names}
        for scale in (0.3, 0.6, 0.9, 1.3, 1.9, 2.7, 3.5, 5, 8, 13, 30, 110)
    ]


def value_at(tree: Node, point: Mapping[str, complex]) -> complex:
    """The value of a scalar expression, or NaN where it has none or overflows."""
    try:
        return _value(tree, point)
    except (ArithmeticError, ValueError):
        return cmath.nan


def check_size(tree: Node) -> None:
    """Raise `TooLargeError` if a part of the tree overflows even where its variables are small."""
    if not tree.is_scalar:
        for part in tree.parts:
            check_size(part)
        return
    try:
        _value(tree, points(tree.variables)[0])
    except OverflowError:
        raise TooLargeError from None
    except (ZeroDivisionError, ValueError):
        pass


def _value(tree: Node, point: Mapping[str, complex]) -> complex:
    if tree.kind == "number":
        return float(tree.text)
    if tree.kind == "name":
        return _CONSTANTS.get(tree.text) or point[tree.text]
    values = [_value(part, point) for part in tree.parts]
    if tree.kind == "+":
        value = sum(values)
        # What is left when terms cancel is rounding error, to which no relative tolerance applies.
        value = 0.0 if abs(value) < 1e-14 * max(map(abs, values)) else value
    elif tree.kind == "*":
        value = math.prod(values)
    elif tree.kind == "^":
        value = values[0] ** values[1]
    else:
        value = _FUNCTIONS[tree.kind](values[0])
    if not cmath.isfinite(value) and all(map(cmath.isfinite, values)):
        raise OverflowError
    return value


def is_close(first: complex, second: complex, tolerance: float = EXACT) -> bool:
    return cmath.isclose(first, second, rel_tol=tolerance, abs_tol=0 if first and second else 1e-14)


def agree(first: Node, second: Node, tolerance: float = EXACT, *, signed: bool = False) -> bool:
    """Whether two expressions have the same value at each point where both have one.

    With `signed`, complex values are left out, so that `ln(x^2)` agrees with `2 ln x`.
    """
    sample = points(first.variables | second.variables, signed=signed)
    pairs = [(value_at(first, point), value_at(second, point)) for point in sample]
    pairs = [
        pair for pair in pairs if not any(cmath.isnan(value) or (signed and value.imag) for value in pair)
    ]
    return (signed or bool(pairs)) and all(is_close(*pair, tolerance) for pair in pairs)


def ratio(first: Node, second: Node) -> complex:
    """The constant by which the second expression must be multiplied to give the first, or else 0."""
    quotient = Node("*", (first, Node("inv", (second,))))
    values = [value_at(quotient, point) for point in points(quotient.variables)]
    values = [value for value in values if not cmath.isnan(value)]
    return values[0] if values and all(is_close(value, values[0], 1e-8) for value in values) else 0
