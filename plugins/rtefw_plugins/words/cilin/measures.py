"""The published measures on Cilin.

D is the depth of two groups' lowest common ancestor, n the number of its children, and k the distance
between the two branches among them.
"""

import numpy as np

from rtefw.plugin import Floats
from rtefw_plugins.words.cilin.backend import SenseMeasure
from rtefw_plugins.words.cilin.thesaurus import LEVELS, SensePairs


class CilinDepth(SenseMeasure):
    """Depth of the lowest common ancestor in Cilin: the s1 of Yang (2022).

    sin(pi * D / 10), where the depth D runs from 0 at the root to 5 within one group. The formula is a
    reconstruction: it gives the paper's correlation on MC30. As in the paper, the related words of a `#`
    group score 1, like synonyms. Of several senses, the closest pair counts.
    """

    name = "cilin-depth"

    def measure(self, senses: SensePairs) -> Floats:
        return np.sin(np.pi * np.arange(LEVELS + 1) / 10)[senses.depth]


class CilinTian(SenseMeasure):
    """Tian and Zhao's (2010) measure on Cilin.

    c[D] * cos(n degrees) * (n - k + 1) / n, with c = 0.65, 0.8, 0.9, 0.96 for D = 1 to 4, and 0.1 at D = 0.
    D is the depth of the common ancestor, n its number of children and k the distance between the two
    branches. Within one group, synonyms score 1 and related words (`#`) 0.5.
    """

    name = "cilin-tian"

    def measure(self, senses: SensePairs) -> Floats:
        n, k = senses.children, senses.distance
        factor = np.array([0, 0.65, 0.8, 0.9, 0.96, 0])[senses.depth]
        # Past 90 children the cosine is negative.
        narrowness = np.cos(np.radians(np.arange(91)))[np.minimum(n, 90)]
        return _or_one_group(senses, np.where(senses.depth == 0, 0.1, factor * narrowness * (n - k + 1) / n))


class CilinZhu(SenseMeasure):
    """Zhu's (2016) measure on Cilin.

    (1.05 - 0.05 * dis[D]) * sqrt(exp(-k / 2n)), with dis = 18, 13, 8, 3, 1 for D = 0 to 4.
    D is the depth of the common ancestor, n its number of children and k the distance between the two
    branches. Within one group, synonyms score 1 and related words (`#`) 0.5.
    """

    name = "cilin-zhu"

    def measure(self, senses: SensePairs) -> Floats:
        closeness = 1.05 - 0.05 * np.array([18, 13, 8, 3, 1, 0])
        return _or_one_group(
            senses, closeness[senses.depth] * np.exp(senses.distance / (-4 * senses.children))
        )


class CilinChen(SenseMeasure):
    """Chen's (2016) measure on Cilin.

    d / (d + 2 * sum(w[D:]) + w[D] * k / n), with w = 8, 6, 4, 1.5, 0.5 and d = sum(w[:D]) + 0.9.
    D is the depth of the common ancestor, n its number of children and k the distance between the two
    branches. Within one group, synonyms score 1 and related words (`#`) 0.5.
    """

    name = "cilin-chen"

    def measure(self, senses: SensePairs) -> Floats:
        weights = np.array([8, 6, 4, 1.5, 0.5, 0])
        above = np.cumsum(weights) - weights
        shared, apart = above + 0.9, 2 * (weights.sum() - above)
        spread = weights[senses.depth] * senses.distance / senses.children
        return _or_one_group(senses, shared[senses.depth] / ((shared + apart)[senses.depth] + spread))


class CilinPeng(SenseMeasure):
    """Peng's (2018) measure of information content in Cilin.

    1 - (IC1 + IC2 - 2 * IC(common ancestor)) / 2, where a node's IC is
    1 - log(entries below it + 1) / log(all entries), and at least 0. A word is a leaf, whose IC is 1,
    so the score is the ancestor's IC. The published measure does not tell related words from synonyms:
    here, as in the other measures, the score within a `#` group is halved.
    """

    name = "cilin-peng"

    def measure(self, senses: SensePairs) -> Floats:
        entries = len(senses.thesaurus.entry_words)
        information = 1 - np.log(senses.entries_below + 1) / np.log(max(entries, 2))
        return _halved_if_related(senses, np.maximum(information, 0))


def _or_one_group(senses: SensePairs, values: Floats) -> Floats:
    return _halved_if_related(senses, np.where(senses.depth == LEVELS, 1, values))


def _halved_if_related(senses: SensePairs, values: Floats) -> Floats:
    together = np.flatnonzero(senses.depth == LEVELS)
    values[together[senses.thesaurus.is_related[senses.first[together]]]] /= 2
    return values
