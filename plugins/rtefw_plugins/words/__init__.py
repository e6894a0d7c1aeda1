"""Word similarity: backends on Cilin, vectors and characters, ways to combine them, and rated word pairs."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.words import blend, characters, hybrid, pairs
from rtefw_plugins.words.cilin import measures, signals
from rtefw_plugins.words.cilin.backend import CILIN
from rtefw_plugins.words.encoder.backend import EncoderCosine
from rtefw_plugins.words.vectors import embedding, retrofit, spacy_vectors


@hookimpl
def rtefw_register(register: Register) -> None:
    register(
        measures.CilinDepth,
        measures.CilinTian,
        measures.CilinZhu,
        measures.CilinChen,
        measures.CilinPeng,
        signals.CilinSynonyms,
        signals.CilinCharacters,
        embedding.EmbeddingCosine,
        EncoderCosine,
        retrofit.RetrofittedCosine,
        characters.CharacterOverlap,
        characters.Polarity,
        hybrid.RlHybrid,
        blend.SimilarityBlend,
        pairs.WordPairs,
        CILIN,
        spacy_vectors.SPACY_ZH,
        pairs.WORD_PAIRS,
    )
