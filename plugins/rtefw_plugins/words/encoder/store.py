"""The vectors that an encoder has given so far, kept on disk."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import numpy as np

from rtefw.plugin import RtefwError
from rtefw_plugins.words.vectors.cosine import Vectors

T = TypeVar("T")

_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (word BLOB PRIMARY KEY, vector BLOB, checksum INTEGER)"
_SECONDS_TO_WAIT = 60
_NOT_DAMAGE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)


class Store:
    """An SQLite file, so that processes can share it and a killed one loses only its last batch."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def get(self, words: Iterable[str]) -> dict[str, Vectors]:
        """The vectors of those words that are stored and undamaged."""
        keys = {word: _key(word) for word in words}

        def read(database: sqlite3.Connection) -> dict[str, Vectors]:
            query = "SELECT CAST(vector AS BLOB), checksum FROM vectors WHERE word = ?"
            return {
                word: np.frombuffer(vector, "<f4")
                for word, key in keys.items()
                for vector, checksum in database.execute(query, [key])
                if vector and zlib.crc32(key + vector) == checksum
            }

        return self._transaction(read)

    def put(self, words: Sequence[str], vectors: Vectors) -> None:
        entries = zip(map(_key, words), (row.tobytes() for row in vectors.astype("<f4")), strict=True)
        rows = [(key, vector, zlib.crc32(key + vector)) for key, vector in entries]
        self._transaction(
            lambda database: database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        )

    def _transaction(self, work: Callable[[sqlite3.Connection], T], *, may_start_afresh: bool = True) -> T:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._file, _SECONDS_TO_WAIT)) as database, database:
                database.execute(_SCHEMA)
                database.execute("BEGIN")
                return work(database)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if not may_start_afresh or getattr(error, "sqlite_errorcode", None) in _NOT_DAMAGE:
                raise RtefwError(
                    f"{self._file}: the cache cannot be used ({error}). Set RTEFW_CACHE to another folder."
                ) from error
        self._file.unlink(missing_ok=True)
        return self._transaction(work, may_start_afresh=False)


def _key(word: str) -> bytes:
    return word.encode(errors="surrogatepass")
