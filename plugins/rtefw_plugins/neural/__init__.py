"""Features from pretrained networks. They need the extra `neural`."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.neural.embedding import SentenceEmbedding
from rtefw_plugins.neural.fine_tuned import FineTunedNli
from rtefw_plugins.neural.nli import Nli


@hookimpl
def rtefw_register(register: Register) -> None:
    register(Nli, FineTunedNli, SentenceEmbedding)
