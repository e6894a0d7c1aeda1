"""Random pairs of Cilin's words through the default scorer: how many words it encodes, and how long it takes.

    python benchmarks/default_scorer.py [PAIRS]

It starts with an empty cache of encoded words, and scores the pairs twice.
"""

import os
import random
import sys
import tempfile
from collections import Counter
from unittest.mock import patch

from timing import timed

import rtefw
from rtefw_plugins.words.cilin.measures import CilinPeng
from rtefw_plugins.words.encoder import EncoderCosine


def main(pairs: int) -> None:
    generator = random.Random(0)
    first, second = (generator.choices(CilinPeng().vocabulary(), k=pairs) for _ in range(2))
    encoded: Counter[str] = Counter()
    encode = EncoderCosine._encode

    def counting(backend: EncoderCosine, words: list[str]) -> object:
        encoded.update(words)
        return encode(backend, words)

    with (
        tempfile.TemporaryDirectory() as empty,
        patch.dict(os.environ, RTEFW_CACHE=empty),
        patch.object(EncoderCosine, "_encode", counting),
    ):
        for attempt in ("first", "second"):
            encoded.clear()
            seconds, _ = timed(lambda: rtefw.WordScorer().score(first, second))
            work = f"{encoded.total():,} encodings of {len(encoded):,} distinct words"
            print(f"{pairs:,} pairs, {attempt} time: {seconds:.0f} s, {work}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
