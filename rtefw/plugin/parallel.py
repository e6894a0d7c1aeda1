"""The one way to share out work. `rtefw.engine.parallel` decides where it runs."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Pool(Protocol):
    def map(
        self, work: Callable[[Item], Result], items: Iterable[Item], *, threads: bool
    ) -> Iterator[Result]: ...


current_pool: ContextVar[Pool | None] = ContextVar("pool", default=None)


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], *, threads: bool = False
) -> Iterator[Result]:
    """As `map`, on the cores or the cluster that the user gave. Within `work`, it is `map` itself.

    `work` may run in another process, so its result must be its only effect. It is sent to each worker once,
    with all that it refers to. Only a few items are taken ahead of the results. Set `threads` if the work
    releases the GIL and may run on several at once.
    """
    pool = current_pool.get()
    return pool.map(work, items, threads=threads) if pool else map(work, items)
