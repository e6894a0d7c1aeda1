"""Getting ready to score with a generated text file of 200-dimension vectors, against gensim.

Each figure is a new process that opens the file and scores one pair, imports included.
The argument is the number of words. A million take 1.9 GB in the temporary folder.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import duration, report, timed

WIDTH = 200
OURS = """
from rtefw.plugin import Source
from rtefw_plugins.words.vectors.embedding import EmbeddingCosine
score = EmbeddingCosine(vectors=Source(file)).score(["词0"], [last])[0]
"""
GENSIM = """
from gensim.models import KeyedVectors
score = KeyedVectors.load_word2vec_format(file).similarity("词0", last)
"""
PROGRAM = """
import resource, sys
file, last = sys.argv[1:]
{}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(score, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def write_vectors(file: Path, words: int) -> None:
    # Formatting every number would take longer than the benchmark. Neither side gains from the repeats.
    rows = [
        " ".join(f"{x:.6f}" for x in row) for row in np.random.default_rng(0).normal(0.1, 0.2, (997, WIDTH))
    ]
    with file.open("w", encoding="utf-8") as stream:
        stream.write(f"{words} {WIDTH}\n")
        stream.writelines(f"词{number} {rows[number % len(rows)]}\n" for number in range(words))


def main(words: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "vectors.txt")
        write_vectors(file, words)
        os.environ["RTEFW_CACHE"] = folder

        def run(code: str) -> tuple[float, ...]:
            command = [sys.executable, "-c", PROGRAM.format(code), file, f"词{words - 1}"]
            seconds, output = timed(lambda: subprocess.check_output(command))
            return seconds, *map(float, output.split())

        theirs, expected, their_memory = run(GENSIM)
        (ours, score, memory), (again, later_score, _) = run(OURS), run(OURS)
    assert max(abs(score - expected), abs(later_score - expected)) < 1e-6
    note = f"Peak memory: {memory:,.0f} MB against {their_memory:,.0f} MB. Later: {duration(again)}."
    report(f"A first score from a text file of {words:,} vectors", ours, "gensim", theirs, note)


if __name__ == "__main__":
    main(int(sys.argv[1]))
