"""Threads and processes on this machine.

The processes are those of loky, joblib's executor. It is used directly because `joblib.Parallel` writes large
arguments to temporary files, and keeps its processes for five minutes after the work.
"""

import os
import signal
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property, partial
from itertools import chain, islice
from threading import Thread, current_thread, main_thread
from typing import Any

from rtefw import progress
from rtefw.engine.features.code import is_edited
from rtefw.engine.parallel.pickling import Pickler, Session
from rtefw.engine.parallel.threads import needs
from rtefw.plugin import Plugin, registry
from rtefw.plugin.parallel import Item, Result, results_in_order, using_pool

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")}


class LocalPool:
    def __init__(self, plugins: list[Plugin], jobs: int | None, is_long: bool | None) -> None:
        self._plugins, self._jobs, self._min_items = plugins, jobs, 2 if is_long else 4
        # torch uses all the cores by itself, and each process would hold a copy of the network. A class from
        # a notebook has no file, and may change any variable of this program.
        entries = (registry.installed().entry_of(type(plugin)) for plugin in plugins)
        have_files = all(entry.distribution or entry.file for entry in entries)
        self._may_use_processes = is_long is not False and have_files and not needs(plugins, "torch")
        self._executor: Any = None
        self._process_count = 0
        self._newest: Future[Any] | None = None
        self._cleanup = ExitStack()

    def map(
        self, work: Callable[[Item], Result], items: Iterable[Item], *, threads: bool
    ) -> Iterator[Result]:
        if threads and self._cores > 1:
            yield from _map_on_threads(work, items, self._cores)
            return
        remaining = iter(items)
        first = list(islice(remaining, self._min_items if self._may_use_processes and self._jobs != 1 else 0))
        if len(first) < self._min_items or self._cores == 1:
            yield from (_run_here(work, item) for item in chain(first, remaining))
            return
        first += islice(remaining, max(self._cores - len(first), 0))
        try:
            self._start_processes(min(self._cores, len(first)))
        except Exception as error:  # For example, this is itself a worker, which may have no children.
            self._fall_back(error)
        yield from self._map_on_processes(work, chain(first, remaining))

    def close(self) -> None:
        # loky prints a traceback if it is shut down before its thread has taken up the newest task.
        while self._newest and not (self._newest.running() or self._newest.done()):
            time.sleep(0.001)
        self._cleanup.close()

    def _map_on_processes(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """An item that fails in another process is done again here, so errors are those of a plain `map`."""
        pickler = Pickler(self._plugins)
        pickled_work = cache(partial(pickler.dumps, work))

        def submit(item: Item) -> Callable[[], Result]:
            if self._may_use_processes:
                try:
                    future = self._executor.submit(_run_in_process, pickled_work(), pickler.dumps(item))
                    self._newest = future
                    return partial(result, future, item)
                except Exception as error:
                    self._fall_back(error)
            return partial(_run_here, work, item)

        def result(future: Future[Result], item: Item) -> Result:
            if not (error := future.exception()):
                return future.result()
            redone = _run_here(work, item)
            self._fall_back(error)
            return redone

        if edited := next(filter(is_edited, sorted(pickler.packages)), None):
            self._fall_back(f"The code of {edited} has changed since it was loaded.")
        return results_in_order(submit, items, lambda: 2 * self._process_count)

    def _start_processes(self, count: int) -> None:
        from multiprocessing import Pipe

        from joblib.externals.loky import ProcessPoolExecutor

        if count <= self._process_count:
            return
        self.close()
        # Python would otherwise import from the current folder, where a student's file may be `random.py`.
        if not os.environ.get("PYTHONSAFEPATH"):
            os.environ["PYTHONSAFEPATH"] = "1"
            self._cleanup.callback(os.environ.pop, "PYTHONSAFEPATH", None)
        # loky replaces a process that has grown by 300 MB, which loses no work.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
        reader, _writer = map(self._cleanup.enter_context, Pipe(duplex=False))
        self._executor = ProcessPoolExecutor(
            count, initializer=_initialize_process, initargs=[reader], env=_ONE_THREAD
        )
        self._cleanup.callback(self._executor.shutdown, kill_workers=True)
        # Now that they run, they are worth using for short work too.
        self._process_count, self._min_items = count, 2
        # The first task starts them. They inherit the ignored signal, so Ctrl-C cannot break their imports.
        with _ignoring_ctrl_c():
            self._newest = self._executor.submit(int)

    def _fall_back(self, cause: object) -> None:
        if self._may_use_processes:
            self._may_use_processes = False
            progress.log.warning("Going on in one process. %s", str(cause).partition("\n")[0])

    @cached_property
    def _cores(self) -> int:
        if self._jobs:
            return self._jobs
        from joblib import cpu_count

        return cpu_count()


def _run_here(work: Callable[[Item], Result], item: Item) -> Result:
    with using_pool(None):
        return work(item)


def _map_on_threads(work: Callable[[Item], Result], items: Iterable[Item], count: int) -> Iterator[Result]:
    from multiprocessing.pool import ThreadPool

    def run(future: Future[Result], item: Item) -> None:
        try:
            with progress.hidden():
                future.set_result(_run_here(work, item))
        except BaseException as error:  # The pool itself would hang on a SystemExit.
            future.set_exception(error)

    def submit(item: Item) -> Callable[[], Result]:
        pool.apply_async(run, [future := Future[Result](), item])
        return future.result

    # Unlike a ThreadPoolExecutor, it lets Ctrl-C end the program while items are running.
    with ThreadPool(count) as pool:
        # These items are cheap to hold and differ much in length, so many are queued.
        yield from results_in_order(submit, items, lambda: 8 * count)


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    with ExitStack() as stack:
        if current_thread() is main_thread() and callable(signal.getsignal(signal.SIGINT)):
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


_session = Session()


def _run_in_process(work: bytes, item: bytes) -> Any:
    return _session.run(work, item)


def _initialize_process(parent: Any) -> None:
    """Leave Ctrl-C to the parent, and exit when its end of the pipe closes, as it does even at a kill."""

    def exit_with_parent() -> None:
        try:
            parent.poll(None)
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_with_parent, daemon=True).start()
