"""Latent semantics: Guo and Diab's weighted matrix factorisation, and two baselines on the same corpora."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.latent import baselines, brown, wiktionary, wmf, wordnet


@hookimpl
def rtefw_register(register: Register) -> None:
    register(wmf.LatentWmf, baselines.TfidfCosine, baselines.Lsa)
    register(wordnet.RESOURCE, brown.RESOURCE, wiktionary.RESOURCE)
