"""Whether two trees mean the same: expressions, equations, inequalities, points, intervals and sets."""

import cmath
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rtefw_plugins.scorers.symbols import polynomials
from rtefw_plugins.scorers.symbols.parser import CONSTANTS, RELATIONS, Node
from rtefw_plugins.scorers.symbols.sampling import EXACT, agree, is_close, points, ratio, value_at

INEQUALITIES = RELATIONS[1:]
_HOLDS = dict(
    zip(
        RELATIONS, (operator.eq, operator.lt, operator.le, operator.gt, operator.ge, operator.ne), strict=True
    )
)
_MOST_PAIRS = 3000
"""Of a node of one list with a node of the other, since each member is tried against each."""

Verdict = bool | None
"""`None` where it cannot be decided."""


def members(tree: Node) -> tuple[Node, ...]:
    """The members of a list or a set. Anything else is its own only member."""
    return tree.parts if tree.kind in ("or", "and") or tree.text == "{}" else (tree,)


def subject(relation: Node) -> tuple[str, Node] | None:
    """The name that stands alone on one side of a relation, and the other side."""
    if relation.kind in RELATIONS:
        for name, other in (relation.parts, relation.parts[::-1]):
            if name.kind == "name" and name.text not in ("π", "∞") and name not in other.walk():
                return name.text, other
    return None


def has_inequality(tree: Node) -> bool:
    return any(node.kind in INEQUALITIES for node in tree.walk())


def difference(first: Node, second: Node) -> Node:
    return Node("+", (first, Node("neg", (second,))))


@dataclass(frozen=True)
class Equivalence:
    tolerance: float = EXACT

    def same(self, first: Node, second: Node) -> Verdict:
        if first == second:
            return True
        if first.is_scalar and second.is_scalar:
            return self._same_expression(first, second)
        if _are_long_lists(first, second):
            return None
        if (has_inequality(first) or has_inequality(second)) and len(first.variables | second.variables) == 1:
            return self._same_solutions(first, second)
        if _is_ordered(first) or _is_ordered(second):
            return self._same_components(first, second)
        if _is_system(first) and second.kind == "and" and all(part.is_scalar for part in second.parts):
            return self._same_components(Node("brackets", second.parts, "()"), first)
        if members(first) != (first,) or members(second) != (second,):
            return _every([*self.found(first, second), *self.found(second, first)])
        if first.kind in RELATIONS and second.kind in RELATIONS:
            return self._same_relation(first, second)
        return self._same_value(first, second)

    def found(self, sought: Node, among: Node) -> list[Verdict]:
        """For each member of one list, whether the other has it."""
        if _are_long_lists(sought, among):
            return [None]
        return [_some([self.same(member, other) for other in members(among)]) for member in members(sought)]

    def _same_expression(self, first: Node, second: Node) -> Verdict:
        gap = difference(first, second)
        has_constants = any(node.text in CONSTANTS for node in gap.walk())
        if gap.variables and self.tolerance == EXACT:
            is_zero = polynomials.is_zero(gap)
            if is_zero or (is_zero is False and not has_constants):
                return is_zero
        if not agree(first, second, self.tolerance):
            return False
        return agree(first, second, self.tolerance, signed=True) or None

    def _same_value(self, first: Node, second: Node) -> Verdict:
        """An equation against a bare expression, as `y = 2x` against `2x`."""
        equation, value = (first, second) if first.kind == "=" else (second, first)
        if equation.kind != "=" or not value.is_scalar:
            return False if value.is_scalar else None
        if solved := subject(equation):
            return self.same(solved[1], value)
        return None if any(self.same(side, value) for side in equation.parts) else False

    def _same_components(self, first: Node, second: Node) -> Verdict:
        ordered, other = (first, second) if _is_ordered(first) else (second, first)
        if other.kind == "=" and (solved := subject(other)):
            return self.same(ordered, solved[1])
        parts = other.parts
        if other.kind == "and":
            # `y = 6, x = 2` is the point (2, 6).
            parts = tuple(sorted(parts, key=lambda part: (subject(part) or ("",))[0]))
        elif other.kind == "or" or other.text == "{}":
            return None if any(self.found(ordered, other)) or not parts or parts[0].is_scalar else False
        elif other.kind != "brackets":
            return None if other.variables else False
        if len(parts) != len(ordered.parts):
            return None if any(map(_is_ordered, parts)) else False
        verdict = _every([self.same(*pair) for pair in zip(ordered.parts, parts, strict=True)])
        if verdict and other.kind == "brackets" and other.text != ordered.text:
            # Round and square brackets make the same vector, but not the same interval.
            return None if {other.text, ordered.text} == {"()", "[]"} else False
        return verdict

    def _same_relation(self, first: Node, second: Node) -> Verdict:
        if not all(side.is_scalar for side in (*first.parts, *second.parts)):
            return _every([self.same(*pair) for pair in zip(first.parts, second.parts, strict=True)])
        one, other = subject(first), subject(second)
        if first.kind == second.kind == "=" and one and other and _is_same_unknown(one[0], other[0]):
            return self.same(one[1], other[1])
        gaps = difference(*first.parts), difference(*second.parts)
        factor = ratio(*gaps).real
        if has_inequality(first) or has_inequality(second):
            turned = second.kind.translate(str.maketrans("<>", "><"))
            return bool(factor) and first.kind == (second.kind if factor > 0 else turned)
        if factor or polynomials.have_same_zeros(*gaps):
            return True
        implications = [self._implies(first, second), self._implies(second, first)]
        return all(implications) or (None if any(implications) else False)

    def _implies(self, solved: Node, equation: Node) -> bool:
        """Whether an equation holds when the subject of another is put into it."""
        if not (found := subject(solved)):
            return False
        name, value = found
        sample = points(solved.variables | equation.variables)[:6]
        sample = [point | {name: value_at(value, point)} for point in sample]
        left, right = equation.parts
        return all(is_close(value_at(left, point), value_at(right, point), 1e-8) for point in sample)

    def _same_solutions(self, first: Node, second: Node) -> Verdict:
        """Conditions on one variable can change truth only at their critical points."""
        (variable,) = first.variables | second.variables
        first, second = (_as_condition(tree, Node("name", text=variable)) for tree in (first, second))
        bounds: list[float] = []
        for node in (*first.walk(), *second.walk()):
            if node.kind in RELATIONS:
                if (found := _critical_points(node)) is None:
                    return None
                bounds += filter(cmath.isfinite, found)
        bounds = sorted(set(bounds)) or [0]
        reach = 1 + max(map(abs, bounds))
        tests = [*bounds, *((low + high) / 2 for low, high in pairwise(bounds)), -2 * reach, 2 * reach]
        truths = [[self._holds(tree, {variable: test}) for test in tests] for tree in (first, second)]
        if truths[0] == truths[1]:
            return True
        # People write "x < 1 and x > 3" for the union.
        is_empty = second.kind == "and" and not any(truths[1])
        return None if is_empty and self._same_solutions(first, second._replace(kind="or")) else False

    def _holds(self, condition: Node, point: dict[str, float]) -> bool:
        if condition.kind in ("and", "or"):
            return (all if condition.kind == "and" else any)(
                self._holds(part, point) for part in condition.parts
            )
        left, right = (value_at(side, point).real for side in condition.parts)
        is_equal = cmath.isclose(left, right, rel_tol=self.tolerance, abs_tol=1e-12)
        return _HOLDS[condition.kind](left, left if is_equal else right)


