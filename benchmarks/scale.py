"""Time and peak memory of `rtefw grade` and `rtefw similarity --pairs` with the light models, as tables grow.

    python benchmarks/scale.py [--only grade|similarity] [--jobs N] [ROWS ...]

The answers are all different: each joins halves of two of SciEntsBank's. The pairs are random words of Cilin.
"""

import argparse
import random
import tempfile
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from classes import spliced, write_class
from command_cost import measured_command
from simulated_teacher import read_classes

from rtefw.files.spreadsheet import write_rows
from rtefw_plugins.words.cilin.measures import CilinPeng


def grade(folder: Path, rows: int) -> list[object]:
    classes = list(read_classes("unseen-domains").values())
    numbered = enumerate(islice(spliced(classes), rows))
    # A student for each row is the most that there can be to remember.
    answers = (replace(answer, student=f"Student {number}") for number, answer in numbered)
    return [*write_class(folder, (group[0].question for group in classes), answers), "--model", "light"]


def similarity(folder: Path, rows: int) -> list[object]:
    words, generator = CilinPeng().vocabulary(), random.Random(0)
    pairs = (generator.choices(words, k=2) for _ in range(rows))
    write_rows(folder / "pairs.csv", chain([["word1", "word2"]], pairs))
    return ["similarity", "--pairs", folder / "pairs.csv", "--out", folder / "scores.csv", "--model", "cilin"]


def main() -> None:
    commands = {"grade": grade, "similarity": similarity}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--only", choices=commands)
    parser.add_argument("--jobs", type=int, default=1, help="The memory is that of the largest process.")
    options = parser.parse_args()
    for name in [options.only] if options.only else commands:
        for rows in options.rows:
            with tempfile.TemporaryDirectory() as folder:
                cost = measured_command(*commands[name](Path(folder), rows), "--jobs", options.jobs)
            print(
                f"{name}, {rows:,} rows: {cost.seconds:.1f} s ({cost.cpu_seconds:.1f} s of CPU, "
                f"{cost.cpu_seconds / rows * 1e6:,.0f} µs a row), {cost.megabytes:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
