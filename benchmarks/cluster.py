"""How many answers a Dask worker grades in a second, and what a hundred million would take.

    python benchmarks/cluster.py [--only light|default]

The cluster is on 127.0.0.1. The answers are all different: each joins halves of two of SciEntsBank's. A
first, small class warms the worker up, and is not timed. The projection is only arithmetic.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from classes import spliced, write_class
from joblib import cpu_count
from loopback import Loopback
from simulated_teacher import read_classes

import rtefw

GOAL, WORKERS = 100_000_000, (10, 100, 1000)
ANSWERS = {"light": 10_000, "default": 300}


def grade(folder: Path, answers: Iterator[rtefw.Answer], model: str, address: str) -> tuple[float, float]:
    """The seconds of grading and writing, and the client's seconds of CPU, reading included."""
    listed = [replace(answer, student=f"Student {number}") for number, answer in enumerate(answers)]
    write_class(folder, dict.fromkeys(answer.question for answer in listed), listed)
    grader, cpu = rtefw.Grader(model), time.process_time()
    quiz = rtefw.read_class(folder / "answers.csv", folder / "key.csv")
    start = time.perf_counter()
    rtefw.grade_to_file(folder / "grades.csv", quiz, grader, scheduler=address)
    return time.perf_counter() - start, time.process_time() - cpu


def measure(folder: Path, model: str) -> tuple[float, float]:
    """The seconds that an answer takes one worker, and the client."""
    answers, count = spliced(list(read_classes("unseen-domains").values())), ANSWERS[model]
    threads = 1 if model == "light" else cpu_count()
    with closing(Loopback(folder / "cluster")) as cluster:
        cluster.add_workers(1, threads=threads)
        grade(folder, islice(answers, 3), model, cluster.address)
        seconds, cpu = grade(folder, islice(answers, count), model, cluster.address)
    print(f"{model}: {count / seconds:,.0f} answers a second on a worker with --nthreads {threads}")
    return seconds / count, cpu / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=ANSWERS)
    only, client = parser.parse_args().only, None
    for model in [only] if only else ANSWERS:
        with tempfile.TemporaryDirectory() as folder:
            worker, own = (seconds * GOAL / 3600 for seconds in measure(Path(folder), model))
        # The client does the same for any model, and the larger class measures it better.
        client = client or own
        hours = ", ".join(f"{worker / count + client:,.1f} h on {count:,}" for count in WORKERS)
        print(f"  {GOAL:,} answers: {worker:,.0f} worker-hours and {client:.1f} h of the client; {hours}")


if __name__ == "__main__":
    main()
