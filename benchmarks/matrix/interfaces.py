"""Timing a job through the command line, Python and HTTP.

`work` holds the items of each size. Those of `one` are given singly, and its first only starts the model.
"""

import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from command_cost import RTEFW, Cost, measured
from timing import duration, timed

from matrix.jobs import Job
from matrix.server import Client, serving

Work = dict[str, list]
Cells = dict[str, str]

_SECONDS_OF_SINGLES = 2


def run_command(job: Job, model: str, items: list) -> Cost:
    with TemporaryDirectory() as folder:
        return measured(*RTEFW, *job.arguments(Path(folder), items), "--model", model)


def through_command(job: Job, model: str, work: Work) -> Cells:
    cells = {}
    for size, items in work.items():
        if size == "one":
            cells[size] = duration(_median(items[1:], lambda item: run_command(job, model, [item]).seconds))
        else:
            cost = run_command(job, model, items)
            cells[size] = f"{duration(cost.seconds)}, {cost.megabytes:,.0f} MB"
    return cells


def through_python(job: Job, model: str, work: Work) -> Cells:
    # A new process has loaded nothing and remembers nothing.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_in_python, job, model, work).result()


def _in_python(job: Job, model: str, work: Work) -> Cells:
    start = time.perf_counter()
    return _calls(job.loaded(model), work, start)


def through_http(job: Job, model: str, work: Work) -> Cells:
    start = time.perf_counter()
    with serving("serve", *job.server_options(model)) as client:
        return _calls(partial(_post, client, job), work, start)


def _post(client: Client, job: Job, items: list) -> None:
    if len(items) == 1:
        client.call(f"/{job.name}", job.message(items[0]))
        return
    for start in range(0, len(items), job.items_per_request):
        messages = list(map(job.message, items[start : start + job.items_per_request]))
        client.call(f"/{job.name}/batch", {job.field: messages})


def _calls(call: Callable[[list], object], work: Work, start: float) -> Cells:
    call(work["one"][:1])
    cells = {"start": duration(time.perf_counter() - start)}
    for size, items in work.items():
        if size == "one":
            cells[size] = duration(_median(items[1:], lambda item: timed(partial(call, [item]))[0]))
        else:
            cells[size] = duration(timed(partial(call, items))[0])
    return cells


def _median(items: list, seconds_of: Callable[[object], float]) -> float:
    """Over as many of the items as fit in a few seconds."""
    seconds = []
    while len(seconds) < len(items) and sum(seconds) < _SECONDS_OF_SINGLES:
        seconds.append(seconds_of(items[len(seconds)]))
    return statistics.median(seconds)