def _as_condition(tree: Node, variable: Node) -> Node:
    """The tree with its intervals, sets and bare values as relations on the variable."""
    if tree.kind in RELATIONS:
        return tree
    if members(tree) != (tree,):
        parts = tuple(_as_condition(part, variable) for part in tree.parts)
        is_union = tree.kind != "and" or not all(map(has_inequality, tree.parts))
        return Node("or" if is_union else "and", parts)
    if tree.kind == "brackets" and len(tree.parts) == 2:
        lower = Node("<=" if tree.text[0] == "[" else "<", (tree.parts[0], variable))
        return Node("and", (lower, Node("<=" if tree.text[1] == "]" else "<", (variable, tree.parts[1]))))
    return Node("=", (variable, tree))


def _critical_points(relation: Node) -> list[float] | None:
    if not all(side.is_scalar for side in relation.parts):
        return None
    if (solved := subject(relation)) and not solved[1].variables:
        return [value_at(solved[1], {}).real]
    return polynomials.critical_points(difference(*relation.parts))


def _are_long_lists(first: Node, second: Node) -> bool:
    sizes = [len(list(tree.walk())) for tree in (first, second)]
    return len(members(first)) * len(members(second)) > 4 and sizes[0] * sizes[1] > _MOST_PAIRS


def _is_ordered(tree: Node) -> bool:
    return tree.kind == "brackets" and tree.text != "{}"


def _is_system(tree: Node) -> bool:
    """Whether it gives the values of several unknowns."""
    return tree.kind == "and" and len({found[0][0] for found in map(subject, tree.parts) if found}) > 1


def _is_same_unknown(first: str, second: str) -> bool:
    """The roots of an equation in `x` may be called `x1` and `x2`."""
    return first == second or first == second[0] or second == first[0]


def _every(verdicts: Sequence[Verdict]) -> Verdict:
    return False if False in verdicts else None if None in verdicts else True


def _some(verdicts: Sequence[Verdict]) -> Verdict:
    return True if True in verdicts else None if None in verdicts else False
