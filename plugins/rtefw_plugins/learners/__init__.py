"""Classifiers and regressors."""

from rtefw.plugin import Register, hookimpl


@hookimpl
def rtefw_register(register: Register) -> None:
    register()
