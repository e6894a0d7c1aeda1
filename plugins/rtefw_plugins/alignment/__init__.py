"""Sentence features made of word similarities."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.alignment.extractor import Alignment


@hookimpl
def rtefw_register(register: Register) -> None:
    register(Alignment)
