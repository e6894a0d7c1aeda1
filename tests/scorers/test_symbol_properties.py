"""Seeded properties of the parsers of algebra and chemistry, against oracles that share no code with them."""

import random
from fractions import Fraction

import pytest
import sympy

from rtefw.plugin import RubricItem
from rtefw_plugins.scorers.symbols import parser
from rtefw_plugins.scorers.symbols.equivalence import Equivalence
from rtefw_plugins.scorers.symbols.expression import Expression
from rtefw_plugins.scorers.symbols.sampling import value_at

X, Y = sympy.symbols("x y")


def read(text):
    return parser.parse(parser.normalized(text))


def credit(reference, answer, question="Work it out."):
    return Expression().score(RubricItem((reference,), kind="expression"), question, [answer], None)[0]


def is_accepted(*texts):
    found = credit(*texts)
    return found.share == 1 and not found.doubt


def random_expression(generator, depth):
    if not depth:
        return generator.choice([X, Y, sympy.Integer(generator.randint(2, 9))])
    left, right = (random_expression(generator, generator.randrange(depth)) for _ in range(2))
    return generator.choice([left + right, left - right, left * right, left / (right**2 + 1), left**2, -left])


def as_typed(expression, generator):
    text = str(expression).replace("**2", generator.choice(["²", "^2", "**2"])).replace("**", "^")
    text = text.replace("*", generator.choice(["", " ", "×", "·"])).replace("/", generator.choice("/÷"))
    return text.replace("-", generator.choice("-−"))


def test_what_sympy_prints_is_read_with_the_value_that_sympy_gives():
    generator = random.Random(1)
    for _ in range(150):
        expression = random_expression(generator, 4)
        expression = generator.choice([expression, sympy.sin(expression) * X, sympy.sqrt(expression**2 + 1)])
        expected = pytest.approx(complex(expression.subs({X: 0.7, Y: -1.3})))
        for text in (as_typed(expression, generator), sympy.latex(expression)):
            assert value_at(read(text), {"x": 0.7, "y": -1.3}) == expected, text


def test_expressions_are_equivalent_just_when_sympy_cancels_their_difference():
    generator = random.Random(2)
    for _ in range(80):
        first = random_expression(generator, 3)
        second = generator.choice([sympy.expand(first), sympy.factor(first), random_expression(generator, 2)])
        trees = [read(as_typed(each, generator)) for each in (first, second)]
        assert Equivalence().same(*trees) == (sympy.cancel(first - second) == 0), (first, second)


def test_inequalities_are_equivalent_just_when_the_same_numbers_satisfy_them():
    generator = random.Random(3)
    grid = [Fraction(step, 4) for step in range(-20, 21)]
    signs = {"<": lambda gap: gap < 0, "≤": lambda gap: gap <= 0, ">": lambda gap: gap > 0}
    verdicts = set()
    for _ in range(200):
        texts, solutions = [], []
        for _ in range(2):
            slope, bound = generator.choice([-2, -1, 1, 2]), generator.randint(-2, 2)
            sign = generator.choice(list(signs))
            texts.append(f"{slope}x {sign} {bound}")
            solutions.append([signs[sign](slope * value - bound) for value in grid])
        verdicts.add(verdict := Equivalence().same(*map(read, texts)))
        assert verdict == (solutions[0] == solutions[1]), texts
    assert verdicts == {True, False}


def test_only_a_full_factorisation_is_accepted():
    generator = random.Random(4)
    for _ in range(25):
        factors = [X + root for root in generator.sample([-5, -3, -2, -1, 1, 2, 4, 7], 3)]
        question = f"Factorise {sympy.expand(sympy.prod(factors))}."
        reference, shuffled = ("".join(f"({each})" for each in order) for order in (factors, factors[::-1]))
        assert is_accepted(reference, shuffled, question)
        assert not is_accepted(
            reference, f"({sympy.expand(factors[0] * factors[1])})({factors[2]})", question
        )
        assert not is_accepted(reference, str(sympy.horner(sympy.expand(sympy.prod(factors)))), question)


def test_a_chemical_equation_survives_respelling_but_no_change_of_a_coefficient():
    generator = random.Random(5)
    species = [
        ("H2O", ""),
        ("Fe", "3+"),
        ("SO4", "2-"),
        ("Ca(OH)2", ""),
        ("Na", "+"),
        ("NO3", "-"),
        ("CO", ""),
    ]
    lower, upper = str.maketrans("234", "₂₃₄"), str.maketrans("23+-", "²³⁺⁻")

    def write(sides):
        spell = generator.choice(
            [str.__add__, lambda formula, charge: formula.translate(lower) + charge.translate(upper)]
        )
        shuffled = [generator.sample(side, len(side)) for side in sides]
        plus, arrow = generator.choice(["+", " + "]), generator.choice([" -> ", "→", " --> "])
        return arrow.join(plus.join(f"{count}{spell(*each)}" for count, each in side) for side in shuffled)

    for _ in range(150):
        terms = [(generator.choice(["", 2, 3]), each) for each in generator.sample(species, 4)]
        reference = write([terms[:2], terms[2:]])
        assert is_accepted(reference, answer := write([terms[:2], terms[2:]])), (reference, answer)
        assert not is_accepted(reference, write([[(5, terms[0][1]), terms[1]], terms[2:]]))


def test_any_string_of_signs_gets_a_verdict():
    generator = random.Random(6)
    pieces = [*"xyneiO0129.,()[]{}|+-*/^=<>!±√²∞ ", "log", "sin", " or ", "\\frac", "H", "Cl", "->", "_"]
    references = ["x + 1", "x > 1", "x = 1 or x = 2", "(1, 2)", "y = 2x", "O(n)", "HCl -> H+ + Cl-", "{1, 2}"]
    for _ in range(1500):
        text = "".join(generator.choices(pieces, k=generator.randint(1, 9)))
        assert 0 <= Expression().recognizes(RubricItem((text,)), text) <= 1
        assert 0 <= credit(generator.choice(references), text).share <= 1
