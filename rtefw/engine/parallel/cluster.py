"""Workers on a Dask cluster.

Each task is tied to the worker that holds its work and data, and the crew repeats it if that worker is lost.
joblib's Dask backend would scatter the data, which is then gone with its worker, and would wait for ever on a
cluster that has lost them all.
"""

import asyncio
import logging
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from threading import Event
from typing import Any

from rtefw.engine.parallel.background import in_background
from rtefw.engine.parallel.crew import Lost
from rtefw.errors import RtefwError

_SECONDS_TO_CONNECT = 5
_SECONDS_WITHOUT_WORKERS = 15
_SECONDS_WITHOUT_SCHEDULER = 30
_SECONDS_BETWEEN_LOOKS = 0.5
_EXAMPLE = "tcp://10.0.0.5:8786"


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    """The cluster at this address and no other: Dask's default client and configured address are not used."""
    if not isinstance(address, str) or not address.strip():
        raise RtefwError(f"--scheduler {address!r}: give the address of a scheduler, such as {_EXAMPLE}.")
    if not find_spec("distributed"):
        raise RtefwError('--scheduler needs Dask. Install it with: pip install "rtefw[dask]"')
    import dask
    import distributed

    with ExitStack() as stack:
        # Every fault that Dask would log, with a traceback, ends in an error of ours.
        log = logging.getLogger("distributed")
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL + 1)
        stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "4GB"}))
        # A client that fails to start must be closed too, or it hangs when the program ends.
        client = distributed.Client.__new__(distributed.Client)
        stack.callback(_close, client)
        _start(client, address)
        # The loop is this client's own. A fetch that is given up leaves a task behind on it, which fails.
        client.loop.asyncio_loop.set_exception_handler(lambda _loop, _context: None)
        cluster = Cluster(client, address)
        stack.callback(cluster.close)
        while not cluster.workers():
            time.sleep(_SECONDS_BETWEEN_LOOKS / 10)
        yield cluster


class Cluster:
    attempts = 4

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._workers: dict[str, int] = {}
        self._heard_at = self._staffed_at = time.monotonic()
        self._tokens: dict[str, Any] = {}
        """A result on each worker, which Dask forgets when this client leaves or dies."""
        self._closed = Event()
        in_background(self._watch)

    def workers(self) -> Mapping[str, int]:
        is_silent = time.monotonic() - self._heard_at > _SECONDS_WITHOUT_SCHEDULER
        if is_silent or self._closed.is_set() or self._client.status != "running":
            raise RtefwError(
                f"The connection to the Dask scheduler at {self._address} was lost. "
                "Run the same again once it is back: what was finished is kept."
            )
        if self._heard_at - self._staffed_at > _SECONDS_WITHOUT_WORKERS:
            raise RtefwError(
                f"The Dask cluster at {self._address} has had no running worker for "
                f"{_SECONDS_WITHOUT_WORKERS} s. Start some with `dask worker {self._address}`, and run the "
                "same again: what was finished is kept."
            )
        return self._workers

    def ask(self, worker: str, request: bytes) -> bytes:
        from distributed import KilledWorker

        lost = Lost(f"The worker {worker} was lost.")
        if not (threads := self.workers().get(worker)):
            raise lost
        reply = asyncio.run_coroutine_threadsafe(
            self._reply(worker, threads, request), self._client.loop.asyncio_loop
        )
        try:
            while not wait([reply], _SECONDS_BETWEEN_LOOKS).done:
                if reply.cancelled() or worker not in self.workers():
                    raise lost
        finally:
            reply.cancel()
        try:
            return reply.result()
        except Exception as error:
            # If the connection itself has ended, this says so.
            self.workers()
            if isinstance(error, CancelledError | KilledWorker | OSError):
                raise lost from error
            raise RtefwError(
                f"The worker {worker} cannot run rtefw ({type(error).__name__}: {error}). "
                "Install the same Python, Dask and rtefw on the workers as here, and restart them."
            ) from error

    async def _reply(self, worker: str, threads: int, request: bytes) -> bytes:
        """Dask's own executor would log a traceback if the worker died while its result was fetched."""
        submit = partial(self._client.submit, workers=[worker], pure=False)
        if worker not in self._tokens:
            self._tokens[worker] = submit(int)
        token = self._tokens[worker]
        task = submit(_entry(), token, token.key, threads, request)
        try:
            return await self._client.gather(task, asynchronous=True)
        finally:
            task.release()

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        """On a thread of its own, because a frozen scheduler never answers."""
        while not self._closed.is_set():
            with suppress(Exception):  # Whatever the cause, the silence is what counts.
                # A worker that is short of memory pauses, and may never go on. `scheduler_info` would tell
                # too, but it hides a failure behind its last answer.
                self._workers = self._client.sync(self._client.scheduler.ncores_running)
                now = time.monotonic()
                self._staffed_at, self._heard_at = now if self._workers else self._staffed_at, now
            self._closed.wait(_SECONDS_BETWEEN_LOOKS)


def _start(client: Any, address: str) -> None:
    from distributed.versions import VersionMismatchWarning

    options = {"timeout": _SECONDS_TO_CONNECT, "set_as_default": False, "direct_to_workers": False}
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            # Dask's own limit leaves out the greeting, which a frozen scheduler or another service withholds.
            in_background(partial(client.__init__, address, **options)).result(2 * _SECONDS_TO_CONNECT)
    except Exception as error:  # Each protocol has its own.
        cause = str(error).partition("\n")[0] or "no answer"
        raise RtefwError(
            f"No Dask scheduler can be reached at {address} ({cause}). "
            f"Check that it runs, and give its address as in {_EXAMPLE}."
        ) from error


def _close(client: Any) -> None:
    with suppress(OSError, AttributeError):
        client.close(timeout=_SECONDS_TO_CONNECT)
    # Where the scheduler is frozen, the client's finaliser would try again, and complain.
    client.status = "closed"


def _entry() -> Callable[[object, str, int, bytes], bytes]:
    # A nested function travels as code, so the scheduler, which unpacks each task, needs no rtefw.
    def rtefw(_token: object, key: str, threads: int, request: bytes) -> bytes:
        from distributed import get_worker

        from rtefw.engine.parallel.worker import session_of

        tasks = get_worker().state.tasks
        return session_of(key, threads, lasts=lambda: key in tasks).answer(request)

    return rtefw
