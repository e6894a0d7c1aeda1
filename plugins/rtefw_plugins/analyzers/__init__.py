"""Analyzers that need no model."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.analyzers.chinese import Chinese
from rtefw_plugins.analyzers.english import English


@hookimpl
def rtefw_register(register: Register) -> None:
    register(English, Chinese)
