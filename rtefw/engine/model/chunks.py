"""Long work with a model, done in chunks whose results are saved, so that a killed run resumes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from rtefw import progress
from rtefw.engine.features.code import digest_code
from rtefw.engine.model.model import Model
from rtefw.engine.requirements import library_versions
from rtefw.errors import RtefwError
from rtefw.files.digest import digest_value, revision
from rtefw.plugin import Cache, State, in_parallel
from rtefw.plugin.base import plain

T = TypeVar("T")

_UNFINISHED = Cache("unfinished")
_DAYS_UNTIL_ABANDONED = 14


def chunked(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def compute_chunks(
    work: Callable[[T], State],
    chunks: Iterable[T],
    *,
    model: Model,
    contents: Callable[[T], object],
    out: Path,
    size: Callable[[T], int],
    advance: progress.Advance,
) -> Iterator[State]:
    """Do the work on every chunk, and return an iterator that reads the results back one at a time.

    Each result is saved as a checkpoint of `out`, under a digest of the model and the chunk's `contents`. So
    a second try does only the chunks that are missing or have changed. A lone chunk is never saved.
    """
    _UNFINISHED.evict(_DAYS_UNTIL_ABANDONED)
    remaining = iter(chunks)
    first = list(islice(remaining, 2))
    if len(first) < 2:
        return iter(list(in_parallel(work, first)))
    checkpoints, model_digest, keys = _checkpoints(out), _digest_model(model), []
    if checkpoints.folder.exists():
        progress.log.info("Resuming the unfinished work on %s", out)
    started: deque[tuple[str, int]] = deque()

    def missing_chunks() -> Iterator[T]:
        for chunk in chain(first, remaining):
            keys.append(key := digest_value([model_digest, contents(chunk)]))
            if checkpoints.get(key) is None:
                started.append((key, size(chunk)))
                yield chunk
            else:
                advance(size(chunk))

    for result in in_parallel(work, missing_chunks()):
        key, amount = started.popleft()
        checkpoints.put(key, result)
        advance(amount)
    return (_read_checkpoint(checkpoints, key) for key in keys)


def remove_checkpoints(out: Path) -> None:
    """Call this once `out` is written. Checkpoints can quote an answer."""
    _checkpoints(out).clear()


def _checkpoints(out: Path) -> Cache:
    return _UNFINISHED.section(out.resolve())


def _read_checkpoint(checkpoints: Cache, key: str) -> State:
    if (result := checkpoints.get(key)) is None:
        raise RtefwError(f"{checkpoints.folder}: a file was removed or damaged just now. Run the same again.")
    return result


def _digest_model(model: Model) -> str:
    plugins = list(model.plugins())
    sources = [source for plugin in plugins for source in plugin.sources() if source.is_available()]
    return digest_value(
        [
            plain(model.preparation),
            model.labels,
            [(plugin.spec(), plugin.version, digest_code(type(plugin))) for plugin in plugins],
            [dict(vars(plugin).get("_state", {})) for plugin in plugins],
            revision(*(source.locate() for source in sources)),
            library_versions(plugins),
        ]
    )
