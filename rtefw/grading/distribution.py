"""The probability distribution of the points that a rubric's items add up to."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from rtefw.plugin import RubricItem

_MOST_TOTALS = 500

Distribution = Mapping[float, float]
"""The probability of each share, or of each number of points."""


def of_sum(items: Sequence[RubricItem], shares: Sequence[Distribution]) -> Distribution:
    """The sum is taken before the cap, and the items are taken to be independent."""
    totals = {0.0: 1.0}
    for item, distribution in zip(items, shares, strict=True):
        sums: defaultdict[float, float] = defaultdict(float)
        for share, probability in distribution.items():
            for total, chance in totals.items() if probability else ():
                sums[round(total + share * item.points, 8)] += chance * probability
        # Items that all differ in worth would give exponentially many sums.
        totals = dict(Counter(sums).most_common(_MOST_TOTALS)) if len(sums) > _MOST_TOTALS else sums
    return totals
