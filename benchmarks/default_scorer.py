"""Random pairs of Cilin's words through the default scorer: how many words it encodes, and how long it takes.

    python benchmarks/default_scorer.py [PAIRS]

It starts with an empty cache of encoded words, and scores the pairs twice.
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from timing import timed

import rtefw
from rtefw_plugins.words.cilin.measures import CilinPeng
from rtefw_plugins.words.encoder import backend
from rtefw_plugins.words.encoder.network import Network


def main(pairs: int) -> None:
    generator = random.Random(0)
    first, second = (generator.choices(CilinPeng().vocabulary(), k=pairs) for _ in range(2))
    encoded: Counter[str] = Counter()
    encode = Network.encode

    def counting(network: Network, words: list[str]) -> object:
        encoded.update(words)
        return encode(network, words)

    with (
        tempfile.TemporaryDirectory() as empty,
        patch.object(backend, "cache_folder", lambda: Path(empty)),
        patch.object(Network, "encode", counting),
    ):
        for attempt in ("first", "second"):
            encoded.clear()
            seconds, _ = timed(lambda: rtefw.WordScorer().score(first, second))
            work = f"{encoded.total():,} encodings of {len(encoded):,} distinct words"
            print(f"{pairs:,} pairs, {attempt} time: {seconds:.0f} s, {work}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
