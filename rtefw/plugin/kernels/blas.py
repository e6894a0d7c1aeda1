"""Linear algebra whose rounding does not depend on the machine's thread count."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

# The limit is global. Two threads that set and restored it at the same time could leave it changed.
_lock = threading.RLock()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    with _lock, _thread_pools(len(sys.modules)).limit(limits=1, user_api="blas"):
        yield


@lru_cache(maxsize=1)
def _thread_pools(_modules: int) -> Any:
    """Finding the libraries takes milliseconds, and only an import can add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
