"""Long work with a model, done in chunks that outlive a kill."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from rtefw import progress
from rtefw.engine.features.cache import state_if_whole
from rtefw.engine.features.code import digest_code
from rtefw.engine.model.model import Model
from rtefw.engine.requirements import library_versions
from rtefw.files.atomic import remove, sweep
from rtefw.files.digest import digest_value, revision
from rtefw.files.locations import cache_folder
from rtefw.files.state import State, load_state, save_state
from rtefw.plugin import in_parallel
from rtefw.plugin.base import plain

T = TypeVar("T")

_DAYS_UNTIL_ABANDONED = 14


def chunked(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


@contextmanager
def finished(
    work: Callable[[T], State],
    chunks: Iterable[T],
    *,
    model: Model,
    contents: Callable[[T], object],
    out: Path,
    size: Callable[[T], int],
    advance: progress.Advance,
) -> Iterator[Iterator[State]]:
    """Do the work on every chunk, and then give the results one at a time.

    Results wait in the cache until the block succeeds, named by the model and the chunk's `contents`. So a
    second try at `out` does only what is missing or has changed. A lone chunk never touches the disk.
    """
    sweep(unfinished := cache_folder() / "unfinished", "[0-9a-f]" * 64, _DAYS_UNTIL_ABANDONED)
    remaining = iter(chunks)
    first = list(islice(remaining, 2))
    if len(first) < 2:
        yield iter(list(in_parallel(work, first)))
        return
    folder = unfinished / digest_value(str(out.resolve()))
    if folder.exists():
        progress.log.info("Resuming the unfinished work on %s", out)
    # Results can quote an answer.
    folder.mkdir(0o700, parents=True, exist_ok=True)
    identity, files = _identity(model), []
    started: deque[tuple[Path, int]] = deque()

    def missing() -> Iterator[T]:
        for chunk in chain(first, remaining):
            files.append(file := folder / f"{digest_value([identity, contents(chunk)])}.npz")
            if state_if_whole(file) is None:
                started.append((file, size(chunk)))
                yield chunk
            else:
                advance(size(chunk))

    for result in in_parallel(work, missing()):
        file, amount = started.popleft()
        save_state(result, file)
        advance(amount)
    yield map(load_state, files)
    remove(folder)


def _identity(model: Model) -> str:
    plugins = list(model.plugins())
    extractors = [*model.extractors.values(), *model.checks.values()]
    fitted = [model.predictor.learner, *(it for it in extractors if it.learns_from)]
    sources = [source for plugin in plugins for source in plugin.sources() if source.is_available()]
    return digest_value(
        [
            plain(model.preparation),
            model.labels,
            [(plugin.spec(), plugin.version, digest_code(type(plugin))) for plugin in plugins],
            [dict(plugin.state) for plugin in fitted],
            revision(*(source.locate() for source in sources)),
            library_versions(plugins),
        ]
    )
