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


def duration(seconds: float) -> str:
    amount, unit = (seconds * 1000, "ms") if seconds < 0.1 else (seconds, "s")
    return f"{amount:,.{2 if amount < 1 else 1 if amount < 100 else 0}f} {unit}"


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|", flush=True)


def report(job: str, ours: float, peer: str, theirs: float, note: str = "") -> None:
    """A row of the table of peers."""
    print_row(job, duration(ours), f"{peer}, {duration(theirs)}", f"**{theirs / ours:.1f}x**", note)
