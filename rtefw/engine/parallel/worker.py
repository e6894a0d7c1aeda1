"""The worker's side: what it keeps for one client, and its answers to that client's requests."""

import pickle
import time
import traceback
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from contextvars import Context
from functools import cache
from operator import attrgetter
from threading import Lock
from typing import Any, Literal

import cloudpickle

from rtefw import progress
from rtefw.engine.features.extraction import Extraction
from rtefw.engine.parallel import environment, packing
from rtefw.engine.parallel.background import in_background
from rtefw.engine.parallel.holdings import Holdings, Wanted
from rtefw.engine.parallel.threads import load_blas
from rtefw.errors import RtefwError
from rtefw.plugin.resources.source import finder

Outcome = Literal["done", "wants-work", "wants-data", "failed"]

_SECONDS_BETWEEN_LOOKS = 1
# Work that was not written for threads runs alone, also when two clients share a worker.
_turn = Lock()


class Session:
    def __init__(self, threads: int, *, shares_disk: bool) -> None:
        self._threads, self._shares_disk = threads, shares_disk
        self.holdings = Holdings()
        self._extractions: dict[Hashable, Extraction] = {}
        self._parcels: dict[str, Callable[[], Any]] = {}

    def answer(self, request: bytes) -> bytes:
        """Call the method that the request names. Nothing is raised, so no log ever quotes a request."""
        reply: tuple[Outcome, object]
        try:
            method, arguments = pickle.loads(request)
            return cloudpickle.dumps(("done", Context().run(attrgetter(method)(self), *arguments)))
        except _UnknownWork:
            reply = "wants-work", None
        except Wanted as wanted:
            reply = "wants-data", (wanted.source, wanted.must_exist)
        except (Exception, SystemExit) as error:
            reply = "failed", _sendable(error)
        return cloudpickle.dumps(reply)

    def describe(self, names: list[str]) -> environment.Environment:
        return environment.described(names)

    def receive(self, key: str, parcel: bytes) -> None:
        """Keep this work in place of the last."""
        if key not in self._parcels:
            self._parcels = {key: cache(lambda: pickle.loads(parcel))}

    def perform(self, key: str, item: bytes, is_for_threads: bool, uses_torch: bool) -> Any:
        if not (unpacked := self._parcels.get(key)):
            raise _UnknownWork
        finder.set(None if self._shares_disk else self.holdings)
        packing.extractions.set(self._extractions)
        _limit_blas()
        if uses_torch and not is_for_threads:
            import torch

            torch.set_num_threads(self._threads)
        with nullcontext() if is_for_threads else _turn, progress.hidden():
            return unpacked()(pickle.loads(item))


class _UnknownWork(Exception):
    pass


_sessions: dict[str, Session] = {}


def session_of(client: str, threads: int, lasts: Callable[[], bool]) -> Session:
    """A cluster's worker drops it, with the texts that it holds, once it no longer `lasts`."""

    def drop_in_time() -> None:
        while lasts():
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        del _sessions[client]

    session = _sessions.setdefault(client, new := Session(threads, shares_disk=False))
    if session is new:
        in_background(drop_in_time)
    return session


@cache
def _limit_blas() -> None:
    from threadpoolctl import threadpool_limits

    load_blas()
    threadpool_limits(1, "blas")


def _sendable(error: BaseException) -> BaseException:
    if isinstance(error, RtefwError):
        return error
    where = "".join(["On a worker:\n", *traceback.format_exception(error)])
    try:
        error = pickle.loads(cloudpickle.dumps(error))
    except Exception:  # An exception with arguments of its own often cannot be rebuilt.
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(where)
    return error
