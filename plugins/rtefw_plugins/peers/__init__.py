"""Learning from answers that are already graded."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.peers.extractors import GradedPeers, RelatedPeers


@hookimpl
def rtefw_register(register: Register) -> None:
    register(GradedPeers, RelatedPeers)
