"""Readers of labelled pairs."""

from rtefw.plugin import Register, hookimpl


@hookimpl
def rtefw_register(register: Register) -> None:
    register()
