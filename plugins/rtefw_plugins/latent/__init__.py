"""Latent semantics: Guo and Diab's weighted matrix factorisation, and two baselines on the same corpora."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.language.wordnet import WORDNET
from rtefw_plugins.latent import brown, extractors, wiktionary


@hookimpl
def rtefw_register(register: Register) -> None:
    register(extractors.LatentWmf, extractors.TfidfCosine, extractors.Lsa)
    register(WORDNET, brown.RESOURCE, wiktionary.RESOURCE)
