"""Numbers, quantities, dates and other answers with one right value."""

from rtefw.plugin import Scorer
from rtefw_plugins.scorers.values.choice import Choice
from rtefw_plugins.scorers.values.date import Date
from rtefw_plugins.scorers.values.exact import Exact
from rtefw_plugins.scorers.values.number import Number
from rtefw_plugins.scorers.values.pattern import Pattern

SCORERS: tuple[type[Scorer], ...] = (Number, Date, Exact, Choice, Pattern)
