"""Limits on the threads that libraries start by themselves."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module

from packaging.requirements import Requirement

from rtefw.plugin import Plugin


def needs(plugins: Iterable[Plugin], library: str) -> bool:
    requirements = {text for plugin in plugins for text in plugin.requires if text.startswith(library)}
    return any(Requirement(text).name == library for text in requirements)


def load_blas() -> None:
    """SciPy has a BLAS of its own, and a limit reaches only those that are loaded."""
    import_module("scipy.linalg")


@cache
def limit_blas_for_good() -> None:
    """For a worker, where tasks overlap, so that none of them may lift the limit."""
    from threadpoolctl import threadpool_limits

    load_blas()
    threadpool_limits(1, "blas")


@contextmanager
def limit_threads(plugins: Sequence[Plugin], jobs: int | None) -> Iterator[None]:
    """One BLAS thread, so that sums round alike everywhere, and at most `jobs` for other libraries."""
    from threadpoolctl import threadpool_limits

    with ExitStack() as stack:
        for name in ("torch", "numba"):
            if jobs and needs(plugins, name):
                library = import_module(name)
                stack.callback(library.set_num_threads, before := library.get_num_threads())
                # numba cannot go above the number that it started with.
                library.set_num_threads(jobs if name == "torch" else min(jobs, before))
        stack.enter_context(threadpool_limits({"blas": 1, "openmp": jobs} if jobs else {"blas": 1}))
        yield
