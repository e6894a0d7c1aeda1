"""Giving a worker the client's files, without a shared disk.

Dask's `upload_file` is for code. It holds the whole file in the scheduler's memory and sends it to every
worker, whereas word vectors can take gigabytes and the worker may have them already.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rtefw import progress
from rtefw.errors import RtefwError
from rtefw.plugin import Cache, Source, digest_path

_BLOCK_BYTES = 2**23
_RECEIVED = Cache("received")


class MissingSource(BaseException):
    """Stops a task until the client has sent this source. It is no `Exception`, so no plugin catches it."""

    def __init__(self, source: Source, must_exist: bool) -> None:
        self.source, self.must_exist = source, must_exist


class WorkerFiles:
    """Answers for `Source` on a worker, so that the work reads what it would read on the client."""

    def __init__(self) -> None:
        self._paths: dict[Source, Path | None] = {}

    def is_available(self, source: Source) -> bool:
        if source not in self._paths:
            raise MissingSource(source, False)
        return self._paths[source] is not None

    def locate(self, source: Source) -> Path:
        if not (path := self._paths.get(source)):
            raise MissingSource(source, True)
        return path

    def mark_absent(self, source: Source) -> None:
        self._paths.setdefault(source, None)

    def find_copy(self, source: Source, digest: str, name: str) -> bool:
        """Look for data with this digest: received earlier, installed, or on a shared disk."""
        for candidate in (Source(str(_RECEIVED.path(digest) / name)), source):
            with suppress(OSError, RtefwError):
                if candidate.is_available() and digest_path(path := candidate.locate()) == digest:
                    self._paths[source] = path
                    return True
        return False

    def make_folder(self, digest: str, name: str) -> None:
        (_RECEIVED.path(digest) / name).mkdir(parents=True, exist_ok=True)

    def write_block(self, digest: str, name: str, size: int, offset: int, block: bytes) -> None:
        """Write in place: `find_copy` refuses a partial copy, and two senders write the same bytes."""
        file = _RECEIVED.path(digest) / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        with file.open("r+b") as stream:
            stream.truncate(size)
            stream.seek(offset)
            stream.write(block)


async def send_source(missing: MissingSource, call: Callable[..., Awaitable[Any]]) -> None:
    """On the client: supply what a worker misses. `call` runs a method of that worker's `WorkerFiles`."""
    source = missing.source
    if not missing.must_exist and not source.is_available():
        await call(WorkerFiles.mark_absent, source)
        return
    path = (await asyncio.to_thread(source.locate)).absolute()
    digest = await asyncio.to_thread(digest_path, path)
    if await call(WorkerFiles.find_copy, source, digest, path.name):
        return
    progress.log.info("Sending %s to a worker", source)
    if path.is_dir():  # It may be empty.
        await call(WorkerFiles.make_folder, digest, path.name)
    for block in _blocks(path):
        await call(WorkerFiles.write_block, digest, *block)
    if not await call(WorkerFiles.find_copy, source, digest, path.name):
        raise RtefwError(
            f"{path}: a worker's copy of this differs. If it has not just changed, delete `received` in the "
            "worker's cache folder. Then start again."
        )


def _blocks(path: Path) -> Iterator[tuple[str, int, int, bytes]]:
    """For each block of a file or folder: the file's name and size, the block's offset, and its bytes."""
    for file in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
        name, size = file.relative_to(path.parent).as_posix(), file.stat().st_size
        with file.open("rb") as stream:
            for offset in range(0, size or 1, _BLOCK_BYTES):
                yield name, size, offset, stream.read(_BLOCK_BYTES)
