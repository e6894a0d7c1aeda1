"""The cache on disk, which the engine and the plugins share.

A state is a file, which suits large arrays and needs no lock. A network's many small outputs are rows in
SQLite, where 3,000 are written and read in 0.06 s, against 1.7 s as files.
"""

import hashlib
import re
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from rtefw import progress
from rtefw.errors import RtefwError
from rtefw.files import digest
from rtefw.files.atomic import remove, staged, sweep
from rtefw.files.locations import cache_folder
from rtefw.files.state import State, load_state, save_state

T = TypeVar("T")
Vectors = NDArray[np.float32]

_LARGE_FILE_BYTES = 2**26
_SECONDS_TO_WAIT_FOR_LOCK = 60
_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, checksum INTEGER)"
# SQLITE_ERROR is what a damaged schema gives.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

Arguments = ParamSpec("Arguments")
_LONGEST_MEMOIZED = 3000


@dataclass(frozen=True)
class Cache:
    """A named part of the cache folder, for results that are slow to compute.

        Cache("my-plugin").get_or_compute(["counts", digest_path(corpus)], lambda: {"counts": count(corpus)})

    A key is made of JSON's types, paths and NumPy arrays, and must cover everything that the result depends
    on. Only its digest is stored. An entry appears whole or not at all, so runs may share a cache and may be
    killed, and a damaged entry counts as missing. Nothing is pickled. Only its owner can read the folder.

    Making a `Cache` touches no file, so it can be a constant. On a worker it means that worker's cache.
    """

    name: str
    """The folder's name, such as that of your plugin: letters, digits, `-` and `_`."""

    def __post_init__(self) -> None:
        # The folder `resources` also holds files that the user added, which `clear` must not reach.
        if not re.fullmatch(r"[\w-]+(/[0-9a-f]{64})*", self.name) or self.name.lower() == "resources":
            raise RtefwError(f"A cache cannot be named '{self.name}'. Use the name of your plugin.")

    @property
    def folder(self) -> Path:
        """Where the entries are. It does not exist until one is written."""
        return cache_folder() / self.name

    def get(self, key: object) -> State | None:
        """The state that was put under this key, or None if it is missing or damaged."""
        file = self.folder / f"{digest.digest_value(key)}.npz"
        try:
            return load_state(file)
        except RtefwError:
            return None

    def put(self, key: object, state: State) -> None:
        """Store a mapping of NumPy arrays and JSON values, like that which `fit` returns."""
        save_state(state, self.path(key).with_suffix(".npz"))

    def get_or_compute(self, key: object, compute: Callable[[], State], *, revision: str = "") -> State:
        """The state under this key, computed and stored if it is missing.

        An entry of another `revision` is replaced. So with a file's path as the key and `revision(file)`,
        old indexes of a file that keeps changing do not pile up.
        """
        key = [key, "with revision"]
        entry = self.get(key)
        if entry is None or entry["revision"] != revision:
            self.put(key, {"revision": revision, "state": dict(compute())})
            # Read back, so that the first run sees what later ones will: lists for tuples, for example.
            entry = load_state(self.path(key).with_suffix(".npz"))
        return entry["state"]

    def get_or_write(self, key: object, write: Callable[[Path], object], *, revision: str = "") -> Path:
        """A file or folder in a format of your own, which `write` makes at the path that it is given.

        It is written again if it is missing, has been changed since, or is of another `revision`.
        """
        path = self.path(key)
        # A process that was killed while writing may have left gigabytes.
        sweep(self.folder)

        def stamp() -> State:
            return {"revision": revision, "written": digest.revision(path, *sorted(path.rglob("*")))}

        if not path.exists() or self.get([key, "stamp"]) != stamp():
            with staged(path) as stage:
                write(stage)
            self.put([key, "stamp"], stamp())
        return path

    def vectors(
        self,
        key: object,
        items: Iterable[T],
        compute: Callable[[list[T]], Iterable[tuple[list[int], Vectors]]],
        description: str,
    ) -> dict[T, Vectors]:
        """A float32 vector for each item (a text, or a tuple of texts), from the model that `key` names.

        `compute` gets the items that are not stored. It yields batches: their positions in its list, and
        their vectors, of shape (n_positions, width). Each batch is stored as it comes, so long work resumes.
        `description` labels the progress bar. The items themselves are not stored, only their digests.
        """
        database = self.path(key).with_suffix(".sqlite")
        row_keys = {item: hashlib.blake2b(ascii(item).encode(), digest_size=16).digest() for item in items}
        found = _read_vectors(database, row_keys)
        if missing := sorted((item for item in row_keys if item not in found), key=row_keys.__getitem__):
            with progress.task(description, len(missing)) as advance:
                for positions, vectors in compute(missing):
                    batch = [missing[position] for position in positions]
                    _write_vectors(database, [row_keys[item] for item in batch], vectors)
                    found.update(zip(batch, vectors, strict=True))
                    advance(len(batch))
        return found

    def path(self, key: object) -> Path:
        """The place of this key, for a file or folder that you write and verify yourself."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        return self.folder / digest.digest_value(key)

    def section(self, key: object) -> "Cache":
        """A cache inside this one, for entries that are removed together, such as the chunks of one job."""
        return Cache(f"{self.name}/{digest.digest_value(key)}")

    def clear(self) -> None:
        """Remove every entry and section."""
        remove(self.folder)

    def evict(self, days: int) -> None:
        """Remove the entries and sections to which nothing has been written for this many days."""
        sweep(self.folder, "[0-9a-f]" * 64 + "*", days)


def digest_path(path: Path) -> str:
    """The SHA-256 of a file, or one digest of a folder's files.

    That of a large file is cached until the file changes, because word vectors take minutes to read.
    """
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
        return digest.digest_value({file.relative_to(path).as_posix(): digest_path(file) for file in files})
    if path.stat().st_size < _LARGE_FILE_BYTES:
        return digest.digest_file(path)
    entry = Cache("digests").get_or_compute(
        path.resolve(), lambda: {"sha256": digest.digest_file(path)}, revision=digest.revision(path)
    )
    return entry["sha256"]


def _read_vectors(database: Path, row_keys: Mapping[T, bytes]) -> dict[T, Vectors]:
    def read(connection: sqlite3.Connection) -> dict[T, Vectors]:
        query = "SELECT CAST(vector AS BLOB), checksum FROM vectors WHERE key = ?"
        return {
            item: np.frombuffer(vector, "<f4")
            for item, key in row_keys.items()
            for vector, checksum in connection.execute(query, [key])
            if vector and zlib.crc32(key + vector) == checksum
        }

    return _transaction(database, read)


def _write_vectors(database: Path, row_keys: list[bytes], vectors: Vectors) -> None:
    blobs = (vector.tobytes() for vector in vectors.astype("<f4"))
    rows = [(key, blob, zlib.crc32(key + blob)) for key, blob in zip(row_keys, blobs, strict=True)]
    _transaction(
        database, lambda connection: connection.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)
    )


def _transaction(database: Path, work: Callable[[sqlite3.Connection], T], *, retry: bool = True) -> T:
    """Do `work` in one transaction. A damaged database is deleted and started again, once."""
    try:
        with closing(sqlite3.connect(database, timeout=_SECONDS_TO_WAIT_FOR_LOCK)) as connection, connection:
            # Rows carry checksums, so a power cut can cost work but never give a wrong vector.
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute(_SCHEMA)
            connection.execute("BEGIN")
            return work(connection)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if not retry or code not in _DAMAGE:
            raise RtefwError(
                f"{database}: the cache cannot be used ({error}). Set RTEFW_CACHE to another folder."
            ) from error
    database.unlink(missing_ok=True)
    return _transaction(database, work, retry=False)


def memoized(function: Callable[Arguments, T]) -> Callable[Arguments, T]:
    """As `lru_cache`, for arguments whose length users choose. Of long ones it keeps only the last few."""
    short, long = lru_cache(4096)(function), lru_cache(4)(function)

    @wraps(function)
    def lookup(*arguments: Any, **options: Any) -> T:
        return (short if len(repr(arguments)) <= _LONGEST_MEMOIZED else long)(*arguments, **options)

    return lookup
