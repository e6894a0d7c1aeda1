"""Learning from answers that are already graded."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.peers import graded, related


@hookimpl
def rtefw_register(register: Register) -> None:
    register(graded.GradedPeers, related.RelatedPeers)
