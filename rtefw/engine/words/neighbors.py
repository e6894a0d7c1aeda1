"""The words that are worth scoring in a search for a word's neighbours."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from rtefw.engine.model.model import Model
from rtefw.engine.words.loading import THESAURUS_MODEL, thesaurus_measure
from rtefw.errors import RtefwError
from rtefw.plugin import Plugin, Similarity

_SHORTEST_LIST = 100
_CANDIDATES_PER_NEIGHBOR = 4


def candidates(model: Model, word: str, count: int) -> Sequence[str]:
    """The other words of the model's thesaurus or, without one, of its backends.

    Where a backend is slow, they are cut to those with the highest sum of the quick backends' scores.
    """
    measure = thesaurus_measure(model)
    listing = [measure] if measure else [it for it in model.extractors.values() if isinstance(it, Similarity)]
    words = [it for it in dict.fromkeys(chain.from_iterable(it.vocabulary() for it in listing)) if it != word]
    if not words:
        raise RtefwError(
            f"This model has no list of words to search. Use one with a thesaurus, such as {THESAURUS_MODEL}."
        )
    guides = [
        plugin
        for plugin in dict.fromkeys([measure, *model.plugins()])
        if isinstance(plugin, Similarity) and not plugin.learns_from and not _is_slow(plugin)
    ]
    if not guides or not any(map(_is_slow, model.extractors.values())):
        return words
    promise = np.nansum([guide.score([word] * len(words), words) for guide in guides], axis=0)
    length = max(_SHORTEST_LIST, _CANDIDATES_PER_NEIGHBOR * count)
    return [words[row] for row in np.argsort(-promise, kind="stable")[:length].tolist()]


def _is_slow(plugin: Plugin) -> bool:
    """Whether it runs a heavy library, as an encoder does for every new word."""
    return any(part.requires for part in plugin.parts())
