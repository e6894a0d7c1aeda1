"""Timing and reporting that the benchmarks share."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The shortest wall time of `work` in seconds, and its result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def report(job: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{job}: rtefw {ours:.3g} s, {peer} {theirs:.3g} s, {theirs / ours:.1f}x", flush=True)
