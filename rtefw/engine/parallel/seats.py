"""Turns at workers, of which there may be more or fewer at any moment."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from threading import Condition

_SECONDS_BETWEEN_LOOKS = 0.25


class Seats:
    def __init__(self, capacities: Callable[[], Mapping[str, int]]) -> None:
        """`capacities` tells how many tasks each worker can run at once."""
        self._capacities = capacities
        self._busy: Counter[str] = Counter()
        self._changed = Condition()
        self._queue: deque[object] = deque()
        self._is_closed = False

    def __len__(self) -> int:
        return sum(self._capacities().values())

    @contextmanager
    def taken(self) -> Iterator[str]:
        """The least busy worker, once one has room. Those who ask first are served first."""
        with self._changed:
            self._queue.append(turn := object())
            try:
                while self._queue[0] is not turn or (worker := self._free()) is None:
                    self._changed.wait(_SECONDS_BETWEEN_LOOKS)
            finally:
                self._queue.remove(turn)
                self._changed.notify_all()
            self._busy[worker] += 1
        try:
            yield worker
        finally:
            with self._changed:
                self._busy[worker] -= 1
                self._changed.notify_all()

    def close(self) -> None:
        """Turn away all who wait."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def _free(self) -> str | None:
        if self._is_closed:
            raise CancelledError
        free = (worker for worker, capacity in self._capacities().items() if self._busy[worker] < capacity)
        return min(free, key=self._busy.__getitem__, default=None)
