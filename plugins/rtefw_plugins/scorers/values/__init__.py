"""Numbers, quantities, dates and other answers with one right value."""

from rtefw.plugin import Scorer

SCORERS: tuple[type[Scorer], ...] = ()
