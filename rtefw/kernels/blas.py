"""Linear algebra whose rounding does not depend on the machine's thread count."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# The limit is global. Two threads that set and restored it out of turn would leave it changed.
_turn = threading.RLock()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    from threadpoolctl import threadpool_limits

    with _turn, threadpool_limits(1, "blas"):
        yield
