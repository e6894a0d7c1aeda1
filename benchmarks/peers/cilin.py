"""Pairs of Cilin's words, from strings to scores, against the `similarities` package.

    python benchmarks/cilin.py [PAIRS]

Both sides have read the thesaurus beforehand. The peer's public method segments each string as a
sentence first, so its much faster method for two words is timed instead.
"""

import random
import sys
from functools import partial

from similarities import CilinSimilarity
from timing import report, timed

from rtefw_plugins.words.cilin import measures

MEASURES = [
    measures.CilinDepth,
    measures.CilinTian,
    measures.CilinZhu,
    measures.CilinChen,
    measures.CilinPeng,
]


def main(pairs: int = 1_000_000) -> None:
    words, generator = measures.CilinDepth().vocabulary(), random.Random(0)
    # Splitting makes new strings, as reading a file would: neither side meets the objects that it holds.
    first, second = (" ".join(generator.choices(words, k=pairs)).split() for _ in range(2))
    peer = CilinSimilarity()
    theirs, _ = timed(lambda: list(map(peer._word_sim, first, second)), repeats=3)
    for measure in MEASURES:
        ours, _ = timed(partial(measure().score, first, second), repeats=3)
        report(f"{measure.name}, {pairs:,} pairs", ours, "similarities", theirs)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
