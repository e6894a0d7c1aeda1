"""Vectors improved with Cilin."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Integers, RtefwError, option
from rtefw_plugins.words.cilin.measures import CilinBackend
from rtefw_plugins.words.encoder import EncoderCosine
from rtefw_plugins.words.spelling import UNKNOWN, look_up
from rtefw_plugins.words.vectors.cosine import VectorBackend, Vectors, unit

_SAMPLE_WORDS = 2000
# Few enough to stay in the processor's cache from one step to the next.
_ROWS_AT_ONCE = 512


class RetrofittedCosine(CilinBackend, VectorBackend):
    """Cosine of vectors that are centred and then drawn towards their words' Cilin groups.

    A few directions, such as how rare a word is, dominate raw vectors. So the mean of 2,000 words spread
    over the thesaurus is subtracted, and their strongest principal directions are flattened. Then, as in one
    step of retrofitting (Faruqui et al. 2015), a word's vector is added to the mean direction of its groups.
    A word outside Cilin keeps its own vector, and a word without one takes its groups'.
    A negative cosine counts as 0.
    """

    name = "retrofitted-cosine"

    vectors: VectorBackend = option(EncoderCosine(), "The backend whose vectors are improved.")
    flatten: int = option(20, "How many principal directions are scaled down to the next one's spread.", ge=0)
    pull: float = option(1.0, "The weight of a word's groups, where its own vector has weight 1.", ge=0)

    def embed(self, words: Sequence[str]) -> Vectors:
        listed, numbers = self.cilin.words, look_up(words, self.cilin.numbers)
        forms = [word if id_ == UNKNOWN else listed[id_] for word, id_ in zip(words, numbers, strict=True)]
        if self.pull:
            self._fill_group_means(numbers[numbers != UNKNOWN])
        vectors = self._whitened(forms)
        for rows in _blocks(vectors):
            block, is_listed = vectors[rows], numbers[rows] != UNKNOWN
            if self.pull:
                senses = self.cilin.memberships[numbers[rows][is_listed]]
                block[is_listed] += self.pull * _unit_or_zero(senses @ self._group_means[0])
            block[:] = unit(block)
        return vectors

    def vocabulary(self) -> Sequence[str]:
        return list(dict.fromkeys(chain(self.cilin.words, self.vectors.vocabulary())))

    def _whitened(self, words: Sequence[str]) -> Vectors:
        """(n_words, width): centred and flattened unit vectors, with zeros for unknown words."""
        mean, directions, shrinkage = self._principal_axes
        vectors = self.vectors.embed(words).reshape(-1, len(mean)) - mean
        for rows in _blocks(vectors):
            centred = vectors[rows]
            centred[:] = _unit_or_zero(centred - (centred @ directions.T * shrinkage) @ directions)
        return vectors

    @cached_property
    def _principal_axes(self) -> tuple[Vectors, Vectors, Vectors]:
        """A sample's mean (width,), top principal axes (n_axes, width), and the share of each to remove."""
        sample = self.vectors.embed(self.cilin.words[:: max(len(self.cilin.words) // _SAMPLE_WORDS, 1)])
        sample = sample[~np.isnan(sample).any(axis=1)].astype(float)
        if len(sample) < 2:
            raise RtefwError(
                f"'{self.name}': '{self.vectors.name}' knows next to none of the words of {self.thesaurus}. "
                "Use vectors in the language of the thesaurus."
            )
        mean = sample.mean(axis=0)
        variances, directions = np.linalg.eigh((sample - mean).T @ (sample - mean))
        # At least half of the directions stay as they are, however few the vectors have.
        count = min(self.flatten, int(np.sum(variances > 1e-9)) // 2)
        strongest = variances[::-1][: count + 1]
        shrinkage = 1 - np.sqrt(strongest[-1] / strongest[:count])
        return mean.astype("f4"), directions.T[::-1][:count].astype("f4"), shrinkage.astype("f4")

    def _fill_group_means(self, words: Integers) -> None:
        """Fill in `_group_means` for the groups of these words."""
        senses = self.cilin.memberships[words]
        means, is_done = self._group_means
        new = np.unique(senses.indices[~is_done[senses.indices]])
        members = self.cilin.memberships[:, new].T.tocsr()
        needed = np.unique(members.indices)
        vectors = self._whitened([self.cilin.words[word] for word in needed.tolist()])
        known = members[:, needed] @ vectors.any(axis=1)
        means[new], is_done[new] = members[:, needed] @ vectors / np.maximum(known, 1)[:, None], True

    @cached_property
    def _group_means(self) -> tuple[Vectors, NDArray[np.bool_]]:
        """(n_groups, width), and which rows are filled. Lazily, as encoding all of Cilin takes minutes."""
        groups = len(self.cilin.groups)
        return np.zeros((groups, len(self._principal_axes[0])), np.float32), np.zeros(groups, bool)


def _blocks(vectors: Vectors) -> list[slice]:
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(vectors), _ROWS_AT_ONCE)]


def _unit_or_zero(vectors: Vectors) -> Vectors:
    scaled = unit(vectors)
    scaled[np.isnan(scaled[:, 0])] = 0
    return scaled
