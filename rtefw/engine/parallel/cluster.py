"""Work on a Dask cluster. Dask places the tasks, and runs them again when a worker dies.

joblib's Dask backend is not used: it scatters the arguments, which are then lost with their worker, and it
waits for ever on a cluster that has no workers.

No text reaches a worker until its versions have been checked. Tasks are restricted to the checked workers,
and the work that they share waits in the scheduler's metadata, from which a worker's first task fetches it.
"""

import asyncio
import logging
import pickle
import time
import uuid
import warnings
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NoReturn

import dask
from distributed import Client, KilledWorker, SchedulerPlugin
from distributed.utils import LoopRunner
from distributed.versions import VersionMismatchWarning

from rtefw.engine.features.code import EDITED, digest_packages
from rtefw.engine.parallel.pickling import Pickler
from rtefw.engine.parallel.threads import needs
from rtefw.engine.parallel.transfer import MissingSource, send_source
from rtefw.engine.parallel.worker import SessionPlugin, call_files
from rtefw.engine.requirements import library_versions
from rtefw.errors import RtefwError
from rtefw.plugin import Plugin, Reader
from rtefw.plugin.parallel import Item, Result, results_in_order

_SECONDS_TO_CONNECT = 5
_SECONDS_WITHOUT_WORKERS = 15
_SECONDS_WITHOUT_SCHEDULER = 30
_SECONDS_BETWEEN_POLLS = 0.5
_ATTEMPTS = 4


@contextmanager
def connect(address: str, plugins: list[Plugin]) -> Iterator["ClusterPool"]:
    """The cluster at this address and no other: Dask's default client and configured address are not used."""
    with ExitStack() as stack:
        # Every fault that Dask would log, with a traceback, ends in an error of ours.
        for log in map(logging.getLogger, ["distributed", "distributed.client"]):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "4GB"}))
        # The client is asynchronous, because a blocking one cannot give up on a frozen scheduler.
        runner = LoopRunner()
        runner.start()
        stack.callback(runner.stop)
        runner.loop.asyncio_loop.set_exception_handler(lambda _loop, _context: None)
        pool = ClusterPool(address, plugins, runner.loop.asyncio_loop)
        stack.callback(runner.run_sync, pool.close)
        runner.run_sync(pool.open)
        yield pool


