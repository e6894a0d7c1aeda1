"""The one way to share out work. `rtefw.engine.parallel` decides where it runs."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Pool(Protocol):
    def map(
        self, work: Callable[[Item], Result], items: Iterable[Item], *, threads: bool
    ) -> Iterator[Result]: ...


_current_pool: ContextVar[Pool | None] = ContextVar("pool", default=None)


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], *, threads: bool = False
) -> Iterator[Result]:
    """As `map`, on the cores or the cluster that the user gave. Within `work`, it is `map` itself.

    `work` may run in another process, so its result must be its only effect. It is pickled with all that it
    refers to, and loaded once by each worker. Only a few items are taken ahead of the results. Set `threads`
    if the work releases the GIL and may run on several at once.
    """
    pool = _current_pool.get()
    return pool.map(work, items, threads=threads) if pool else map(work, items)


@contextmanager
def using_pool(pool: Pool | None) -> Iterator[None]:
    """Within the block, `in_parallel` uses this pool."""
    token = _current_pool.set(pool)
    try:
        yield
    finally:
        _current_pool.reset(token)


def results_in_order(
    submit: Callable[[Item], Callable[[], Result]], items: Iterable[Item], max_pending: Callable[[], int]
) -> Iterator[Result]:
    """A pool's `map`. `submit` starts an item, and returns a function that waits for its result.

    The `map` of joblib or Dask would let items or results pile up in memory.
    """
    pending: deque[Callable[[], Result]] = deque()
    for item in items:
        pending.append(submit(item))
        while pending and len(pending) >= max_pending():
            yield pending.popleft()()
    while pending:
        yield pending.popleft()()
