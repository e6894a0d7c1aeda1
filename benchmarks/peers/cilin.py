"""Pairs of Cilin's words, from strings to scores, against the `similarities` package.

Both sides have read the thesaurus beforehand. The peer's public method segments each string as a
sentence first, so its much faster method for two words is timed instead.
"""

import random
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


def main(pairs: int) -> None:
    words, generator = measures.CilinDepth().vocabulary(), random.Random(0)
    # Splitting makes new strings, as reading a file would: neither side meets the objects that it holds.
    first, second = (" ".join(generator.choices(words, k=pairs)).split() for _ in range(2))
    peer = CilinSimilarity()
    theirs, _ = timed(lambda: list(map(peer._word_sim, first, second)), repeats=3)
    seconds = {it.name: timed(partial(it().score, first, second), repeats=3)[0] for it in MEASURES}
    slowest = max(seconds, key=seconds.get)
    note = f"The slowest of {len(seconds)} measures, `{slowest}`."
    report(f"{pairs:,} pairs of Cilin's words", seconds[slowest], "`similarities`", theirs, note)


if __name__ == "__main__":
    main(1_000_000)