class ClusterPool:
    """`map` runs on the caller's thread, and every coroutine on the client's event loop."""

    def __init__(self, address: str, plugins: list[Plugin], loop: asyncio.AbstractEventLoop) -> None:
        self._address, self._loop = address, loop
        self._plugins = [plugin for plugin in plugins if not isinstance(plugin, Reader)]
        self._pickler = Pickler(self._plugins)
        self._client: Any = None
        self._threads: dict[str, int] = {}
        """The number of threads of each running worker."""
        self._futures: dict[Any, set[str]] = {}
        """Each unfinished task, and the workers that may run it."""
        self._checked_workers: set[str] = set()
        self._locks: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def open(self) -> None:
        try:
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                self._client = Client(
                    self._address,
                    asynchronous=True,
                    timeout=_SECONDS_TO_CONNECT,
                    set_as_default=False,
                    direct_to_workers=False,
                )
                # Dask's timeout does not cover the greeting, which a frozen scheduler never sends.
                async with asyncio.timeout(2 * _SECONDS_TO_CONNECT):
                    await self._client
        except Exception as error:  # Each protocol has its own.
            cause = str(error).partition("\n")[0] or "no answer"
            raise RtefwError(
                f"No Dask scheduler can be reached at {self._address} ({cause}). "
                "Check that it runs, and give its address as in tcp://10.0.0.5:8786."
            ) from error
        await self._wait_for_workers()

    async def close(self) -> None:
        if self._client:
            with suppress(Exception):
                await asyncio.wait_for(self._client.close(), _SECONDS_TO_CONNECT)
            # If the scheduler is frozen, the client's finaliser would try again, and complain.
            self._client.status = "closed"

    def map(
        self, work: Callable[[Item], Result], items: Iterable[Item], *, threads: bool
    ) -> Iterator[Result]:
        remaining = iter(items)
        if not (first := list(islice(remaining, 1))):
            return
        pickled_work = self._pickler.dumps(work)
        name, monitor = uuid.uuid4().hex, self._start(self._monitor())
        pending = {monitor}

        def submit(step: Callable[[], Awaitable[Any]]) -> Callable[[], Any]:
            pending.add(future := self._start(self._retry(step)))
            return partial(result, future)

        def result(future: Future[Any]) -> Any:
            wait([future, monitor], return_when=FIRST_COMPLETED)
            if monitor.done() and (not future.done() or future.exception()):
                monitor.result()  # This raises the cause.
            pending.remove(future)
            return future.result()

        try:
            submit(partial(self._publish, name, pickled_work, threads))()
            pickled = map(self._pickler.dumps, chain(first, remaining))
            yield from results_in_order(
                submit,
                (partial(self._compute, name, item) for item in pickled),
                lambda: 2 * (sum(self._threads.values()) if threads else len(self._threads)),
            )
            submit(partial(self._client.set_metadata, [self._client.id, name], None))()
        finally:
            for future in pending:
                future.cancel()

    def _start(self, coroutine: Coroutine[Any, Any, Any]) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    async def _publish(self, name: str, work: bytes, threads: bool) -> None:
        await self._wait_for_workers()
        self._checked_workers.clear()  # This work may need more packages than the last.
        await self._usable_workers()
        client = self._client
        await client.register_plugin(_cleanup_plugin(client.id), name=client.id)
        await client.register_plugin(SessionPlugin(client.id, needs(self._plugins, "torch")), name=client.id)
        await client.set_metadata([client.id, name], (work, threads))

    async def _compute(self, name: str, item: bytes) -> Any:
        """The result for one item. A task that misses a source is run again once its worker has that."""
        client, allowed = self._client, await self._usable_workers()
        while True:
            future = client.submit(_task_function(), client.id, name, item, pure=False, workers=allowed)
            self._futures[future] = allowed
            try:
                worker, outcome = await client.gather(future)
            finally:
                del self._futures[future]
                future.release()
            if not outcome:
                raise ConnectionError(f"{worker} has lost the work")
            result, error = pickle.loads(outcome)
            if error is None:
                return result
            if not isinstance(error, MissingSource):
                raise error
            await self._supply(worker, error)
            allowed = {worker}

    async def _supply(self, worker: str, missing: MissingSource) -> None:
        async def call(*arguments: object) -> Any:
            return (await self._client.run(call_files, self._client.id, *arguments, workers=[worker]))[worker]

        source = missing.source
        is_resource = source.resource and ".." not in Path(source.location).parts
        if not is_resource and source not in self._pickler.sources:
            raise RtefwError(f"{source}: a plugin reads this, so its `sources()` must list it.")
        # The workers of one host share a cache, so the others wait, and then find the first one's copy.
        async with self._locks[worker.rpartition(":")[0], source]:
            await send_source(missing, call)

    async def _usable_workers(self) -> set[str]:
        """The running workers, once any that are new have been checked."""
        async with self._locks["check"]:
            if new := self._threads.keys() - self._checked_workers:
                await self._check_workers(new)
        # Dask would take an empty set to mean any worker.
        if not (usable := self._threads.keys() & self._checked_workers):
            raise ConnectionError("the workers have left")
        return usable

    async def _check_workers(self, workers: set[str]) -> None:
        """Refuse a cluster with a worker that could give other results than this process."""
        libraries = list(library_versions(self._plugins))
        report = await self._client.get_versions(packages=libraries)
        new = sorted(workers & report["workers"].keys())
        for worker in new:
            _require_same(
                worker,
                _versions(report["client"], libraries),
                _versions(report["workers"][worker], libraries),
            )
        packages = set(self._pickler.packages)
        digests = await self._client.run(digest_packages, packages, workers=new, on_error="return")
        for worker, theirs in digests.items():
            if isinstance(theirs, OSError):  # It has died since.
                continue
            if isinstance(theirs, Exception):
                raise RtefwError(
                    f"The worker {worker} cannot run rtefw ({type(theirs).__name__}: {theirs}). "
                    "Install the same Python, Dask and rtefw on the workers as here, and restart them."
                )
            _require_same(worker, digest_packages(packages), theirs)
            self._checked_workers.add(worker)

    async def _retry(self, step: Callable[[], Awaitable[Any]]) -> Any:
        """Repeat a step whose worker paused, or died outside a task, where Dask does not retry."""
        for _ in range(_ATTEMPTS):
            try:
                return await step()
            except (OSError, CancelledError, KilledWorker) as error:
                cause = error
                await asyncio.sleep(_SECONDS_BETWEEN_POLLS)
                await self._wait_for_workers()
                if isinstance(error, KilledWorker):
                    break
        raise RtefwError(
            f"No worker got through a part of the work ({type(cause).__name__}). "
            "See their logs: they may lack memory."
        ) from cause

    async def _monitor(self) -> NoReturn:
        """Raise once the cluster is of no use. Until then, cancel stuck tasks, so that they are retried."""
        while True:
            await self._wait_for_workers()
            # A worker pauses when it is short of memory, and Dask may leave tasks waiting there for ever.
            tasks = await self._ask_scheduler("processing")
            paused = {key for worker in tasks.keys() - self._threads.keys() for key in tasks[worker]}
            for future, allowed in list(self._futures.items()):
                if future.key in paused or allowed.isdisjoint(self._threads):
                    await self._client.cancel(future)
            await asyncio.sleep(_SECONDS_BETWEEN_POLLS)

    async def _wait_for_workers(self) -> None:
        deadline = time.monotonic() + _SECONDS_WITHOUT_WORKERS
        while not (threads := await self._ask_scheduler("ncores_running")):
            if time.monotonic() > deadline:
                raise RtefwError(
                    f"The Dask cluster at {self._address} has had no running worker for "
                    f"{_SECONDS_WITHOUT_WORKERS} s. Start some with `dask worker {self._address}`, and run "
                    "the same again: what was finished is kept."
                )
            await asyncio.sleep(_SECONDS_BETWEEN_POLLS)
        self._threads = threads
        self._checked_workers &= threads.keys()  # Another worker may come to the same address.

    async def _ask_scheduler(self, question: str) -> Any:
        with suppress(OSError):
            if self._client.status == "running":
                async with asyncio.timeout(_SECONDS_WITHOUT_SCHEDULER):
                    return await getattr(self._client.scheduler, question)()
        raise RtefwError(
            f"The connection to the Dask scheduler at {self._address} was lost. "
            "Run the same again once it is back: what was finished is kept."
        )


