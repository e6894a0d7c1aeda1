"""What runs on a Dask worker."""

import asyncio
import pickle
import traceback
from contextlib import nullcontext
from contextvars import copy_context
from functools import lru_cache
from threading import Lock
from typing import Any

import cloudpickle
from distributed import WorkerPlugin, get_worker
from distributed.utils import sync

from rtefw.engine.parallel.pickling import Session
from rtefw.engine.parallel.transfer import MissingSource, WorkerFiles
from rtefw.errors import RtefwError
from rtefw.plugin.resources.source import finder

# Work that was not written for threads runs alone, also when two clients share a worker.
_lock = Lock()


class SessionPlugin(WorkerPlugin):  # type: ignore[misc]
    """Holds what a worker has loaded and received for one client. Its name is the client's id."""

    idempotent = True

    def __init__(self, client: str, uses_torch: bool) -> None:
        self._client, self._uses_torch = client, uses_torch

    def setup(self, worker: Any) -> None:
        @lru_cache(maxsize=1)
        def fetch_work(name: str) -> tuple[bytes, bool]:
            return sync(worker.loop, worker.scheduler.get_metadata, keys=[self._client, name], default=None)

        self._fetch_work, self._session, self.files = fetch_work, Session(), WorkerFiles()

    def run(self, name: str, item: bytes) -> bytes:
        """The pickled pair of the result and the error. Nothing is raised, since Dask would log the item."""
        try:
            work, threads = self._fetch_work(name)
            with nullcontext() if threads else _lock:
                return cloudpickle.dumps((copy_context().run(self._run, work, item, threads), None))
        except (Exception, SystemExit, MissingSource) as error:
            return cloudpickle.dumps((None, _error_for_client(error)))

    def _run(self, work: bytes, item: bytes, threads: bool) -> Any:
        finder.set(self.files)
        if self._uses_torch and not threads:
            import torch

            torch.set_num_threads(get_worker().state.nthreads)
        return self._session.run(work, item)


async def call_files(client: str, method: Any, *arguments: object, dask_worker: Any) -> Any:
    """Call a method of a client's `WorkerFiles` on a thread, so that the worker keeps answering Dask."""
    try:
        return await asyncio.to_thread(method, dask_worker.plugins[client].files, *arguments)
    except OSError as error:
        raise RtefwError(
            f"The worker {dask_worker.address} cannot store a file ({error}). Check its disk."
        ) from error


def _error_for_client(error: BaseException) -> BaseException:
    if isinstance(error, RtefwError | MissingSource):
        return error
    if isinstance(error, ImportError | OSError | MemoryError):
        return RtefwError(
            f"The worker {get_worker().address} failed ({type(error).__name__}: {error}). Check its "
            "packages, memory and disk. Of this machine's files, it gets only those in a plugin's "
            "`sources()`."
        )
    remote_traceback = "".join(["On a worker:\n", *traceback.format_exception(error)])
    try:
        error = pickle.loads(cloudpickle.dumps(error))
    except Exception:  # An exception with arguments of its own often cannot be rebuilt.
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(remote_traceback)
    return error
