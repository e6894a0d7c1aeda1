"""What a network has given so far, kept on disk: nothing is computed twice, and long work resumes."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import RtefwError, cache_folder, progress

Vectors = NDArray[np.float32]

T = TypeVar("T")
Compute = Callable[[list[T]], Iterable[tuple[list[int], Vectors]]]
"""From items to batches of their positions and vectors."""

_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, checksum INTEGER)"
_SECONDS_TO_WAIT = 60
# The plain error is what a damaged schema gives.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Store:
    """An SQLite file, so that processes can share it and a killed one loses only its last batch.

    It holds a digest of each text, never the text.
    """

    def __init__(self, name: str) -> None:
        self._file = cache_folder() / "networks" / f"{name}.sqlite"

    def vectors(self, items: Iterable[T], compute: Compute[T], description: str) -> dict[T, Vectors]:
        """The vector of each text, or tuple of texts. Only those that are not stored are computed."""
        keys = {item: _key(item) for item in items}
        found = self._get(keys)
        if new := sorted((item for item in keys if item not in found), key=keys.__getitem__):
            with progress.task(description, len(new)) as advance:
                for positions, vectors in compute(new):
                    batch = [new[position] for position in positions]
                    self._put([keys[item] for item in batch], vectors)
                    found.update(zip(batch, vectors, strict=True))
                    advance(len(batch))
        return found

    def _get(self, keys: dict[T, bytes]) -> dict[T, Vectors]:
        def read(database: sqlite3.Connection) -> dict[T, Vectors]:
            query = "SELECT CAST(vector AS BLOB), checksum FROM vectors WHERE key = ?"
            return {
                item: np.frombuffer(vector, "<f4")
                for item, key in keys.items()
                for vector, checksum in database.execute(query, [key])
                if vector and zlib.crc32(key + vector) == checksum
            }

        return self._transaction(read)

    def _put(self, keys: Sequence[bytes], vectors: Vectors) -> None:
        entries = zip(keys, (row.tobytes() for row in vectors.astype("<f4")), strict=True)
        rows = [(key, vector, zlib.crc32(key + vector)) for key, vector in entries]
        self._transaction(
            lambda database: database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        )

    def _transaction(self, work: Callable[[sqlite3.Connection], T], *, may_start_afresh: bool = True) -> T:
        self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._file, timeout=_SECONDS_TO_WAIT)) as database, database:
                # Rows carry checksums, so a power cut can cost work but never give a wrong vector.
                database.execute("PRAGMA synchronous = OFF")
                database.execute(_SCHEMA)
                database.execute("BEGIN")
                return work(database)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if not may_start_afresh or code not in _DAMAGE:
                raise RtefwError(
                    f"{self._file}: the cache cannot be used ({error}). Set RTEFW_CACHE to another folder."
                ) from error
        self._file.unlink(missing_ok=True)
        return self._transaction(work, may_start_afresh=False)


def _key(item: object) -> bytes:
    return hashlib.blake2b(ascii(item).encode(), digest_size=16).digest()
