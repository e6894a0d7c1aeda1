"""Learning from answers to the same question that are already graded."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.peers import graded


@hookimpl
def rtefw_register(register: Register) -> None:
    register(graded.GradedPeers)
