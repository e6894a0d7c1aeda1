"""Algebra, chemical formulas, genotypes and code."""

from rtefw.plugin import Scorer

SCORERS: tuple[type[Scorer], ...] = ()
