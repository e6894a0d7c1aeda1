"""`--jobs` and `--scheduler`: the choice of where `in_parallel` runs its work."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec

from rtefw.engine.parallel.local import LocalPool
from rtefw.engine.parallel.threads import limit_threads
from rtefw.errors import RtefwError
from rtefw.plugin import Plugin
from rtefw.plugin.parallel import Pool, using_pool


@contextmanager
def workers(
    plugins: Iterable[Plugin], jobs: int | None, scheduler: str | None = None, *, is_long: bool | None = None
) -> Iterator[None]:
    """Within the block, `in_parallel` shares out the work of these plugins.

    Starting processes takes about a second. A caller that knows the amount of work says whether it `is_long`
    enough to repay that. Otherwise they start for four items or more.
    """
    if jobs is not None and (not isinstance(jobs, int) or jobs == 0 or jobs < -1):
        raise RtefwError(f"--jobs {jobs}: give the number of cores to use, or -1 for all.")
    plugins, jobs = list(plugins), None if jobs == -1 else jobs
    with ExitStack() as stack:
        pool: Pool
        if scheduler is None:
            pool = stack.enter_context(closing(LocalPool(plugins, jobs, is_long)))
        elif not isinstance(scheduler, str) or not scheduler.strip():
            raise RtefwError(f"--scheduler {scheduler!r}: give the address, such as tcp://10.0.0.5:8786.")
        elif not find_spec("distributed"):
            raise RtefwError('--scheduler needs Dask. Install it with: pip install "rtefw[dask]"')
        else:
            from rtefw.engine.parallel.cluster import connect

            pool = stack.enter_context(connect(scheduler, plugins))
        with limit_threads(plugins, jobs), using_pool(pool):
            yield


def check_reachable(jobs: int | None, scheduler: str | None) -> None:
    """Fail now as `workers` would later, for commands that have much to read first."""
    if jobs is not None or scheduler is not None:
        with workers([], jobs, scheduler):
            pass
