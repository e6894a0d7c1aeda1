"""Latent semantics: Guo and Diab's weighted matrix factorisation, and two baselines on the same corpora."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.language.wordnet import WORDNET
from rtefw_plugins.latent import corpora, extractors


@hookimpl
def rtefw_register(register: Register) -> None:
    register(extractors.LatentWmf, extractors.TfidfCosine, extractors.Lsa)
    register(WORDNET, corpora.BROWN, corpora.WIKTIONARY)
