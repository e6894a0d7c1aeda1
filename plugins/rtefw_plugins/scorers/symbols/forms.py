"""Whether an answer that is equivalent to the reference is also in the form that the question wants."""

import re
from collections import Counter
from collections.abc import Sequence

from rtefw.plugin import Credit
from rtefw_plugins.scorers.symbols import polynomials
from rtefw_plugins.scorers.symbols.equivalence import Equivalence, has_inequality, members, subject
from rtefw_plugins.scorers.symbols.notation import doubted, right, wrong
from rtefw_plugins.scorers.symbols.parser import RELATIONS, Node

ASKS_FOR_FORM = re.compile(
    r"fa[ck]?tori[sz]|\bfactor\b|expand|simpli?[fe]|multiply out|rationali[sz]|complet\w+ the square|\bform\b"
    r"|as a (?:single|product|power)|lowest terms|développ|desarroll|vereinfach|因式|展开|化简",
    re.IGNORECASE,
)
_ASKS_FOR_SUBJECT = re.compile(r"subject|in terms of|rearrang|solve|\bform\b|express\b|表示", re.IGNORECASE)


def judge_form(reference: Node, answer: Node, question: str, given: Sequence[Node]) -> Credit:
    """The verdict on an equivalent answer. `given` are the expressions in the question."""
    if _written(answer) == _written(reference):
        return right()
    # A question that holds an equivalent of its answer asks for a rewriting, in whatever language.
    originals = [tree for tree in given if Equivalence().same(reference, tree)]
    if _written(answer) in map(_written, originals):
        return wrong("It is the question's own expression.")
    if _is_solved(reference) and not _is_solved(answer):
        return doubted(0, "It is equivalent to the reference, but is not solved.")
    if reference.kind == "=" and not _is_solved(reference) and _is_solved(answer):
        return doubted(0, "It gives a solution, where the reference is an equation.")
    wanted, found = subject(reference), subject(answer)
    if reference.kind == "=" and wanted and wanted[1].variables:
        if answer.is_scalar and "equation" in question.lower():
            return doubted(1, "It is only one side of the equation.")
        keeps_subject = answer.is_scalar or Node("name", text=wanted[0]) in answer.parts
        if not keeps_subject and (originals or _ASKS_FOR_SUBJECT.search(question)):
            return doubted(0, f"It is equivalent to the reference, but {wanted[0]} is not its subject.")
    if ASKS_FOR_FORM.search(question) or any(tree.is_scalar for tree in originals):
        reference = wanted[1] if wanted and reference.kind == "=" else reference
        answer = found[1] if found and answer.kind == "=" and reference.is_scalar else answer
        if not _has_form_of(reference, answer):
            return doubted(0, "It is equivalent to the reference, but may not be in the form asked for.")
    return right("It is equivalent to the reference.")


def _is_solved(tree: Node) -> bool:
    """Whether it only states values or bounds, with no arithmetic on an unknown."""
    if tree.kind in RELATIONS:
        solved = subject(tree)
        return solved is not None and not solved[1].variables
    if members(tree) != (tree,) or has_inequality(tree):
        return all(map(_is_solved, tree.parts))
    return not tree.variables


def _has_form_of(reference: Node, answer: Node) -> bool:
    factors = _bracketed_factors(reference)
    # A quotient may hold factors that cancel, so it must be written as the reference is.
    has_quotient = any(node.kind == "inv" for node in answer.walk())
    if factors and not has_quotient and all(map(polynomials.is_irreducible, factors)):
        return answer.kind != "+" and all(map(_is_finished_factor, _bracketed_factors(answer) or [answer]))
    brackets = [sum(len(_bracketed_factors(term)) for term in _terms(tree)) for tree in (reference, answer)]
    return _leaves(answer) == _leaves(reference) and brackets[0] == brackets[1]


def _is_finished_factor(factor: Node) -> bool:
    found = polynomials.quotients(factor)
    return (
        found is not None and len(found[0][0]) == len(_terms(factor)) and polynomials.is_irreducible(factor)
    )


def _terms(tree: Node) -> tuple[Node, ...]:
    return tree.parts if tree.kind == "+" else (tree,)


def _bracketed_factors(tree: Node) -> list[Node]:
    """The sums that are multiplied together, as `x + 1` and `x - 2` in `3(x + 1)(x - 2)^2`."""
    if tree.kind not in ("*", "^", "neg", "inv"):
        return []
    parts = tree.parts[:1] if tree.kind == "^" else tree.parts
    return [factor for part in parts for factor in ([part] if part.kind == "+" else _bracketed_factors(part))]


def _leaves(tree: Node) -> Counter[str]:
    """The numbers and names that are written. The 1 of `1/x` or `1x` makes no other form."""
    return Counter(node.text for node in tree.walk() if not node.parts and node.text != "1")


def _written(tree: Node) -> str:
    """The tree as text, with the terms of sums and products in one order."""
    parts = [_written(part) for part in tree.parts]
    return f"{tree.kind}{tree.text}({','.join(sorted(parts) if tree.kind in ('+', '*', '=') else parts)})"