def _versions(report: dict[str, Any], libraries: list[str]) -> dict[str, str | None]:
    """Of one machine's part of Dask's report. Patch releases of Python give the same results."""
    versions = report["packages"]
    python = ".".join(versions["python"].split(".")[:2])
    return {"Python": python} | {library: versions.get(library) for library in libraries}


def _require_same(worker: str, here: dict[str, str | None], there: dict[str, str | None]) -> None:
    # The builds of torch for CPUs and for GPUs differ only after the plus.
    differences = [
        f"{name} is {there.get(name) or 'missing'} there and {ours or 'missing'} here"
        for name, ours in here.items()
        if ours == EDITED or str(ours).partition("+")[0] != str(there.get(name)).partition("+")[0]
    ]
    if differences:
        raise RtefwError(
            f"The worker {worker} could give other results: {'; '.join(differences)}.\n"
            "Install the same on the workers as here, and restart them."
        )


# The scheduler unpickles the next two. Defined inside functions, they travel as code, so it needs no rtefw.


def _task_function() -> Callable[[str, str, bytes], tuple[str, bytes]]:
    def rtefw(client: str, name: str, item: bytes) -> tuple[str, bytes]:
        from distributed import get_worker

        worker = get_worker()
        # The plugin is gone if the client has just left. Raising would put the item in the worker's log.
        plugin = worker.plugins.get(client)
        return worker.address, plugin.run(name, item) if plugin else b""

    return rtefw


def _cleanup_plugin(client_id: str) -> Any:
    class Cleanup(SchedulerPlugin):  # type: ignore[misc]
        """Removes a client's plugins and work, with their texts, when that client leaves or dies."""

        idempotent = True

        def remove_client(self, scheduler: Any, client: str) -> None:
            if client == client_id:
                scheduler.remove_plugin(client)
                scheduler.task_metadata.pop(client, None)
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, client)

    return Cleanup()
