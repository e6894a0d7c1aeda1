"""One queue for each model, whose waiting requests are served together."""

import asyncio
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Input = TypeVar("Input")
Result = TypeVar("Result")

_COST_OF_BATCH = 256
_MOST_WAITING = 1000
# The pace is an exponential moving average, in which the past has this weight at each batch.
_DECAY = 0.8


class OverloadedError(Exception):
    def __init__(self, seconds: int) -> None:
        self.seconds = seconds
        """About how long the queue needs to empty."""


@dataclass(frozen=True)
class _Job(Generic[Input, Result]):
    request: Input
    cost: int
    future: Future[Result] = field(default_factory=Future)


class Batcher(Generic[Input, Result]):
    """Runs `work` on one thread, on all the requests that came while it was last busy."""

    def __init__(self, work: Callable[[Sequence[Input]], Sequence[Result]], longest_wait: float) -> None:
        self._work, self._longest_wait = work, longest_wait
        self._thread = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._waiting: deque[_Job[Input, Result]] = deque()
        self._backlog = 0
        # Recent work and its time. They start at the pace of a slow model.
        self._recent_cost, self._recent_seconds = 1.0, 0.05

    async def __call__(self, request: Input, cost: int) -> Result:
        """The result, or at once an `OverloadedError` if the work ahead would take too long."""
        job = _Job[Input, Result](request, cost)
        with self._lock:
            wait = self._backlog * self._recent_seconds / self._recent_cost
            if wait > self._longest_wait or len(self._waiting) >= _MOST_WAITING:
                raise OverloadedError(math.ceil(wait))
            self._waiting.append(job)
            self._backlog += cost
        self._thread.submit(self._serve_waiting)
        return await asyncio.wrap_future(job.future)

    def _serve_waiting(self) -> None:
        jobs: list[_Job[Input, Result]] = []
        cost = 0
        with self._lock:
            while self._waiting and (not jobs or cost + self._waiting[0].cost <= _COST_OF_BATCH):
                jobs.append(self._waiting.popleft())
                cost += jobs[-1].cost
        if not jobs:
            return
        wanted = [job for job in jobs if job.future.set_running_or_notify_cancel()]
        started = time.monotonic()
        outcomes = self._outcomes([job.request for job in wanted])
        # Before any reply, so that a client's next request does not meet the backlog of its last.
        with self._lock:
            self._backlog -= cost
            self._recent_cost = _DECAY * self._recent_cost + cost
            self._recent_seconds = _DECAY * self._recent_seconds + time.monotonic() - started
        for job, outcome in zip(wanted, outcomes, strict=True):
            if isinstance(outcome, Exception):
                job.future.set_exception(outcome)
            else:
                job.future.set_result(outcome)

    def _outcomes(self, requests: Sequence[Input]) -> Sequence[Result | Exception]:
        """If a batch fails, each request is tried alone, so that only the one at fault hears of it."""
        try:
            return self._work(requests)
        except Exception as error:
            if len(requests) == 1:
                return [error]
        return [self._outcomes([request])[0] for request in requests]
