"""Terms, lists, sequences, and references that make several points."""

from rtefw.plugin import Scorer

SCORERS: tuple[type[Scorer], ...] = ()
