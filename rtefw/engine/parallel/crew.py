"""The client's side: giving each worker the work, its items and whatever data it lacks."""

import hashlib
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, Protocol

from rtefw import progress
from rtefw.engine.parallel.environment import Environment, differences, environment_of
from rtefw.engine.parallel.holdings import Consignment
from rtefw.engine.parallel.packing import Packer
from rtefw.engine.parallel.seats import Seats
from rtefw.engine.parallel.threads import needs
from rtefw.engine.parallel.worker import Outcome
from rtefw.engine.requirements import library_versions
from rtefw.errors import RtefwError
from rtefw.files.digest import digest_path
from rtefw.plugin import Plugin, Reader, Source

_BYTES_AT_ONCE = 2**23


class Lost(RtefwError):
    """A worker died or left before it answered."""


class Channel(Protocol):
    """The way to some workers, each of which has a `Session` for this client."""

    attempts: int
    """How many workers may be lost over one item."""

    def workers(self) -> Mapping[str, int]:
        """The name of each, and its number of threads."""

    def ask(self, worker: str, request: bytes) -> bytes: ...


class _Parcel(NamedTuple):
    key: str
    contents: bytes
    environment: Environment
    is_for_threads: bool


class Crew:
    def __init__(self, channel: Channel, plugins: Sequence[Plugin]) -> None:
        self._channel = channel
        # Files are read by the client alone.
        computing = [plugin for plugin in plugins if not isinstance(plugin, Reader)]
        self._packer, self._libraries = Packer(computing), library_versions(computing)
        self._uses_torch = needs(computing, "torch")
        self._locks: defaultdict[object, Lock] = defaultdict(Lock)
        self._given: dict[str, str] = {}
        """The key of the parcel that each worker has."""
        self._consignment = cache(self._consignment_of)
        self.pack = self._packer.pack

    def seats(self, *, threads: bool) -> Seats:
        workers = self._channel.workers
        return Seats(workers if threads else lambda: dict.fromkeys(workers(), 1))

    def task(self, work: Callable[[Any], Any], *, threads: bool) -> Callable[[Seats, bytes], Any]:
        """A function that has the work done on a packed item."""
        contents = self.pack(work)
        environment = environment_of(self._libraries, self._packer.packages)
        key = hashlib.sha256(contents).hexdigest()
        return partial(self._carry_out, _Parcel(key, contents, environment, threads))

    def _carry_out(self, parcel: _Parcel, seats: Seats, item: bytes) -> Any:
        for _ in range(self._channel.attempts):
            with seats.taken() as worker:
                try:
                    return self._perform(worker, parcel, item)
                except Lost as error:
                    progress.log.info("%s", last := error)
        raise RtefwError(
            f"{last} No worker got through this part of the work. See their logs: they may lack memory."
        )

    def _perform(self, worker: str, parcel: _Parcel, item: bytes) -> Any:
        while True:
            self._hand_over(worker, parcel)
            arguments = parcel.key, item, parcel.is_for_threads, self._uses_torch
            outcome, value = self._ask(worker, "perform", *arguments)
            if outcome == "done":
                return value
            if outcome == "wants-work":
                self._given.pop(worker, None)
            else:
                self._supply(worker, *value)

    def _hand_over(self, worker: str, parcel: _Parcel) -> None:
        with self._locks[worker]:
            if self._given.get(worker) == parcel.key:
                return
            _, theirs = self._ask(worker, "describe", list(parcel.environment))
            if found := differences(parcel.environment, theirs):
                raise RtefwError(
                    f"The worker {worker} could give other results: {'; '.join(found)}.\n"
                    "Install the same on the workers as here, and restart them."
                )
            self._ask(worker, "receive", parcel.key, parcel.contents)
            self._given[worker] = parcel.key

    def _supply(self, worker: str, source: Source, must_exist: bool) -> None:
        is_named = source.resource and ".." not in Path(source.location).parts
        if not is_named and source not in self._packer.sources:
            raise RtefwError(f"{source}: a plugin reads this, so its `sources()` must list it.")
        if not must_exist and not source.is_available():
            self._ask(worker, "holdings.note_absent", source)
            return
        with self._locks[source]:
            goods, path = self._consignment(source)
        # The workers of one machine share a cache, so the others will find what the first was sent.
        with self._locks[worker.rpartition(":")[0], source]:
            if self._ask(worker, "holdings.adopt", goods)[1]:
                return
            progress.log.info("Sending %s to %s", source, worker)
            for piece in _pieces(path):
                self._ask(worker, "holdings.write", goods, *piece)
            if not self._ask(worker, "holdings.accept", goods)[1]:
                raise RtefwError(f"{path}: this changed while it was sent to a worker. Start again.")

    @staticmethod
    def _consignment_of(source: Source) -> tuple[Consignment, Path]:
        path = source.locate()
        return Consignment(source, path.absolute().name, digest_path(path)), path

    def _ask(self, worker: str, method: str, *arguments: object) -> tuple[Outcome, Any]:
        outcome, value = pickle.loads(self._channel.ask(worker, pickle.dumps((method, arguments))))
        if outcome != "failed":
            return outcome, value
        if isinstance(value, ImportError | OSError | MemoryError):
            raise RtefwError(
                f"The worker {worker} failed ({type(value).__name__}: {value}). Check its packages, memory "
                "and disk. Of this machine's files, it gets only those in a plugin's `sources()`."
            ) from value
        raise value


def _pieces(path: Path) -> Iterator[tuple[str | None, int, bytes]]:
    """The file within a folder, the offset and the bytes of each."""
    for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
        member = None if file == path else file.relative_to(path).as_posix()
        with file.open("rb") as stream:
            for offset in range(0, file.stat().st_size or 1, _BYTES_AT_ONCE):
                yield member, offset, stream.read(_BYTES_AT_ONCE)
