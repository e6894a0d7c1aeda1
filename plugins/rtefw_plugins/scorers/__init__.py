"""Scorers for the kinds of question that need no trained model."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.scorers import symbols, values, words


@hookimpl
def rtefw_register(register: Register) -> None:
    register(*values.SCORERS, *symbols.SCORERS, *words.SCORERS)
