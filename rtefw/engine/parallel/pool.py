"""`--jobs` and `--scheduler`: the choice of where work runs, and the order of its results."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from rtefw import progress
from rtefw.engine.parallel.background import in_background
from rtefw.engine.parallel.seats import Seats
from rtefw.engine.parallel.threads import bounded, needs
from rtefw.errors import RtefwError
from rtefw.plugin import Plugin, registry
from rtefw.plugin.parallel import Item, Result, current_pool

if TYPE_CHECKING:
    from rtefw.engine.parallel.crew import Crew

# Starting processes takes about a second, which shorter work would not repay.
_SECONDS_BEFORE_PROCESSES = 2.0
_MOST_SECONDS_OF_LOADING = 5.0
# Items in flight for each seat. Those of threads are cheap to hold, and differ more in length.
_AHEAD, _AHEAD_ON_THREADS = 2, 8


@contextmanager
def workers(
    plugins: Iterable[Plugin], jobs: int | None, scheduler: str | None = None, *, is_long: bool = False
) -> Iterator[None]:
    """Within the block, `in_parallel` shares out the work of these plugins.

    Processes start once the work has proved long, or at once if it `is_long`.
    """
    if jobs is not None and (not isinstance(jobs, int) or jobs == 0 or jobs < -1):
        raise RtefwError(f"--jobs {jobs}: give the number of cores to use, or -1 for all.")
    listed, jobs = list(plugins), None if jobs == -1 else jobs
    with ExitStack() as stack:
        pool: _OnCluster | _OnThisMachine
        if scheduler is None:
            pool = _OnThisMachine(listed, jobs, stack, 0 if is_long else _SECONDS_BEFORE_PROCESSES)
        else:
            from rtefw.engine.parallel.cluster import connected
            from rtefw.engine.parallel.crew import Crew

            pool = _OnCluster(Crew(stack.enter_context(connected(scheduler)), listed))
        stack.enter_context(bounded(listed, jobs))
        stack.callback(current_pool.reset, current_pool.set(pool))
        yield


def check_reachable(jobs: int | None, scheduler: str | None) -> None:
    """Fail now as `workers` would later, for those who have much to read first."""
    if jobs is not None or scheduler is not None:
        with workers([], jobs, scheduler):
            pass


class _OnCluster:
    def __init__(self, crew: "Crew") -> None:
        self._crew = crew

    def map(
        self, work: Callable[[Item], Result], items: Iterable[Item], *, threads: bool
    ) -> Iterator[Result]:
        crew, remaining = self._crew, iter(items)
        if first := list(islice(remaining, 1)):
            task, packed = crew.task(work, threads=threads), map(crew.pack, chain(first, remaining))
            with closing(_in_order(task, packed, crew.seats(threads=threads), _AHEAD)) as started:
                yield from (future.result() for _, future in started)


class _OnThisMachine:
    def __init__(self, plugins: list[Plugin], jobs: int | None, stack: ExitStack, patience: float) -> None:
        self._plugins, self._jobs, self._stack, self._patience = plugins, jobs, stack, patience
        self._has_loaded = False
        # Each process would hold a copy of a network, which uses the cores by itself. A class from a
        # notebook may read any variable of this program.
        self._may_split = not needs(plugins, "torch") and all(map(_has_a_file, plugins))

    def map(
        self, work: Callable[[Item], Result], items: Iterable[Item], *, threads: bool
    ) -> Iterator[Result]:
        if threads and self._cores > 1:
            seats = Seats(lambda: {"": self._cores})
            with closing(_in_order(partial(_on_thread, work), items, seats, _AHEAD_ON_THREADS)) as started:
                yield from (future.result() for _, future in started)
            return
        remaining = iter(items)
        for item in remaining:
            if not threads and self._patience <= 0 and self._may_split:
                following = list(islice(remaining, 1))
                if following and self._cores > 1:
                    yield from self._in_processes(work, chain([item], following, remaining))
                else:
                    yield from (_here(work, it) for it in chain([item], following, remaining))
                return
            start = time.thread_time()
            result = _here(work, item)
            if not threads:
                self._count(time.thread_time() - start)
            yield result

    def _count(self, seconds: float) -> None:
        """The first item also loads parsers and the like. Each process would too, which is more to repay."""
        loading = 0 if self._has_loaded else min(seconds, _MOST_SECONDS_OF_LOADING)
        self._patience += loading - (seconds - loading)
        self._has_loaded = True

    def _in_processes(self, work: Callable[[Item], Result], items: Iterator[Item]) -> Iterator[Result]:
        """What other processes fail at is done here, so they never change a result or an error."""
        crew = self._crew

        def packed() -> Iterator[bytes]:
            for item in items:
                yield crew.pack(item)
                if not self._may_split:
                    return

        try:
            task = crew.task(work, threads=False)
        except RtefwError as error:
            self._stop_splitting(error)
        else:
            with closing(_in_order(task, packed(), crew.seats(threads=False), _AHEAD)) as started:
                for item, future in started:
                    if failure := future.exception():
                        result = _here(work, pickle.loads(item))
                        self._stop_splitting(failure)
                    yield result if failure else future.result()
        yield from (_here(work, item) for item in items)

    def _stop_splitting(self, cause: BaseException) -> None:
        if self._may_split:
            self._may_split = False
            progress.log.warning("Going on in one process. %s", str(cause).partition("\n")[0])

    @cached_property
    def _cores(self) -> int:
        if self._jobs:
            return self._jobs
        from joblib import cpu_count

        return cpu_count()

    @cached_property
    def _crew(self) -> "Crew":
        from rtefw.engine.parallel.crew import Crew
        from rtefw.engine.parallel.processes import Processes

        return Crew(self._stack.enter_context(closing(Processes(self._cores))), self._plugins)


def _in_order(
    task: Callable[[Seats, Item], Result], items: Iterable[Item], seats: Seats, ahead: int
) -> Generator[tuple[Item, Future[Result]], None, None]:
    """Each item with its outcome to be. Closing this drops the tasks that have not begun."""
    window: deque[tuple[Item, Future[Result]]] = deque()
    with closing(seats):
        for item in items:
            window.append((item, in_background(partial(task, seats, item))))
            while window and len(window) >= ahead * len(seats):
                yield window.popleft()
        while window:
            yield window.popleft()


def _on_thread(work: Callable[[Item], Result], seats: Seats, item: Item) -> Result:
    with seats.taken(), progress.hidden():
        return _here(work, item)


def _here(work: Callable[[Item], Result], item: Item) -> Result:
    token = current_pool.set(None)
    try:
        return work(item)
    finally:
        current_pool.reset(token)


def _has_a_file(plugin: Plugin) -> bool:
    entry = registry.installed().entry_of(type(plugin))
    return bool(entry.distribution or entry.file)
