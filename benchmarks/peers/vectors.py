"""Getting ready to score with a generated text file of 200-dimension vectors, against gensim.

Each figure is a new process that opens the file and scores one pair, imports included.
The argument is the number of words. A million take 1.9 GB in the temporary folder.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from command_cost import measured, own_cache
from timing import duration, report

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
import sys
file, last, expected = sys.argv[1:]
{}
assert abs(score - float(expected)) < 1e-6
"""


def write_vectors(file: Path, words: int) -> float:
    """Gives the cosine of the first word and the last."""
    # Formatting every number would take longer than the benchmark. Neither side gains from the repeats.
    vectors = np.random.default_rng(0).normal(0.1, 0.2, (997, WIDTH)).round(6)
    rows = [" ".join(f"{x:.6f}" for x in row) for row in vectors]
    with file.open("w", encoding="utf-8") as stream:
        stream.write(f"{words} {WIDTH}\n")
        stream.writelines(f"词{number} {rows[number % len(rows)]}\n" for number in range(words))
    first, last = vectors[0], vectors[(words - 1) % len(rows)]
    return first @ last / np.linalg.norm(first) / np.linalg.norm(last)


def main(words: int) -> None:
    with tempfile.TemporaryDirectory() as folder, own_cache():
        file = Path(folder, "vectors.txt")
        arguments = file, f"词{words - 1}", write_vectors(file, words)
        theirs, ours, later = (
            measured(sys.executable, "-c", PROGRAM.format(code), *arguments) for code in (GENSIM, OURS, OURS)
        )
    note = (
        f"Peak memory: {ours.megabytes:,.0f} MB against {theirs.megabytes:,.0f} MB. "
        f"Later: {duration(later.seconds)}."
    )
    report(
        f"A first score from a text file of {words:,} vectors", ours.seconds, "gensim", theirs.seconds, note
    )


if __name__ == "__main__":
    main(int(sys.argv[1]))
