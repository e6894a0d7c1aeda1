"""Algebra, chemical formulas, genotypes and code."""

from rtefw.plugin import Scorer
from rtefw_plugins.scorers.symbols.expression import Expression

SCORERS: tuple[type[Scorer], ...] = (Expression,)
