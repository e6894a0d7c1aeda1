"""Word similarity: backends on Cilin, WordNet, vectors and characters, their blends, and rated pairs."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.words import blend, characters, hybrid, pairs
from rtefw_plugins.words.cilin import measures
from rtefw_plugins.words.encoder import EncoderCosine
from rtefw_plugins.words.vectors import embedding, retrofit, spacy_vectors
from rtefw_plugins.words.wordnet import WordNetSimilarity


@hookimpl
def rtefw_register(register: Register) -> None:
    register(
        measures.CilinDepth,
        measures.CilinTian,
        measures.CilinZhu,
        measures.CilinChen,
        measures.CilinPeng,
        measures.CilinCharacters,
        embedding.EmbeddingCosine,
        EncoderCosine,
        retrofit.RetrofittedCosine,
        WordNetSimilarity,
        characters.CharacterOverlap,
        characters.Polarity,
        hybrid.RlHybrid,
        blend.SimilarityBlend,
        pairs.WordPairs,
        measures.CILIN,
        spacy_vectors.SPACY_ZH,
        pairs.WORD_PAIRS,
    )
