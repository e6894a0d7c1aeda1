"""How the time for one pair grows with the length of its texts, up to the limit."""

import random
import sys
import time

from rtefw import Grader
from rtefw.engine.recipe.load import load_recipe
from rtefw.plugin import Analysis, Batch, Extractor, Pair, Source, read_table
from rtefw.plugin.pair import MOST_CHARACTERS

LENGTHS = (200, 2_000, 20_000, MOST_CHARACTERS)
SLOWEST_SHOWN = 7


def pairs_of(length: int, words: list[str]) -> list[Pair]:
    """Answers of this length to a reference half as long: unrelated, nearly copied, and one word repeated."""
    generator = random.Random(length)
    reference, other = (" ".join(generator.choices(words, k=length))[: length // 2] for _ in range(2))
    copied = f"{reference[: length // 4]} x {reference[length // 4 :]} {other}"
    texts = [f"{other} {other[::-1]}", copied, "the " * length]
    return [Pair(text=text[:length], references=(reference,)) for text in texts]


def seconds(extractor: Extractor, pair: Pair, analyze: Analysis) -> float:
    batch = Batch([pair], analyze, analyze)
    _ = batch.documents
    start = time.process_time()
    extractor.extract(batch)
    return time.process_time() - start


def grading_seconds(grader: Grader, pair: Pair) -> float:
    start = time.process_time()
    grader.grade_text(pair.text, pair.references)
    return time.process_time() - start


def main() -> None:
    recipe = load_recipe("quickstart", {"features": sys.argv[1:] or ["strings", "alignment"]})
    source: Source = recipe.data["science"].sources()[0]
    words = [word for row in read_table(source.locate(), ["answer"]) for word in row["answer"].split()]
    analyze = Analysis(recipe.analyzer.analyze)
    rows = {}
    for label, extractor in recipe.features.items():
        seconds(extractor, pairs_of(LENGTHS[0], words)[0], analyze)  # Imports its libraries.
        rows[label] = [max(seconds(extractor, it, analyze) for it in pairs_of(n, words)) for n in LENGTHS]
    grader = Grader("light")
    grader.grade_text("It warms up.", "It is loaded.")
    rows["the grader light"] = [
        max(grading_seconds(grader, it) for it in pairs_of(n, words)) for n in LENGTHS
    ]
    print(f"{'ms for the worst pair of':<26}", *(f"{length:>9,}" for length in LENGTHS))
    for label in sorted(rows, key=lambda label: -rows[label][-1])[:SLOWEST_SHOWN]:
        print(f"{label:<26}", *(f"{1000 * it:9.2f}" for it in rows[label]))


if __name__ == "__main__":
    main()
